// The lumped model is fitted to an aim, and a 3D run shows how far that is from the truth. The next aim makes
// up for the difference, which changes little from one set of Windkessels to the next.
#pragma once

#include "study/studies/calibrate/targets.hpp"

namespace bruit::study {

// The largest difference, in tolerances.
double distance(const Calibration::State& a, const Calibration::State& b, const Targets& targets);

// `lumped` has what the model gave for each run.
Calibration::State next_aim(const std::vector<Calibration::State>& lumped,
                            const std::vector<Calibration::Run>& runs, const Targets& targets);

}  // namespace bruit::study
