#include "study/report/histories.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "study/report/answers.hpp"
#include "study/report/wording.hpp"

namespace bruit::study {
namespace {

using report::Chart;
using report::Curve;
using Curves = std::vector<Curve>;

Curves pressures(const RunRecord& run) {
  return run.curves("openings.csv", "_pressure_pa", run.pressure_unit().size);
}

Curves flows(const RunRecord& run) {
  return run.curves("openings.csv", "_flow_m3_s", run.flow_unit().size);
}

// The main inlet's own curve stays, with no samples, so that each opening has one colour in all charts.
Curves drops(const RunRecord& run) {
  Curves curves = pressures(run);
  const auto inlet = std::ranges::find(curves, run.summary.main_inlet, &Curve::name);
  const std::vector<double> upstream = inlet->y;
  for (Curve& curve : curves) {
    std::ranges::transform(upstream, curve.y, curve.y.begin(), std::minus());
  }
  *inlet = {inlet->name, {}, {}};
  return curves;
}

std::string drops_title(const RunRecord& run) {
  return "Pressure drop from " + run.summary.main_inlet;
}

Curves within(Curves curves, const blood::Window& window) {
  for (Curve& curve : curves) {
    const auto first = std::ranges::lower_bound(curve.x, window.from) - curve.x.begin();
    curve.x.erase(curve.x.begin(), curve.x.begin() + first);
    curve.y.erase(curve.y.begin(), curve.y.begin() + first);
  }
  return curves;
}

// The last few, with the drop that the answer quotes.
report::Table cycles_table(const RunRecord& run, const Summary::Drop& drop) {
  const Summary& summary = run.summary;
  const auto series_of = [](const Curves& curves, const std::string& name) {
    const Curve& curve = *std::ranges::find(curves, name, &Curve::name);
    return blood::Series{curve.x, curve.y};
  };
  const Curves all = pressures(run);
  const blood::Series inlet = series_of(all, summary.main_inlet);
  const blood::Series fall = inlet - series_of(all, drop.name);
  report::Table table = {"Cycle by cycle, " + run.pressure_unit().name,
                         {"Cycle ending at", "Mean inlet pressure", "Mean drop", "Peak drop"}};
  table.about =
      fmt::format("From {} to {}. The last row is the answer, and the one before should be much like it.",
                  summary.main_inlet, drop.name);
  const int cycles = static_cast<int>(std::min(summary.window.to / summary.period + 1e-6, 8.0));
  for (int back = cycles - 1; back >= 0; --back) {
    const double end = summary.window.to - back * summary.period;
    const blood::Window cycle = {std::max(end - summary.period, 0.0), end};
    table.rows.push_back({fmt::format("{:.4g} s", end), figure(inlet.over(cycle).mean, 4),
                          figure(fall.over(cycle).mean), figure(fall.over(cycle).max)});
  }
  return table;
}

// The walls' forces would dwarf an obstacle's.
void add_force_charts(std::vector<report::Block>& blocks, const RunRecord& run) {
  const std::vector<Box::Obstacle>& obstacles = run.setup().box->obstacles;
  for (int axis = 0; axis < run.setup().dimensions(); ++axis) {
    Curves curves = run.curves("forces.csv", fmt::format("_f{}_n", "xyz"[axis]), 1);
    std::erase_if(curves, [&](const Curve& curve) {
      return !obstacles.empty() && std::ranges::count(obstacles, curve.name, &Box::Obstacle::name) == 0;
    });
    blocks.emplace_back(
        run.history(fmt::format("Force along {}", "xyz"[axis]), run.force_unit(), std::move(curves)));
  }
}

// Against the coordinate if the line runs along an axis, and otherwise against the distance.
Chart line_frame(const RunRecord& run, const Case::Line& line, std::vector<double>& along) {
  const LengthUnit& unit = run.setup().geometry.unit;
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

std::vector<report::Block> waveform_charts(const RunRecord& run) {
  if (!run.varies() || run.summary.drops.empty() || (run.setup().box && run.summary.period == 0)) {
    return {};
  }
  const blood::Window& window = run.summary.window;
  const std::string unit = run.pressure_unit().name;
  return {Chart{"Flow", run.flow_unit().name, "Time, s", within(flows(run), window),
                "Positive is in at an inlet, and out at an outlet."},
          Chart{"Pressure", unit, "Time, s", within(pressures(run), window),
                "Point at a chart to read it, drag to zoom in, and click twice to zoom out."},
          Chart{drops_title(run), unit, "Time, s", within(drops(run), window),
                "It can be negative while the flow slows down."}};
}

std::vector<report::Block> line_charts(const RunRecord& run) {
  std::vector<report::Block> blocks;
  for (const Case::Line& line : run.setup().output.lines) {
    std::vector<double> along;
    Chart velocity = line_frame(run, line, along);
    Chart pressure = {"Pressure along " + line.name, run.pressure_unit().name, velocity.x_label};
    velocity.title = "Velocity along " + line.name;
    velocity.unit = "m/s";
    for (const bool is_mean : {false, true}) {
      const std::string file = fmt::format("lines/{}{}.csv", line.name, is_mean ? ".mean" : "");
      const auto add = [&](Chart& chart, const std::string& name, const std::string& column, double unit) {
        for (Curve& curve : run.curves(file, column, unit)) {
          chart.curves.push_back({name + (is_mean ? ", mean" : ""), along, std::move(curve.y)});
        }
      };
      for (int axis = 0; axis < run.setup().dimensions(); ++axis) {
        add(velocity, fmt::format("{} component", "xyz"[axis]), fmt::format("{}_m_s", "uvw"[axis]), 1);
      }
      add(pressure, "pressure", "pressure_pa", run.pressure_unit().size);
    }
    velocity.about = run.varies() ? "At the last instant, unless it is a mean." : "";
    blocks.insert(blocks.end(), {velocity, pressure});
  }
  return blocks;
}

std::vector<report::Block> probe_charts(const RunRecord& run) {
  std::vector<report::Block> blocks;
  if (run.table("probes.csv") == nullptr) {
    return blocks;
  }
  report::Table last = {"At the last instant", {"Probe"}};
  for (const Case::Probe& probe : run.setup().output.probes) {
    last.rows.push_back({probe.name});
  }
  const auto add = [&](const std::string& title, const ShownUnit& unit, const std::string& ending) {
    Curves curves = run.curves("probes.csv", ending, unit.size);
    last.header.push_back(title + ", " + unit.name);
    for (std::size_t k = 0; k < curves.size(); ++k) {
      last.rows[k].push_back(curves[k].y.empty() ? "" : figure(curves[k].y.back(), 4));
    }
    blocks.emplace_back(run.history(title, unit, std::move(curves)));
  };
  add("Pressure", run.pressure_unit(), "_pressure_pa");
  for (int axis = 0; axis < run.setup().dimensions(); ++axis) {
    add(fmt::format("Velocity along {}", "xyz"[axis]), {"m/s"}, fmt::format("_{}_m_s", "uvw"[axis]));
  }
  if (has_answer(run.summary.status)) {
    blocks.insert(blocks.begin(), last);
  }
  return blocks;
}

std::vector<report::Block> convergence_blocks(const RunRecord& run) {
  const Summary& summary = run.summary;
  std::vector<report::Block> blocks;
  if (run.setup().box) {
    add_force_charts(blocks, run);
  }
  if (run.table("openings.csv") == nullptr) {
    return blocks;
  }
  const Summary::Drop* drop = has_answer(summary.status) ? main_drop(summary) : nullptr;
  if (drop != nullptr) {
    blocks.emplace_back(run.history(drops_title(run), run.pressure_unit(), drops(run)));
  }
  if (drop == nullptr || !run.setup().box) {
    blocks.emplace_back(run.history("Pressure", run.pressure_unit(), pressures(run)));
  }
  blocks.emplace_back(run.history("Flow", run.flow_unit(), flows(run)));
  if (drop != nullptr && summary.period > 0 && summary.window.to > 1.5 * summary.period) {
    blocks.emplace_back(cycles_table(run, *drop));
  }
  return blocks;
}

}  // namespace bruit::study
