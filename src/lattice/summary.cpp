#include "lattice/summary.hpp"

#include <fmt/format.h>

#include <cmath>

namespace bruit::lattice {
namespace {

void report_failure(Summary& summary, const Failure& failure, const Case& setup) {
  const Plan& plan = summary.plan;
  const bool is_robust =
      plan.method.collision != lbm::Collision::bgk && plan.method.turbulence != lbm::Turbulence::none;
  summary.status = failure.diverged ? Status::diverged : Status::implausible;
  summary.warnings.push_back(fmt::format(
      "{} at {}, by t = {:.5g} s; try {}a smaller time.step or grid.spacing", failure.what,
      place_text(failure.place, setup.geometry.unit), failure.time,
      is_robust ? "" : R"(solver.collision = "regularised" with solver.turbulence = "smagorinsky", or )"));
}

void check_limits(Summary& summary, bool has_started) {
  if (summary.peak_mach > most_mach) {
    summary.warnings.push_back(
        fmt::format("the flow reached Mach {:.2f} on the lattice, where it is no longer "
                    "incompressible; use a time.step of {:.2g} us",
                    summary.peak_mach, summary.plan.scales.step * 1e6 * 0.2 / summary.peak_mach));
  }
  if (const double imbalance = std::abs(summary.mass_imbalance.value_or(0)); !(imbalance <= most_imbalance)) {
    summary.warnings.push_back(
        fmt::format("outflow and inflow differ by {:.1f}%; use a smaller grid.spacing, or run "
                    "for longer",
                    100 * imbalance));
    if (!(imbalance <= 0.1) && has_started) {
      summary.status = Status::implausible;
    }
  }
  if (const double leak = std::abs(summary.wall_leak.value_or(0)); leak > most_imbalance) {
    summary.warnings.push_back(
        fmt::format("{:.1f}% of the flow leaks through the walls; use a smaller grid.spacing", 100 * leak));
  }
}

}  // namespace

Summary::Drop drop_between(const std::string& name, const Series& from, const Series& to,
                           const Window& window) {
  const Statistics before = from.over(window);
  const Statistics after = to.over(window);
  const Statistics difference = (from - to).over(window);
  Summary::Drop drop = {name, difference.mean, difference.max, before.max - after.max};
  if (before.mean > least_ffr_pressures[0] && after.mean > least_ffr_pressures[1]) {
    drop.ffr = after.mean / before.mean;
  }
  return drop;
}

double add_openings(Summary& summary, const History& history) {
  const std::vector<History::Opening>& openings = history.openings;
  double inflow = 0;
  double outflow = 0;
  double swing = 0;
  std::optional<std::size_t> main_inlet;
  for (const std::size_t k : history.inlets_first()) {
    const Statistics flow = history.flows[k].over(summary.window);
    const Statistics pressure = history.pressures[k].over(summary.window);
    summary.openings.push_back({openings[k].name, openings[k].is_inlet, flow, pressure});
    (openings[k].is_inlet ? inflow : outflow) += flow.mean;
    swing = std::max({swing, flow.max, -flow.min});
    if (!openings[k].is_inlet) {
      summary.drops.push_back(drop_between(openings[k].name, history.pressures[main_inlet.value()],
                                           history.pressures[k], summary.window));
    } else if (!main_inlet || flow.mean > history.flows[*main_inlet].over(summary.window).mean) {
      main_inlet = k;
      summary.main_inlet = openings[k].name;
    }
  }
  // A flow that only sloshes has no mean to compare with.
  const double scale = inflow > swing / 20 ? inflow : swing / 2;
  if (!openings.empty()) {
    summary.mass_imbalance = scale > 0 ? (outflow - inflow) / scale : 0;
  }
  return scale;
}

void give_verdict(Summary& summary, const Case& setup, const Convergence& convergence) {
  const Plan& plan = summary.plan;
  summary.last_change = convergence.change;
  summary.has_settled = convergence.converged;
  if (summary.failure) {
    return report_failure(summary, *summary.failure, setup);
  }
  summary.status = plan.timing.steps       ? Status::finished
                   : convergence.converged ? Status::converged
                                           : Status::not_converged;
  if (!convergence.converged && convergence.change) {
    summary.warnings.push_back(
        fmt::format("the flow is not yet {}: its last change was {:.2g}%; run for longer",
                    plan.period > 0 ? "periodic" : "steady", 100 * *convergence.change));
  }
  if (convergence.fluctuates) {
    summary.warnings.push_back(
        fmt::format("the flow fluctuates although it is driven steadily; results are means "
                    "from {:.4g} to {:.4g} s",
                    convergence.window.from, convergence.window.to));
  }
  for (const Summary::Drop& drop : summary.drops) {
    const double swell = 3 * std::abs(drop.peak) / plan.scales.pressure();
    if (swell > 0.03 && (plan.period > 0 || plan.method.equilibrium == lbm::Equilibrium::standard)) {
      summary.warnings.push_back(
          fmt::format("the lattice's density varies by {:.0f}%, and results err by about as much; use a "
                      "time.step of {:.2g} us",
                      100 * swell, 1e6 * summary.plan.scales.step * std::sqrt(0.01 / swell)));
      break;
    }
  }
  check_limits(summary, convergence.window.from > (plan.period > 0 ? plan.period / 2 : plan.developed));
}

}  // namespace bruit::lattice
