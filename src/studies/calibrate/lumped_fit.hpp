// The outlets with which the lumped model gives a wanted state.
//
// Each outlet's total resistance sets its share and, with the others, the level of pressure. One time
// constant, which all share, sets the pulse. The proximal part is 9% of the total; where the pulse then needs
// a time constant of over three periods, that part shrinks as the constant grows. A second cuff's systolic
// pressure sets the share of the outlets behind it, and its diastolic pressure their time constant. A
// coronary bed keeps its proportions and its time constants.
#pragma once

#include "models/vessel/circulation/lumped.hpp"
#include "studies/calibrate/targets.hpp"

namespace bruit::studies {

class LumpedFit {
 public:
  // What kept a fit from the wanted state.
  enum class Limit { none, drop, least_pulse, most_pulse, second_cuff };

  struct Result {
    std::vector<vessel::Rule> rules;
    Calibration::State state;  // which they give
    Limit limit = Limit::none;
    std::size_t starved = 0;  // the outlet that the vessel's own drop limits most
  };

  // Every outlet must have a Windkessel or a coronary bed, and the fit changes them.
  LumpedFit(vessel::Vessel& vessel, const Targets& targets);

  Result fit(const Calibration::State& wanted);

 private:
  struct Cycle {
    Calibration::State state;
    std::vector<double> pressures;  // each outlet's mean
  };

  double level_of(const Calibration::State& state) const;
  double distal_pressure_of(std::size_t outlet) const;
  std::vector<vessel::Rule> set_outlets();
  Cycle run_cycle() const;
  Result balance(const Calibration::State& wanted);
  Result fit_pulse(const Calibration::State& wanted);

  vessel::Vessel& vessel_;
  const Targets& targets_;
  std::vector<double> resistances_;
  double time_constant_;
  // Of the outlets behind a second cuff: their flow over the others', and their time constant over the
  // others'.
  double odds_;
  double slowness_ = 1;
};

// The largest difference, in tolerances.
double distance(const Calibration::State& a, const Calibration::State& b, const Targets& targets);

// The lumped model is fitted to an aim, and a 3D run shows how far that is from the truth. The next aim makes
// up for the difference, which changes little from one set of outlets to the next. `lumped` has what the
// model gave for each run, and `found` what the run did.
Calibration::State next_aim(const std::vector<Calibration::State>& lumped,
                            const std::vector<Calibration::State>& found, const Targets& targets);

}  // namespace bruit::studies
