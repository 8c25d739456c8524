#include "study/report/vessel_figures.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "study/report/answers.hpp"
#include "study/report/shape_scene.hpp"
#include "study/report/wording.hpp"
#include "study/vessel/vessel_simulation.hpp"

namespace bruit::study {
namespace {

using report::Field;
using report::Mark;
using report::Paths;

const blood::Vessel& vessel_of(const RunRecord& run) {
  return dynamic_cast<const VesselSimulation&>(run.simulation).vessel();
}

std::vector<double> over(std::vector<double> values, double unit) {
  for (double& value : values) {
    value /= unit;
  }
  return values;
}

blood::Statistics over(const blood::Statistics& statistics, double unit) {
  return {statistics.mean / unit, statistics.min / unit, statistics.max / unit};
}

std::vector<Field> wall_fields(const RunRecord& run, const blood::WallFindings& wall) {
  const bool varies = run.varies();
  std::vector<Field> fields = {
      {"Pressure", "mmHg",
       varies ? "The pressure on the wall, as a mean over time." : "The pressure on the wall.",
       Field::Palette::spectrum, Field::Range::whole, over(wall.mean_pressure, mmhg)},
      {varies ? "TAWSS" : "Wall shear", "Pa",
       fmt::format("{}all shear stress: how hard the flow rubs on the wall. 1 Pa is 10 dyn/cm\u00b2.",
                   varies ? "Time-averaged w" : "W"),
       Field::Palette::heat, Field::Range::trimmed, wall.tawss}};
  if (varies) {
    fields.push_back({"OSI", "",
                      "Oscillatory shear index: 0 where the shear always points one way, and 0.5 where it "
                      "points back as much as forth.",
                      Field::Palette::sea, Field::Range::whole, wall.osi});
  }
  fields.push_back({"RRT", "1/Pa",
                    "Relative residence time, one over the size of the mean shear: high where blood lingers "
                    "near the wall.",
                    Field::Palette::sea, Field::Range::logarithmic, wall.rrt});
  return fields;
}

void add_streamlines(report::Scene& scene, const RunRecord& run, const blood::Findings& findings) {
  scene.speeds = {"Speed", "m/s",
                  run.varies()
                      ? fmt::format("Streamlines from the inlets at one instant, {:.4g} s into the run.",
                                    findings.streamlines_time)
                      : "Streamlines from the inlets."};
  for (const blood::Streamline& line : findings.streamlines) {
    scene.streamlines.push_back(in_unit(line.points, run.setup().geometry.unit));
    scene.speeds.values.insert(scene.speeds.values.end(), line.speeds.begin(), line.speeds.end());
  }
}

// The case's own sections, and the narrowest place that the answer quotes.
void add_sections(report::Scene& scene, const RunRecord& run, const blood::Findings& findings) {
  const double metres = run.setup().geometry.unit.metres;
  const auto add = [&](Mark::Kind kind, const std::string& name, const blood::Section& section) {
    scene.marks.push_back(
        {kind, name, section.centre / metres, section.normal, diameter_of(section.area) / 2e3 / metres});
  };
  const Summary::Drop* drop = main_drop(run.summary);
  if (const Summary::Narrowest* place =
          drop != nullptr ? narrowest_before(run.summary, drop->name) : nullptr) {
    const auto away = [&](const blood::Section& section) { return norm(section.centre - place->centre); };
    add(Mark::Kind::narrowest, fmt::format("narrowest, {} mm", figure(diameter_of(place->area))),
        *std::ranges::min_element(findings.sections, {}, away));
  }
  for (std::size_t k = 0; k < run.summary.sections.size(); ++k) {
    add(Mark::Kind::section, findings.sections[k].name, findings.sections[k]);
  }
}

Paths::Station station_of(const RunRecord& run, const blood::Section& section,
                          const std::vector<double>& times) {
  const double metres = run.setup().geometry.unit.metres;
  Paths::Station station = {section.name,
                            section.centre / metres,
                            section.normal,
                            diameter_of(section.area) / 2e3 / metres,
                            1e6 * section.area,
                            over(section.flow.over(run.summary.window), 1e-6),
                            over(section.pressure.over(run.summary.window), mmhg),
                            {}};
  for (const double time : times) {
    station.pressures.push_back(section.pressure.at(time) / mmhg);
  }
  return station;
}

}  // namespace

report::Scene vessel_scene(const RunRecord& run) {
  const LengthUnit& unit = run.setup().geometry.unit;
  const blood::Vessel& vessel = vessel_of(run);
  const blood::Findings* findings = has_answer(run.summary.status) ? run.simulation.findings() : nullptr;
  const bool has_wall = findings != nullptr && !findings->wall.mesh.triangles.empty();
  report::Scene scene =
      has_wall ? mesh_scene(findings->wall.mesh, unit) : mesh_scene(vessel.shape().mesh(), unit);
  scene.marks = run.marks();
  for (int k = 0; k < vessel.opening_count(); ++k) {
    const Mark::Kind kind = vessel.inflow(k) != nullptr ? Mark::Kind::inlet : Mark::Kind::outlet;
    scene.marks.push_back(opening_mark(vessel.opening(k), kind, vessel.name(k), unit));
  }
  if (findings != nullptr) {
    scene.fields = has_wall ? wall_fields(run, findings->wall) : std::vector<Field>();
    add_streamlines(scene, run, *findings);
    add_sections(scene, run, *findings);
  }
  return scene;
}

std::optional<Paths> vessel_paths(const RunRecord& run) {
  const blood::Findings* findings = run.simulation.findings();
  if (findings == nullptr || (findings->paths.empty() && run.summary.sections.empty())) {
    return std::nullopt;
  }
  const blood::Window& window = run.summary.window;
  Paths paths = {{window.from}, {}, {}, {}, {least_ffr_pressures[0] / mmhg, least_ffr_pressures[1] / mmhg}};
  std::ranges::copy_if(findings->sections[0].pressure.times, std::back_inserter(paths.times),
                       [&](double time) { return time > window.from && time < window.to; });
  if (run.varies()) {
    paths.times.push_back(window.to);
  }
  for (const blood::Section& section : findings->sections) {
    paths.stations.push_back(station_of(run, section, paths.times));
  }

  // The last sections are the openings.
  const blood::Vessel& vessel = vessel_of(run);
  for (int k = 0; k < vessel.opening_count(); ++k) {
    paths.stations[paths.stations.size() - vessel.opening_count() + k].name = vessel.name(k);
  }
  for (const Summary::Drop& drop : run.summary.drops) {
    paths.drops.push_back(
        {run.summary.main_inlet, drop.name, drop.mean / mmhg, drop.peak / mmhg, drop.peak_to_peak / mmhg});
  }
  for (const Summary::Drop& drop : run.summary.named_drops) {
    paths.drops.push_back({drop.from, drop.to, drop.mean / mmhg, drop.peak / mmhg, drop.peak_to_peak / mmhg});
  }

  const Summary::Drop* drop = main_drop(run.summary);
  for (const blood::Path& path : findings->paths) {
    const bool is_main = drop != nullptr && path.inlet == run.summary.main_inlet && path.outlet == drop->name;
    if (path.sections.size() > 1) {
      paths.routes.insert(is_main ? paths.routes.begin() : paths.routes.end(),
                          {path.inlet + " to " + path.outlet, path.sections, over(path.distances, 1e-3)});
    }
  }
  return paths;
}

}  // namespace bruit::study
