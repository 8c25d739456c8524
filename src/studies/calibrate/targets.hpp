// What a calibration aims at, read from its options and checked against the vessel.
#pragma once

#include <algorithm>

#include "models/vessel/circulation/vessel.hpp"
#include "studies/calibrate/calibrate.hpp"

namespace bruit::studies {

struct Targets {
  Calibration::State state;
  int cuff = 0;              // the opening that has the pressures
  std::vector<int> outlets;  // the opening of each share
  std::optional<double> proximal;
  double distal_pressure = 0;
  double pressure_tolerance = 0;
  double share_tolerance = 0;

  // A small share is held to a tolerance in proportion.
  double tolerance_of_share(std::size_t k) const {
    return share_tolerance * std::min(1.0, 10 * state.shares[k]);
  }
};

// Throws InputError for a case that has no Windkessels to calibrate.
const vessel::Case& pulsatile_vessel(const AnyCase& given);

Targets read_targets(const CalibrateOptions& options, const vessel::Case& setup,
                     const vessel::Vessel& vessel);

}  // namespace bruit::studies
