// report.html of a box's run.
#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "models/box/model.hpp"
#include "run/page.hpp"

namespace bruit::box {
namespace {

using lattice::Reported;

std::string force_unit(const Reported& run) {
  return run.setup.dimensions == 2 ? "N/m" : "N";
}

// Those of the first obstacles, or else of the first wall.
report::Tiles tiles_of(const Reported& run, const Summary& summary) {
  const bool has_obstacles = std::ranges::any_of(summary.forces, &Summary::Force::is_obstacle);
  report::Tiles tiles;
  for (const Summary::Force& force : summary.forces) {
    const bool is_total = &force == &summary.forces.back();
    if (tiles.size() > 2 || (!force.is_obstacle && (has_obstacles || !tiles.empty()))) {
      continue;
    }
    const std::string about = fmt::format("{} {}{}.", run.summary.varies() ? "The mean on" : "On",
                                          is_total ? "all walls" : force.name,
                                          run.summary.varies() ? ", " + lattice::span_text(run.summary) : "");
    if (force.is_obstacle && force.coefficients) {
      tiles.push_back({"Drag coefficient",
                       summary.text({"forces", force.name, "cd"}, force.coefficients->drag, 1, 4), "",
                       about});
      tiles.push_back({"Lift coefficient",
                       summary.text({"forces", force.name, "cl"}, force.coefficients->lift, 1, 3), "",
                       about});
    } else {
      tiles.push_back({"Force", figure(norm(force.force)), force_unit(run), about});
    }
  }
  tiles.push_back({"Highest speed", figure(summary.peak_mach * summary.plan.scales.sound()), "m/s",
                   fmt::format("Anywhere in the fluid, {}.", lattice::span_text(run.summary))});
  if (const Summary::Drop* drop = summary.main_drop()) {
    tiles.push_back(lattice::drop_tile(run, *drop));
  }
  return tiles;
}

report::Table forces_table(const Reported& run, const Summary& summary) {
  const bool is_flat = run.setup.dimensions == 2;
  report::Table table = {"Forces, " + force_unit(run), {"On", "Along x", "Along y"}};
  table.about = fmt::format("{} {}. The total takes in all walls.",
                            run.summary.varies() ? "Means" : "As they are", lattice::span_text(run.summary));
  if (!is_flat) {
    table.header.emplace_back("Along z");
  }
  if (summary.forces[0].coefficients) {
    table.header.insert(table.header.end(), {"Drag coefficient", "Lift coefficient"});
  }
  for (const auto& [name, is_obstacle, force, coefficients] : summary.forces) {
    report::Table::Row& row = table.rows.emplace_back(
        report::Table::Row{name, summary.text({"forces", name, "force_n", "x"}, force.x, 1, 3),
                           summary.text({"forces", name, "force_n", "y"}, force.y, 1, 3)});
    if (!is_flat) {
      row.push_back(summary.text({"forces", name, "force_n", "z"}, force.z, 1, 3));
    }
    if (coefficients) {
      row.insert(row.end(), {summary.text({"forces", name, "cd"}, coefficients->drag, 1, 4),
                             summary.text({"forces", name, "cl"}, coefficients->lift, 1, 3)});
    }
  }
  return table;
}

// The walls' forces would dwarf an obstacle's.
std::vector<report::Block> force_charts(const Reported& run, const std::vector<Forces::Body>& bodies) {
  const bool has_obstacles = std::ranges::any_of(bodies, &Forces::Body::is_obstacle);
  std::vector<report::Block> blocks;
  for (int axis = 0; axis < run.setup.dimensions; ++axis) {
    std::vector<report::Curve> curves;
    for (const Forces::Body& body : bodies) {
      if (!body.name.empty() && body.is_obstacle == has_obstacles) {
        curves.push_back(lattice::curve_of(body.name, body.loads[axis]));
      }
    }
    blocks.emplace_back(lattice::history_chart(run, fmt::format("Force along {}", "xyz"[axis]),
                                               force_unit(run), std::move(curves)));
  }
  return blocks;
}

}  // namespace

report::Page Model::report_page() const {
  const LengthUnit& unit = setup().geometry.unit;
  const lattice::ShownUnit flow_unit = setup().dimensions == 2 ? lattice::ShownUnit{"m\u00b2/s"}
                                       : unit.metres >= 1      ? lattice::ShownUnit{"m\u00b3/s"}
                                                               : lattice::ShownUnit{"mL/s", 1e-6};
  const Reported run = {*this, {"Pa"}, flow_unit, {unit.name, unit.metres}, {"Pa s"}};
  report::Pictures pictures = pictures_of(run, setup().box);
  if (!context().team.leads()) {
    return {};
  }
  lattice::OwnChapters own = {
      fmt::format("{} in a {}D box", plan_.period > 0 ? "Oscillating flow" : "Flow", setup().dimensions),
      {},
      {summary_.believable() ? "The flow at the end" : "The box"}};
  if (!pictures.empty()) {
    own.picture.blocks.emplace_back(std::move(pictures));
  }
  own.histories = force_charts(run, forces_->bodies());
  std::ranges::move(lattice::opening_histories(run, false), std::back_inserter(own.histories));
  if (summary_.has_figures()) {
    own.answer = {tiles_of(run, summary_)};
    own.tables = {lattice::openings_table(run), lattice::drops_table(run, summary_.drops),
                  forces_table(run, summary_)};
    own.waveforms = plan_.period > 0 ? lattice::waveform_charts(run) : std::vector<report::Block>();
  }
  return lattice::report_page(run, std::move(own));
}

}  // namespace bruit::box
