// The Windkessels with which the lumped model gives a wanted state.
//
// Each outlet's total resistance sets its share and, with the others, the level of pressure. One time
// constant, which all share, sets the pulse. The proximal part is 9% of the total; where the pulse then needs
// a time constant of over three periods, that part shrinks as the constant grows.
#pragma once

#include "blood/lumped.hpp"
#include "study/studies/calibrate/targets.hpp"

namespace bruit::study {

class LumpedFit {
 public:
  // What kept a fit from the wanted state.
  enum class Limit { none, drop, least_pulse, most_pulse };

  struct Result {
    std::vector<blood::Windkessel> windkessels;
    Calibration::State state;  // which they give
    Limit limit = Limit::none;
    std::size_t starved = 0;  // the outlet that the vessel's own drop limits most
  };

  // Every outlet must have a Windkessel, and the fit changes them.
  LumpedFit(blood::Vessel& vessel, const Targets& targets);

  Result fit(const Calibration::State& wanted);

 private:
  struct Cycle {
    Calibration::State state;
    std::vector<double> pressures;  // each outlet's mean
  };

  void set_outlets(double time_constant);
  Cycle run_to_periodic();
  Result balance(const Calibration::State& wanted, double time_constant);

  blood::Vessel& vessel_;
  const Targets& targets_;
  blood::LumpedModel model_;
  double inflow_ = 0;  // the mean
  std::vector<double> resistances_;
  double time_constant_;
};

}  // namespace bruit::study
