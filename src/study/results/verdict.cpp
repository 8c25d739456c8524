#include "study/results/verdict.hpp"

#include <fmt/format.h>

#include <cmath>

#include "study/shape_words.hpp"

namespace bruit::study {
namespace {

void report_failure(Summary& summary, const lbm::Failure& failure, const Plan& plan) {
  const bool is_robust =
      plan.method.collision != lbm::Collision::bgk && plan.method.turbulence != lbm::Turbulence::none;
  summary.status = failure.diverged ? Status::diverged : Status::implausible;
  summary.warnings.push_back(fmt::format(
      "{} at {}, by t = {:.5g} s; try {}a smaller time.step or grid.spacing", failure.what,
      place_text(failure.place, plan.resolved.geometry.unit), failure.time,
      is_robust ? "" : R"(solver.collision = "regularised" with solver.turbulence = "smagorinsky", or )"));
}

void check_limits(Summary& summary, bool has_started) {
  if (summary.peak_mach > most_mach) {
    summary.warnings.push_back(
        fmt::format("the flow reached Mach {:.2f} on the lattice, where it is no longer "
                    "incompressible; use a time.step of {:.2g} us",
                    summary.peak_mach, summary.step * 1e6 * 0.2 / summary.peak_mach));
  }
  if (const double imbalance = std::abs(summary.mass_imbalance.value_or(0)); imbalance > most_imbalance) {
    summary.warnings.push_back(
        fmt::format("outflow and inflow differ by {:.1f}%; use a smaller grid.spacing, or run "
                    "for longer",
                    100 * imbalance));
    if (imbalance > 0.1 && has_started) {
      summary.status = Status::implausible;
    }
  }
  if (const double leak = std::abs(summary.wall_leak.value_or(0)); leak > most_imbalance) {
    summary.warnings.push_back(
        fmt::format("{:.1f}% of the flow leaks through the walls; use a smaller grid.spacing", 100 * leak));
  }
}

}  // namespace

void give_verdict(Summary& summary, const Plan& plan, const Convergence& convergence) {
  summary.method = plan.method;
  summary.fluid_nodes = plan.fluid_nodes;
  summary.extension_nodes = plan.extension_nodes;
  summary.parts = plan.team.parts();
  summary.last_change = convergence.change;
  summary.spacing = plan.resolved.spacing.value();
  summary.step = plan.timing.step;
  summary.period = plan.period;
  summary.cells_across_narrowest = plan.cells_across_narrowest;
  summary.warnings.insert(summary.warnings.begin(), plan.warnings.begin(), plan.warnings.end());
  if (summary.failure) {
    return report_failure(summary, *summary.failure, plan);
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
    const double swell = 3 * std::abs(drop.peak) / plan.scales().pressure();
    if (swell > 0.03 && (plan.period > 0 || plan.method.equilibrium == lbm::Equilibrium::standard)) {
      summary.warnings.push_back(
          fmt::format("the lattice's density varies by {:.0f}%, and results err by about as much; use a "
                      "time.step of {:.2g} us",
                      100 * swell, 1e6 * summary.step * std::sqrt(0.01 / swell)));
      break;
    }
  }
  check_limits(summary, convergence.window.from > (plan.period > 0 ? plan.period / 2 : plan.developed));
}

}  // namespace bruit::study
