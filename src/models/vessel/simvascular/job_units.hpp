// SimVascular has no units. Its values follow the model's lengths, with grams for cm and mm, and kg for m.
#pragma once

#include "case/units.hpp"
#include "models/vessel/rules/coronary.hpp"
#include "models/vessel/rules/windkessel.hpp"
#include "models/vessel/simvascular/settings.hpp"

namespace bruit::vessel::simvascular {

// Gives SI, rounded so that a case shows seven digits at most.
struct Conversion {
  double size = 1;     // of the job's unit
  double written = 1;  // of the unit that a case prefers

  double operator()(double value) const;
  Waveform operator()(const Waveform& wave) const;
};

struct JobUnits {
  std::string name;  // as for circuit.units
  Conversion density;
  Conversion viscosity;
  Conversion pressure;
  Conversion flow;
  Conversion speed;
  Conversion resistance;
  Conversion compliance;

  // These take the job's own numbers, in the order of the rules' members, and refuse negative ones.
  Windkessel windkessel(const std::string& origin, const std::vector<double>& values,
                        const Waveform& distal_pressure) const;
  Coronary coronary(const std::string& origin, const std::vector<double>& values,
                    const Waveform& myocardial_pressure, double distal_pressure) const;
};

// None unless the length is 1 cm, 1 mm or 1 m.
std::optional<JobUnits> units_for(double metres);
// The same, but it refuses the job.
JobUnits units_of(const std::filesystem::path& job, double metres);

}  // namespace bruit::vessel::simvascular
