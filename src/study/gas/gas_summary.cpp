#include "study/gas/gas_summary.hpp"

#include <fmt/format.h>

#include "case/text.hpp"
#include "study/shape_words.hpp"

namespace bruit::study {
namespace {

using geometry::PatchKind;

gas::Loads mean_loads(const GasHistory& history, std::size_t patch, const blood::Window& window) {
  const auto mean = [&](auto quantity) {
    return history.series([&](const GasRecord& record) { return quantity(record.loads[patch]); })
        .over(window)
        .mean;
  };
  using gas::Loads;
  return {{mean([](const Loads& a) { return a.pressure_force.x; }),
           mean([](const Loads& a) { return a.pressure_force.y; })},
          {mean([](const Loads& a) { return a.friction_force.x; }),
           mean([](const Loads& a) { return a.friction_force.y; })},
          mean(std::mem_fn(&Loads::moment)),
          mean(std::mem_fn(&Loads::heat)),
          mean(std::mem_fn(&Loads::outflow)),
          mean(std::mem_fn(&Loads::inflow))};
}

// In steps: whole periods of an oscillating lift, or else what was asked for, or else the last instant.
blood::Window choose_window(GasSummary& summary, const GasPlan& plan, const GasHistory& history) {
  const double end = history.steps().back();
  if (plan.resolved.is_steady()) {
    return {end, end};
  }
  const std::optional<double> from = plan.resolved.output.average_from;
  const blood::Window asked = {from ? std::min(*from / plan.timing.step, end) : end / 2, end};
  const std::optional<Oscillation> found = find_oscillation(history.series(&GasRecord::lift), asked, 1e-4);
  if (!found) {
    return from ? asked : blood::Window{end, end};
  }
  summary.strouhal =
      plan.scales().time() / (plan.resolved.freestream.mach * found->period * plan.timing.step);
  if (std::abs(found->growth) > 0.02) {
    summary.warnings.push_back(
        fmt::format("the lift's amplitude changed by {:.0f}% while it was averaged; run for longer, or start "
                    "output.average_from later",
                    100 * found->growth));
  }
  if (plan.problem.scheme.dual_time && found->period < 40) {
    summary.warnings.push_back(
        fmt::format("a period of the lift has only {:.0f} steps; use a time.step of {:.2g} s or less",
                    found->period, found->period * plan.timing.step / 50));
  }
  return found->window;
}

void add_loads(GasSummary& summary, const GasPlan& plan, const Attitude& attitude, const GasHistory& history,
               const blood::Window& window) {
  const GasScales scales = plan.scales();
  const std::vector<geometry::Patch>& patches = plan.problem.grid.patches;
  gas::Loads open;
  for (std::size_t patch = 0; patch <= patches.size(); ++patch) {
    const gas::Loads loads = mean_loads(history, patch, window);
    if (patch == patches.size() || patches[patch].kind == PatchKind::wall) {
      const auto amplitude = [&](double GasCoefficients::*which) {
        const blood::Statistics all =
            history
                .series([&](const GasRecord& record) {
                  return GasCoefficients(plan, attitude, record.loads[patch]).*which;
                })
                .over(window);
        return (all.max - all.min) / 2;
      };
      const double force = scales.pressure() * scales.area();
      summary.forces.push_back(
          {patch == patches.size() ? "total" : patches[patch].name,
           Vec3{loads.force().x, loads.force().y, 0} * force, loads.heat * force * scales.speed,
           attitude.mach > 0 ? std::optional(GasCoefficients(plan, attitude, loads)) : std::nullopt,
           amplitude(&GasCoefficients::lift), amplitude(&GasCoefficients::drag)});
    } else if (patches[patch].kind != PatchKind::symmetry) {
      summary.openings.push_back(
          {patches[patch].name, loads.outflow * scales.density * scales.speed * scales.area()});
      open.add(loads);
    }
  }
  summary.mass_imbalance = open.inflow > 0 ? std::optional(open.outflow / open.inflow) : std::nullopt;
}

void report_failure(GasSummary& summary, const GasSimulation& simulation, int node) {
  const GasPlan& plan = simulation.plan();
  const gas::Index at = simulation.solver().mesh().index(node);
  summary.failure = plan.problem.grid.blocks[at.block].at(at.i, at.j) * plan.scales().length;
  summary.warnings.push_back(
      fmt::format("the flow diverged at {}, in block {} at node ({}, {}), by step {}; try a smaller "
                  "solver.courant{}, or more solver.second_smoothing",
                  place_text(*summary.failure, plan.resolved.geometry.unit), at.block + 1, at.i + 1, at.j + 1,
                  summary.steps, plan.problem.grids > 1 ? " or solver.multigrid" : ""));
}

void check_outlets(GasSummary& summary, const GasSimulation& simulation,
                   const GasSimulation::Course& course) {
  const GasPlan& plan = simulation.plan();
  for (int patch = 0; patch < std::ssize(plan.problem.grid.patches); ++patch) {
    const std::string& name = plan.problem.grid.patches[patch].name;
    const auto is_held = [&](const gas::SurfacePoint& point) {
      return std::abs(point.flow.pressure / plan.problem.conditions[patch].pressure - 1) < 0.01;
    };
    if (plan.resolved.origins.contains("boundaries." + name + ".pressure") &&
        std::ranges::none_of(simulation.surfaces().points(course.inspection, patch), is_held)) {
      summary.warnings.push_back(
          fmt::format("the flow leaves {} faster than sound, so its pressure has no effect; to bring a shock "
                      "in, start with slower gas there, in [initial]",
                      toml_string(name)));
    }
  }
}

void give_verdict(GasSummary& summary, const GasSimulation& simulation, const GasSimulation::Course& course) {
  const GasPlan& plan = simulation.plan();
  const bool is_steady = plan.resolved.is_steady();
  if (summary.status == Status::not_converged ||
      (is_steady && summary.status == Status::finished &&
       (!summary.has_low_residual(plan) || summary.last_change > most_force_change))) {
    summary.warnings.push_back(
        fmt::format("the flow is not steady: the residual fell to {:.2g} of its peak, and the force last "
                    "changed by {:.2g}%; {}",
                    summary.residual, 100 * summary.last_change,
                    summary.status == Status::finished ? "run for longer"
                    : plan.problem.single_precision
                        ? R"(single precision may have run out, so try solver.precision = "f64")"
                        : "it may have no steady state, so try time.duration, or raise solver.limit"));
  }
  if (const double imbalance = std::abs(summary.mass_imbalance.value_or(0));
      is_steady && imbalance > most_gas_imbalance) {
    summary.warnings.push_back(
        fmt::format("outflow and inflow differ by {:.1f}%; the grid may be too coarse, or a shock may stand "
                    "against a supersonic inlet",
                    100 * imbalance));
    summary.status =
        imbalance > 0.1 && summary.status == Status::converged ? Status::implausible : summary.status;
  }
  check_outlets(summary, simulation, course);
  if (simulation.unsettled_steps() > summary.steps / 20) {
    summary.warnings.push_back(
        fmt::format("{} of {} time steps ended before they met solver.tolerance; raise solver.limit, or use "
                    "a smaller time.step",
                    simulation.unsettled_steps(), summary.steps));
  }
}

}  // namespace

GasSummary summarise(const GasSimulation& simulation, int which) {
  const GasPlan& plan = simulation.plan();
  const GasSimulation::Course& course = simulation.courses()[which];
  GasSummary summary;
  summary.status = course.end.value_or(Status::interrupted);
  summary.warnings = plan.resolved.warnings;
  summary.steps = course.steps;
  summary.cycles = std::llround(course.now.cycles);
  if (summary.status == Status::diverged) {
    report_failure(summary, simulation, course.inspection.broken.value_or(0));
    return summary;
  }
  const double peak = course.history.peak_residual(course.now);
  summary.residual = peak > 0 ? course.now.residual / peak : 0;
  summary.peak_mach = course.inspection.peak_mach;
  summary.last_change = course.history.force_change(course.now);

  GasHistory history = course.history;
  history.add(course.steps, course.now);
  const blood::Window window = choose_window(summary, plan, history);
  summary.window = {window.from * plan.timing.step, window.to * plan.timing.step};
  add_loads(summary, plan, course.attitude, history, window);
  give_verdict(summary, simulation, course);
  return summary;
}

}  // namespace bruit::study
