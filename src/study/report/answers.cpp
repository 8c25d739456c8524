#include "study/report/answers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "blood/choices.hpp"
#include "study/report/wording.hpp"

namespace bruit::study {
namespace {

using report::Table;
using report::Tiles;

std::string span_text(const RunRecord& run) {
  const blood::Window& window = run.summary.window;
  if (!run.varies()) {
    return "at the end";
  }
  return run.summary.period > 0 ? "over the last cycle"
                                : fmt::format("from {:.4g} to {:.4g} s", window.from, window.to);
}

std::string ffr_text(const Summary::Drop& drop) {
  return drop.ffr ? fmt::format("{:.3f}", *drop.ffr) : "\u2013";
}

const Summary::Opening& opening_named(const Summary& summary, const std::string& name) {
  return *std::ranges::find(summary.openings, name, &Summary::Opening::name);
}

std::string drop_sentence(const RunRecord& run, const Summary::Drop& drop) {
  const Summary& summary = run.summary;
  const ShownUnit unit = run.pressure_unit();
  const std::string& from = drop.from.empty() ? summary.main_inlet : drop.from;
  const std::string& to = drop.to.empty() ? drop.name : drop.to;
  std::string text =
      fmt::format("From {} to {} the pressure {} by {} {}", from, to, drop.mean < 0 ? "rises" : "falls",
                  figure(std::abs(drop.mean) / unit.size), unit.name);
  text += run.varies() ? fmt::format(" on average {}, and {}by {} {} at its peak.", span_text(run),
                                     drop.mean < 0 ? "falls " : "", figure(drop.peak / unit.size), unit.name)
                       : ".";
  if (drop.to.empty() && summary.drops.size() > 1) {
    const std::string share = share_text(summary, opening_named(summary, drop.name).flow.mean);
    text += fmt::format(" That is the largest mean drop to any of the {} outlets{}.", summary.drops.size(),
                        share.empty() ? "" : fmt::format(", and this one takes {} of the inflow", share));
  }
  return text;
}

void add_drop_tiles(Tiles& tiles, const RunRecord& run, const Summary::Drop& drop) {
  const ShownUnit unit = run.pressure_unit();
  const std::string way =
      drop.to.empty() ? fmt::format("From {} to {}", run.summary.main_inlet, drop.name) : drop.name;
  tiles.push_back(
      {run.varies() ? "Mean pressure drop" : "Pressure drop", figure(drop.mean / unit.size), unit.name,
       run.varies() || unit.size == 1 ? way + '.' : fmt::format("{}; {} Pa.", way, figure(drop.mean))});
  if (run.varies() && !run.setup().box) {
    tiles.push_back(
        {"Peak drop", figure(drop.peak / unit.size), unit.name,
         fmt::format("Peak to peak, as by catheter, it is {}.", figure(drop.peak_to_peak / unit.size))});
  }
  if (drop.ffr && !drop.to.empty()) {
    tiles.push_back({"FFR", ffr_text(drop), "", "Mean pressure after over that before."});
  }
}

void add_vessel_tiles(Tiles& tiles, const RunRecord& run) {
  const Summary& summary = run.summary;
  const Summary::Opening& inlet = opening_named(summary, summary.main_inlet);
  const std::string flow = figure(inlet.flow.mean * 1e6);
  if (summary.period > 0) {
    tiles.push_back({"Inlet pressure",
                     fmt::format("{:.0f}/{:.0f}", inlet.pressure.max / mmhg, inlet.pressure.min / mmhg),
                     "mmHg", fmt::format("Highest and lowest, with a mean flow of {} mL/s.", flow)});
    if (inlet.pressure.max < 10 * mmhg) {
      tiles.back().value = figure(inlet.pressure.max / mmhg, 2) + '/' + figure(inlet.pressure.min / mmhg, 2);
    }
  } else {
    tiles.push_back({"Inflow", flow, "mL/s",
                     fmt::format("Through {}, at {} mmHg.", inlet.name, figure(inlet.pressure.mean / mmhg))});
  }
  const Summary::Drop* drop = main_drop(summary);
  if (const Summary::Narrowest* place = drop != nullptr ? narrowest_before(summary, drop->name) : nullptr) {
    tiles.push_back(
        {"Narrowest place", figure(diameter_of(place->area)), "mm",
         fmt::format("Across, {} mm along the way to {}.", figure(1e3 * place->distance), place->outlet)});
  }
  if (summary.wall) {
    tiles.push_back({"Wall shear stress", figure(summary.wall->mean_tawss), "Pa",
                     fmt::format("The mean{}. 1% of the wall has over {} Pa.", run.varies() ? " TAWSS" : "",
                                 figure(summary.wall->p99_tawss))});
  }
}

// Those of the first obstacles, or else of the first wall.
void add_box_tiles(Tiles& tiles, const RunRecord& run) {
  const Summary& summary = run.summary;
  const std::vector<Box::Obstacle>& obstacles = run.setup().box->obstacles;
  for (const Summary::Force& force : summary.forces) {
    const bool is_obstacle = std::ranges::count(obstacles, force.name, &Box::Obstacle::name) > 0;
    const bool is_total = &force == &summary.forces.back();
    if (tiles.size() > 2 || (!is_obstacle && !tiles.empty()) || (!is_obstacle && !obstacles.empty())) {
      continue;
    }
    const std::string about =
        fmt::format("{} {}{}.", run.varies() ? "The mean on" : "On", is_total ? "all walls" : force.name,
                    run.varies() ? ", " + span_text(run) : "");
    if (is_obstacle && force.coefficients) {
      tiles.push_back({"Drag coefficient", figure(force.coefficients->drag, 4), "", about});
      tiles.push_back({"Lift coefficient", figure(force.coefficients->lift), "", about});
    } else {
      tiles.push_back({"Force", figure(norm(force.force)), run.force_unit().name, about});
    }
  }
  tiles.push_back({"Highest speed",
                   figure(summary.peak_mach * blood::sound_speed(summary.spacing, summary.step)), "m/s",
                   fmt::format("Anywhere in the fluid, {}.", span_text(run))});
}

// These two add the columns that openings and sections have alike.
Table flows_table(const RunRecord& run, const char* title, Table::Row header) {
  header.insert(header.end(),
                {"Flow, " + run.flow_unit().name, "Share", "Pressure, " + run.pressure_unit().name});
  if (run.varies()) {
    header.emplace_back("Highest / lowest");
  }
  return {title,
          std::move(header),
          {},
          fmt::format("{} {}.", run.varies() ? "Means" : "As they are", span_text(run))};
}

template <class Place>
Table::Row flows_row(const RunRecord& run, Table::Row row, const Place& place) {
  const double unit = run.pressure_unit().size;
  row.insert(row.end(), {figure(place.flow.mean / run.flow_unit().size),
                         share_text(run.summary, place.flow.mean), figure(place.pressure.mean / unit, 4)});
  if (run.varies()) {
    row.push_back(figure(place.pressure.max / unit, 4) + " / " + figure(place.pressure.min / unit));
  }
  return row;
}

Table drops_table(const RunRecord& run, const std::vector<Summary::Drop>& drops) {
  const ShownUnit unit = run.pressure_unit();
  const bool are_named = !drops[0].to.empty();
  const bool has_ffr =
      std::ranges::any_of(drops, [](const Summary::Drop& drop) { return drop.ffr.has_value(); });
  const bool has_narrowest = !are_named && !run.summary.narrowest.empty();
  Table table = {are_named ? "The case's own drops, " + unit.name
                           : fmt::format("Pressure drops from {}, {}", run.summary.main_inlet, unit.name),
                 {}};
  for (const Summary::Drop& drop : drops) {
    table.header.clear();
    Table::Row& row = table.rows.emplace_back();
    const auto add = [&](bool is_wanted, const char* header, const std::string& cell) {
      if (is_wanted) {
        table.header.emplace_back(header);
        row.push_back(cell);
      }
    };
    const Summary::Narrowest* place = narrowest_before(run.summary, drop.name);
    add(true, are_named ? "Drop" : "To",
        are_named ? fmt::format("{} ({} to {})", drop.name, drop.from, drop.to) : drop.name);
    add(true, run.varies() ? "Mean" : "Drop", figure(drop.mean / unit.size));
    add(run.varies(), "Peak", figure(drop.peak / unit.size));
    add(run.varies(), "Peak to peak", figure(drop.peak_to_peak / unit.size));
    add(has_ffr, "FFR", ffr_text(drop));
    add(has_narrowest, "Narrowest, mm", place != nullptr ? figure(diameter_of(place->area)) : "");
  }
  table.about = run.varies() ? "The peak is the largest difference at any instant, and peak to peak is the "
                               "difference of the two highest pressures. "
                             : "";
  table.about += has_ffr ? "FFR is the ratio of the mean pressures, at the flow that the case sets." : "";
  return table;
}

Table forces_table(const RunRecord& run) {
  const bool is_flat = run.setup().dimensions() == 2;
  Table table = {"Forces, " + run.force_unit().name, {"On", "Along x", "Along y"}};
  table.about = fmt::format("{} {}. The total takes in all walls.", run.varies() ? "Means" : "As they are",
                            span_text(run));
  if (!is_flat) {
    table.header.emplace_back("Along z");
  }
  if (run.summary.forces[0].coefficients) {
    table.header.insert(table.header.end(), {"Drag coefficient", "Lift coefficient"});
  }
  for (const auto& [name, force, coefficients] : run.summary.forces) {
    Table::Row& row = table.rows.emplace_back(Table::Row{name, figure(force.x), figure(force.y)});
    if (!is_flat) {
      row.push_back(figure(force.z));
    }
    if (coefficients) {
      row.insert(row.end(), {figure(coefficients->drag, 4), figure(coefficients->lift)});
    }
  }
  return table;
}

}  // namespace

const Summary::Drop* main_drop(const Summary& summary) {
  return summary.drops.empty() ? nullptr
                               : &*std::ranges::max_element(summary.drops, {}, &Summary::Drop::mean);
}

const Summary::Narrowest* narrowest_before(const Summary& summary, const std::string& outlet) {
  const auto found = std::ranges::find(summary.narrowest, outlet, &Summary::Narrowest::outlet);
  return found == summary.narrowest.end() ? nullptr : &*found;
}

double diameter_of(double area) {
  return 2e3 * std::sqrt(area / std::numbers::pi);
}

std::vector<report::Block> headline_blocks(const RunRecord& run) {
  const Summary& summary = run.summary;
  const Summary::Drop* drop = summary.named_drops.empty() ? main_drop(summary) : summary.named_drops.data();
  std::vector<report::Block> blocks;
  Tiles tiles;
  if (run.setup().box) {
    add_box_tiles(tiles, run);
  }
  if (drop != nullptr) {
    add_drop_tiles(tiles, run, *drop);
  }
  if (!run.setup().box) {
    add_vessel_tiles(tiles, run);
    if (drop != nullptr) {
      blocks.emplace_back(report::Paragraph{drop_sentence(run, *drop)});
    }
  }
  blocks.emplace_back(tiles);
  return blocks;
}

std::vector<report::Block> answer_tables(const RunRecord& run) {
  const Summary& summary = run.summary;
  Table openings = flows_table(run, "Openings", {"Opening"});
  for (const Summary::Opening& opening : summary.openings) {
    openings.rows.push_back(flows_row(run, {opening.name + (opening.is_inlet ? " (inlet)" : "")}, opening));
  }
  Table sections = flows_table(run, "Sections", {"Section", "Area, mm\u00b2"});
  for (const Summary::Section& section : summary.sections) {
    sections.rows.push_back(flows_row(run, {section.name, figure(1e6 * section.area)}, section));
  }
  std::vector<Table> tables = {openings, summary.drops.empty() ? Table() : drops_table(run, summary.drops),
                               sections,
                               summary.named_drops.empty() ? Table() : drops_table(run, summary.named_drops),
                               summary.forces.empty() ? Table() : forces_table(run)};
  std::erase_if(tables, [](const Table& table) { return table.rows.empty(); });
  return {tables.begin(), tables.end()};
}

}  // namespace bruit::study
