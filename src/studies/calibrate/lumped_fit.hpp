// The Windkessels with which the lumped model gives a wanted state.
//
// Each outlet's total resistance sets its share and, with the others, the level of pressure. One time
// constant, which all share, sets the pulse. The proximal part is 9% of the total; where the pulse then needs
// a time constant of over three periods, that part shrinks as the constant grows.
#pragma once

#include "models/vessel/circulation/lumped.hpp"
#include "studies/calibrate/targets.hpp"

namespace bruit::studies {

class LumpedFit {
 public:
  // What kept a fit from the wanted state.
  enum class Limit { none, drop, least_pulse, most_pulse };

  struct Result {
    std::vector<vessel::Windkessel> windkessels;
    Calibration::State state;  // which they give
    Limit limit = Limit::none;
    std::size_t starved = 0;  // the outlet that the vessel's own drop limits most
  };

  // Every outlet must have a Windkessel, and the fit changes them.
  LumpedFit(vessel::Vessel& vessel, const Targets& targets);

  Result fit(const Calibration::State& wanted);

 private:
  struct Cycle {
    Calibration::State state;
    std::vector<double> pressures;  // each outlet's mean
  };

  void set_outlets(double time_constant);
  Cycle run_to_periodic();
  Result balance(const Calibration::State& wanted, double time_constant);

  vessel::Vessel& vessel_;
  const Targets& targets_;
  vessel::LumpedModel model_;
  double inflow_ = 0;  // the mean
  std::vector<double> resistances_;
  double time_constant_;
};

// The lumped model is fitted to an aim, and a 3D run shows how far that is from the truth. The next aim makes
// up for the difference, which changes little from one set of Windkessels to the next.
// The largest difference, in tolerances.
double distance(const Calibration::State& a, const Calibration::State& b, const Targets& targets);

// `lumped` has what the model gave for each run, and `found` what the run did.
Calibration::State next_aim(const std::vector<Calibration::State>& lumped,
                            const std::vector<Calibration::State>& found, const Targets& targets);

}  // namespace bruit::studies
