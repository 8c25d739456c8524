// What a calibration aims at, read from its options and checked against the vessel.
#pragma once

#include "blood/vessel.hpp"
#include "study/studies/calibrate.hpp"

namespace bruit::study {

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
const Case& pulsatile_vessel(const AnyCase& given);

Targets read_targets(const CalibrateOptions& options, const Case& setup, const blood::Vessel& vessel);

}  // namespace bruit::study
