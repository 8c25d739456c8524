// What a calibration aims at, read from its options and checked against the vessel.
#pragma once

#include <algorithm>

#include "models/vessel/circulation/vessel.hpp"
#include "studies/calibrate/calibrate.hpp"

namespace bruit::studies {

struct Targets {
  // What sets the level of the resistances. Only a pulse sets the compliances too.
  enum class Level { pulse, mean, flow };

  Level level = Level::pulse;
  std::vector<Calibration::Goal> goals;
  Calibration::State state;
  int cuff = 0;              // the opening that has the pressures
  std::vector<int> outlets;  // the opening of each share
  std::vector<bool> are_coronary;
  // The outlets behind a second cuff take whatever part of the flow gives its pressure.
  std::optional<int> second_cuff;
  std::vector<bool> are_behind;
  std::optional<double> proximal;
  double distal_pressure = 0;
  double pressure_tolerance = 0;
  double share_tolerance = 0;

  // A small share is held to a tolerance in proportion.
  double tolerance_of_share(std::size_t k) const {
    return share_tolerance * std::min(1.0, (are_coronary[k] ? 4 : 10) * state.shares[k]);
  }
  double part_behind(const Calibration::State& other) const;
  // The shares on either side of the second cuff keep their proportions.
  Calibration::State with_part_behind(Calibration::State other, double part) const;
};

// The case at rest, with Windkessels in place of all but its coronary outlets, and with what the options say
// of its heart and its inlet. Throws InputError for a case that cannot be calibrated.
vessel::Case case_to_fit(const AnyCase& given, const CalibrateOptions& options);

Targets read_targets(const CalibrateOptions& options, const vessel::Case& setup,
                     const vessel::Vessel& vessel);

}  // namespace bruit::studies
