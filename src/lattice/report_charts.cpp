// The histories, probes and lines of a vessel or a box as a report's charts.
#include <fmt/format.h>

#include <algorithm>

#include "lattice/report.hpp"
#include "run/page.hpp"

namespace bruit::lattice {
namespace {

using report::Chart;
using report::Curve;
using Curves = std::vector<Curve>;

const Series& pressure_at(const Reported& run, const std::string& opening) {
  const History& history = run.model.history();
  return history.pressures[std::ranges::find(history.openings, opening, &History::Opening::name) -
                           history.openings.begin()];
}

Curves opening_curves(const Reported& run, const std::vector<Series>& series, double unit) {
  Curves curves;
  for (const std::size_t k : run.model.history().inlets_first()) {
    curves.push_back(curve_of(run.model.history().openings[k].name, series[k], unit));
  }
  return curves;
}

Curves pressures(const Reported& run) {
  return opening_curves(run, run.model.history().pressures, run.pressure.size);
}

Curves flows(const Reported& run) {
  return opening_curves(run, run.model.history().flows, run.flow.size);
}

// The main inlet's own curve stays, with no samples, so that each opening has one colour in all charts.
Curves drops(const Reported& run) {
  const Series& upstream = pressure_at(run, run.summary.main_inlet);
  std::vector<Series> falls;
  for (const Series& pressure : run.model.history().pressures) {
    falls.push_back(&pressure == &upstream ? Series() : upstream - pressure);
  }
  return opening_curves(run, falls, run.pressure.size);
}

std::string drops_title(const Reported& run) {
  return "Pressure drop from " + run.summary.main_inlet;
}

Curves within(Curves curves, const Window& window) {
  for (Curve& curve : curves) {
    const auto first = std::ranges::lower_bound(curve.x, window.from) - curve.x.begin();
    curve.x.erase(curve.x.begin(), curve.x.begin() + first);
    curve.y.erase(curve.y.begin(), curve.y.begin() + first);
  }
  return curves;
}

// The last few, with the drop that the answer quotes.
report::Table cycles_table(const Reported& run, const Summary::Drop& drop) {
  const Summary& summary = run.summary;
  const Series& inlet = pressure_at(run, summary.main_inlet);
  const Series fall = inlet - pressure_at(run, drop.name);
  const double unit = run.pressure.size;
  report::Table table = {"Cycle by cycle, " + run.pressure.name,
                         {"Cycle ending at", "Mean inlet pressure", "Mean drop", "Peak drop"}};
  table.about =
      fmt::format("From {} to {}. The last row is the answer, and the one before should be much like it.",
                  summary.main_inlet, drop.name);
  const int cycles = static_cast<int>(std::min(summary.window.to / summary.plan.period + 1e-6, 8.0));
  for (int back = cycles - 1; back >= 0; --back) {
    const double end = summary.window.to - back * summary.plan.period;
    const Window cycle = {std::max(end - summary.plan.period, 0.0), end};
    table.rows.push_back({fmt::format("{:.4g} s", end), figure(inlet.over(cycle).mean / unit, 4),
                          figure(fall.over(cycle).mean / unit), figure(fall.over(cycle).max / unit)});
  }
  return table;
}

// Against the coordinate if the line runs along an axis, and otherwise against the distance.
Chart line_frame(const Reported& run, const Case::Line& line, std::vector<double>& along) {
  const LengthUnit& unit = run.setup.geometry.unit;
  const Vec3 way = line.to - line.from;
  Chart chart = {"", "", "Distance along it, " + unit.name};
  double start = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (way[axis] > (1 - 1e-9) * norm(way)) {
      chart.x_label = fmt::format("{}, {}", "xyz"[axis], unit.name);
      start = line.from[axis];
    }
  }
  for (int k = 0; k < line.points; ++k) {
    along.push_back((start + norm(way) * k / (line.points - 1)) / unit.metres);
  }
  return chart;
}

}  // namespace

Curve curve_of(std::string name, const Series& series, double unit) {
  Curve curve = {std::move(name), series.times, series.values};
  for (double& value : curve.y) {
    value /= unit;
  }
  return curve;
}

Chart history_chart(const Reported& run, std::string title, const std::string& unit, Curves curves) {
  const Summary& summary = run.summary;
  Chart chart = {std::move(title), unit, "Time, s", std::move(curves)};
  if (summary.has_figures()) {
    chart.fitted_from = std::min(summary.window.from, summary.window.to / 10);
    if (summary.varies()) {
      chart.shaded = summary.window;
      chart.about = "The answer describes the shaded stretch.";
    }
  }
  return chart;
}

std::vector<report::Block> waveform_charts(const Reported& run) {
  if (!run.summary.varies() || run.summary.drops.empty()) {
    return {};
  }
  const Window& window = run.summary.window;
  const std::string unit = run.pressure.name;
  return {Chart{"Flow", run.flow.name, "Time, s", within(flows(run), window),
                "Positive is in at an inlet, and out at an outlet."},
          Chart{"Pressure", unit, "Time, s", within(pressures(run), window),
                "Point at a chart to read it, drag to zoom in, and click twice to zoom out."},
          Chart{drops_title(run), unit, "Time, s", within(drops(run), window),
                "It can be negative while the flow slows down."}};
}

std::vector<report::Block> line_charts(const Reported& run) {
  std::vector<report::Block> blocks;
  for (const Case::Line& line : run.setup.lines) {
    std::vector<double> along;
    Chart velocity = line_frame(run, line, along);
    Chart pressure = {"Pressure along " + line.name, run.pressure.name, velocity.x_label};
    velocity.title = "Velocity along " + line.name;
    velocity.unit = "m/s";
    for (const LineProfile& profile : run.model.lines()) {
      if (profile.name != line.name) {
        continue;
      }
      const std::string ending = profile.is_mean ? ", mean" : "";
      for (int axis = 0; axis < run.setup.dimensions; ++axis) {
        velocity.curves.push_back(curve_of(fmt::format("{} component{}", "xyz"[axis], ending),
                                           {along, component_of(profile.values, axis)}));
      }
      pressure.curves.push_back(
          curve_of("pressure" + ending, {along, component_of(profile.values, 3)}, run.pressure.size));
    }
    velocity.about = run.summary.varies() ? "At the last instant, unless it is a mean." : "";
    blocks.insert(blocks.end(), {velocity, pressure});
  }
  return blocks;
}

std::vector<report::Block> probe_charts(const Reported& run) {
  std::vector<report::Block> blocks;
  if (run.setup.probes.empty()) {
    return blocks;
  }
  report::Table last = {"At the last instant", {"Probe"}};
  for (const Case::Probe& probe : run.setup.probes) {
    last.rows.push_back({probe.name});
  }
  const auto add = [&](const std::string& title, const ShownUnit& unit, int component) {
    const Probes& probes = run.model.probes();
    last.header.push_back(title + ", " + unit.name);
    Curves curves;
    for (std::size_t k = 0; k < last.rows.size(); ++k) {
      curves.push_back(
          curve_of(last.rows[k][0], {probes.times(), component_of(probes.history(k), component)}, unit.size));
      last.rows[k].push_back(curves[k].y.empty() ? "" : figure(curves[k].y.back(), 4));
    }
    blocks.emplace_back(history_chart(run, title, unit.name, std::move(curves)));
  };
  add("Pressure", run.pressure, 3);
  for (int axis = 0; axis < run.setup.dimensions; ++axis) {
    add(fmt::format("Velocity along {}", "xyz"[axis]), {"m/s"}, axis);
  }
  if (run.summary.has_figures()) {
    blocks.insert(blocks.begin(), last);
  }
  return blocks;
}

std::vector<report::Block> opening_histories(const Reported& run, bool has_pressure_level) {
  const Summary& summary = run.summary;
  std::vector<report::Block> blocks;
  if (run.model.history().openings.empty()) {
    return blocks;
  }
  const Summary::Drop* drop = summary.has_figures() ? summary.main_drop() : nullptr;
  if (drop != nullptr) {
    blocks.emplace_back(history_chart(run, drops_title(run), run.pressure.name, drops(run)));
  }
  if (drop == nullptr || has_pressure_level) {
    blocks.emplace_back(history_chart(run, "Pressure", run.pressure.name, pressures(run)));
  }
  blocks.emplace_back(history_chart(run, "Flow", run.flow.name, flows(run)));
  if (drop != nullptr && summary.plan.period > 0 && summary.window.to > 1.5 * summary.plan.period) {
    blocks.emplace_back(cycles_table(run, *drop));
  }
  return blocks;
}

}  // namespace bruit::lattice
