#include "study/report/run_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "case/case_text.hpp"
#include "report/html.hpp"
#include "study/report/answers.hpp"
#include "study/report/box_pictures.hpp"
#include "study/report/histories.hpp"
#include "study/report/vessel_figures.hpp"
#include "study/report/wording.hpp"
#include "study/results/verdict.hpp"

namespace bruit::study {
namespace {

report::Checks checks_of(const RunRecord& run) {
  const Summary& summary = run.summary;
  report::Checks checks;
  if (summary.last_change) {
    checks.push_back({summary.period > 0 ? "Change between cycles" : "Change at the end",
                      percent_text(*summary.last_change), run.simulation.convergence().converged,
                      summary.period > 0
                          ? "The flow must have forgotten its start, so that each cycle repeats the last."
                          : "The flow must have forgotten its start, and its means must have settled."});
  }
  if (summary.mass_imbalance) {
    checks.push_back(imbalance_check(*summary.mass_imbalance, most_imbalance));
  }
  if (summary.wall_leak) {
    checks.push_back({"Leak through the walls", percent_text(*summary.wall_leak),
                      std::abs(*summary.wall_leak) <= most_imbalance,
                      fmt::format("A grid loses or gains a little fluid at curved walls. Up to {:g}% of the "
                                  "flow is harmless.",
                                  100 * most_imbalance)});
  }
  checks.push_back(
      {"Cells across the narrowest place", fmt::format("{:.1f}", summary.cells_across_narrowest),
       summary.cells_across_narrowest >= fewest_cells_across,
       fmt::format("Under {:.0f} is too coarse. Only a run with a smaller grid.spacing can show that "
                   "the answer no longer depends on the grid.",
                   fewest_cells_across)});
  if (summary.layer_cells) {
    checks.push_back(
        {"Cells in the boundary layer", fmt::format("{:.1f}", *summary.layer_cells),
         *summary.layer_cells >= fewest_layer_cells,
         fmt::format("Wall shear needs {} or more across the thin layer in which the flow slows down "
                     "at the wall.",
                     fewest_layer_cells)});
  }
  checks.push_back({"Numerical Mach number", figure(summary.peak_mach, 2), summary.peak_mach <= most_mach,
                    fmt::format("The method lets the fluid give a little under pressure. Up to {}, that "
                                "hardly shows; a smaller time.step lowers it.",
                                most_mach)});
  return checks;
}

report::Table model_table(const RunRecord& run) {
  const Summary& summary = run.summary;
  const blood::Fluid& fluid = run.setup().fluid;
  const LengthUnit unit = run.setup().box ? run.setup().geometry.unit : LengthUnit{"mm", 1e-3};
  const std::string viscosity = run.setup().box ? fmt::format("{:.4g} Pa s", fluid.viscosity)
                                                : fmt::format("{:.4g} cP", 1e3 * fluid.viscosity);
  return {
      "The model",
      {},
      {{"Density", fmt::format("{:.4g} kg/m\u00b3", fluid.density)},
       {"Viscosity", viscosity + (fluid.thinning ? " at high shear, and more at low (Carreau-Yasuda)" : "")},
       {"Grid", fmt::format("{} points, {:.4g} {} apart", count_text(summary.fluid_nodes),
                            summary.spacing / unit.metres, unit.name)},
       {"Time step",
        summary.step < 1e-3 ? figure(1e6 * summary.step) + " \u00b5s" : figure(summary.step) + " s"},
       {"Method", "Lattice Boltzmann: " + method_text(summary.method)}},
      "The walls are rigid, and the fluid is incompressible."};
}

std::string kind_of(const RunRecord& run) {
  const double period = run.summary.period;
  if (run.setup().box) {
    return fmt::format("{} in a {}D box", period > 0 ? "Oscillating flow" : "Flow", run.setup().dimensions());
  }
  return period > 0 ? fmt::format("Pulsatile flow in a vessel, at {:.3g} beats a minute", 60 / period)
                    : "Flow in a vessel, with steady inflow";
}

}  // namespace

std::string run_report(const RunRecord& run) {
  const Summary& summary = run.summary;
  report::Pictures pictures = run.setup().box ? box_pictures(run) : report::Pictures();
  if (!run.simulation.plan().team.leads()) {
    return "";
  }
  const bool answers = has_answer(summary.status);
  const char* settled = summary.period > 0 ? "The flow repeated itself from cycle to cycle"
                        : run.varies()     ? "The means of the flow settled"
                                           : "The flow became steady";
  report::Page page =
      start_page(run.setup(), kind_of(run), summary.status, settled, length_text(summary), summary.warnings);
  const auto add = [&](const char* title) -> std::vector<report::Block>& {
    return page.chapters.emplace_back(report::Chapter{title}).blocks;
  };

  if (answers) {
    add("Answer") = headline_blocks(run);
  }
  if (run.setup().box) {
    std::vector<report::Block>& blocks = add(summary.believable() ? "The flow at the end" : "The box");
    if (!pictures.empty()) {
      blocks.emplace_back(std::move(pictures));
    }
  } else {
    add("The vessel").emplace_back(vessel_scene(run));
  }
  if (answers) {
    add("Tables") = answer_tables(run);
    add("Waveforms") = waveform_charts(run);
    if (std::optional<report::Paths> paths = vessel_paths(run)) {
      add("Along the vessel").emplace_back(std::move(*paths));
    }
    add("Lines") = line_charts(run);
  }
  add("Probes") = probe_charts(run);
  if (answers) {
    add("Checks").emplace_back(checks_of(run));
  }
  add(answers ? "Convergence" : "History") = convergence_blocks(run);
  page.chapters.push_back(
      settings_chapter({model_table(run), effort_table(summary)}, case_text(run.setup())));
  return report::html(page);
}

}  // namespace bruit::study
