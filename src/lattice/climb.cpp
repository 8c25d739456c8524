#include "lattice/climb.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "run/page.hpp"

namespace bruit::lattice {
namespace {

// The lattice's Mach number is the same on every grid, so no change between them shows what it costs. In a
// flow that varies, that is about the swing of the density. Rounding and the openings' rules take the rest.
double step_error(const Summary& summary) {
  constexpr double least = 0.005;
  double swell = 0;
  for (const Summary::Drop& drop : summary.drops) {
    swell = std::max(swell, density_swing(summary.plan, drop));
  }
  return std::hypot(least, swell);
}

bool is_out_of_time(const Summary& summary) {
  return summary.fluctuates && summary.ladder->in_lockstep && summary.plan.levels.size() > 1;
}

std::string standing(const Summary& summary, double tolerance) {
  const std::optional<double> error = summary.rung.error;
  return !error ? "the figures have no error bar, which takes a second grid"
         : is_out_of_time(summary)
             ? "the flow fluctuates, and this grid's levels were stepped for a steady one"
         : *error <= tolerance
             ? "the grid is too coarse for so fast a laminar flow, so the error bars may be too small"
             : fmt::format("the figures are within {}, and the tolerance is {:g}%", percent_text(*error),
                           100 * tolerance);
}

void go_on(Summary& summary, Ladder next, double spacing) {
  next.wanted_spacing = spacing;
  next.settling_tolerance = summary.tolerance;
  summary.next = std::move(next);
  summary.goes_on = true;
}

}  // namespace

void judge_ladder(Summary& summary, const Case& setup, const std::function<double()>& room) {
  Ladder ladder = setup.ladder.value();
  const double tolerance = summary.tolerance;
  const bool may_climb = !setup.time.steps && std::ssize(ladder.finished) + 1 < Ladder::most_grids;
  if (!summary.believable()) {
    if (may_climb && ladder.failures++ < Ladder::most_failures && room() >= Ladder::usual_ratio) {
      ladder.starts_from_rest = true;
      ladder.in_lockstep = false;
      go_on(summary, ladder, ladder.series_spacing(setup.spacing.value()) / Ladder::usual_ratio);
    }
    return;
  }
  const std::optional<ErrorParts> parts = add_error_bars(summary.rung, ladder.finished, step_error(summary));
  const bool may_end = !summary.plan.is_too_coarse && !is_out_of_time(summary);
  const bool is_met = summary.rung.error.value_or(1) <= tolerance && may_end;
  const bool has_length = summary.plan.timing.steps.has_value();
  if (is_met) {
    summary.status = has_length ? Status::finished : Status::converged;
    summary.has_settled = summary.has_settled || !has_length;
    return;
  }
  summary.status = setup.time.steps ? Status::finished : Status::not_converged;
  const bool is_stuck = parts && !is_out_of_time(summary) &&
                        (parts->unsettled > tolerance || (parts->grid <= tolerance / 2 && may_end));
  if (is_stuck && (has_length || ladder.settling_tolerance <= tolerance)) {
    summary.warnings.push_back(standing(summary, tolerance) +
                               (summary.has_settled ? "; a finer grid would not help, so allow more"
                                                    : "; a finer grid would not help, so run for longer"));
    return;
  }
  const double wanted = next_ratio(parts ? std::optional(parts->grid) : std::nullopt, tolerance,
                                   summary.plan.period == 0 && !summary.fluctuates);
  const double ratio = may_climb ? std::min(wanted, room()) : 0;
  if (ratio < Ladder::least_ratio) {
    summary.warnings.push_back(standing(summary, tolerance) +
                               (may_climb ? "; a finer grid would not fit in the memory" : ""));
    return;
  }
  summary.status = Status::interrupted;
  summary.warnings.push_back(standing(summary, tolerance) + "; add --resume to go on to a finer grid");
  ladder.finished.push_back(summary.rung);
  ladder.answer = brief_answer(summary);
  ladder.first_cycle = summary.first_cycle;
  // A run of a given length describes the flow that long after rest.
  ladder.starts_from_rest = has_length;
  ladder.in_lockstep = ladder.in_lockstep && !has_length && !summary.fluctuates;
  go_on(summary, std::move(ladder), summary.rung.spacing / ratio);
}

std::string brief_answer(const Summary& summary) {
  std::vector<std::string> parts;
  if (const Summary::Drop* drop = summary.main_drop()) {
    const bool in_mmhg = drop->mean > 0.1 * mmhg;
    parts.push_back(
        fmt::format("drop to {} {} {}", drop->name,
                    summary.text({"pressure_drops", drop->name, "mean_pa"}, drop->mean, in_mmhg ? mmhg : 1),
                    in_mmhg ? "mmHg" : "Pa"));
  }
  for (const Figure& figure : summary.rung.figures) {
    const std::string text = summary.text(figure.path, figure.value);
    if (figure.kind == Figure::Kind::shear && figure.judged_size) {
      parts.push_back(fmt::format("wall shear {} Pa", text));
    } else if (figure.kind == Figure::Kind::speed) {
      parts.push_back(fmt::format("RMS speed {} m/s", text));
    }
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace bruit::lattice
