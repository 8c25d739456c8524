// The time step and the number of steps that a case's [time] table comes to.
#pragma once

#include <cstdint>
#include <optional>

#include "case/case.hpp"

namespace bruit::study {

struct Timing {
  double step = 0;
  std::optional<std::int64_t> steps;  // none if the run stops by itself
};

// The step is shortened just enough to divide the duration, or else the period (0 when steady), unless the
// case gives both it and a number of steps. Throws InputError for a user's step at which `peak_speed` passes
// Mach 0.3.
Timing make_timing(const Case& setup, double spacing, double suggested_step, double peak_speed,
                   double period);

}  // namespace bruit::study
