#include "study/timing.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/error.hpp"
#include "lbm/solver.hpp"

namespace bruit::study {
namespace {

// To two digits, so that round-off in the geometry does not change the step.
double rounded_down(double value) {
  const double digit = std::pow(10, std::floor(std::log10(value)) - 1);
  return std::floor(value / digit + 1e-6) * digit;
}

}  // namespace

Timing make_timing(const Case& setup, double spacing, double suggested_step, double peak_speed,
                   double period) {
  const Case::Time& time = setup.time;
  if (time.kept_step) {
    const double length = time.length(period);
    return {*time.kept_step,
            length > 0 ? std::llround(std::min(length / *time.kept_step, 1e12)) : time.steps};
  }
  Timing timing = {time.step.value_or(rounded_down(suggested_step)), time.steps};
  if (const double mach = peak_speed * timing.step / spacing / lbm::sound_speed; mach > 0.3) {
    setup.refuse("time.step",
                 fmt::format("the flow would reach Mach {:.2f} on the lattice, and the limit is "
                             "0.3; use \"{:.3g} us\" or less, or remove the key to have the step chosen",
                             mach, 1e6 * rounded_down(timing.step * 0.3 / mach)));
  }
  const double span = time.duration.value_or(period);
  if (span > 0 && !(time.steps && time.step)) {
    const double multiple = time.step ? 1 : lbm::hook_interval;
    const double steps = std::ceil(span / timing.step / multiple * (1 - 1e-9)) * multiple;
    if (steps * time.cycles.value_or(1) > 1e12) {
      throw InputError(
          fmt::format("{}: the run would take {:.2g} steps; check the units in [time], [grid] and the "
                      "inflow",
                      setup.where("time"), steps * time.cycles.value_or(1)));
    }
    timing.step = span / steps;
    if (time.duration || time.cycles) {
      timing.steps = static_cast<std::int64_t>(steps) * time.cycles.value_or(1);
    }
  }
  return timing;
}

}  // namespace bruit::study
