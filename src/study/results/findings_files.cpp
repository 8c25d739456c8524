#include <fmt/format.h>

#include <set>

#include "case/text.hpp"
#include "io/write_polydata.hpp"
#include "study/results/findings.hpp"

namespace bruit::study {
namespace {

std::vector<io::Column> path_columns(const blood::Findings& findings, const blood::Path& path) {
  std::vector<io::Column> columns;
  for (std::size_t k = 0; k < path.sections.size(); ++k) {
    const blood::Section& section = findings.sections[path.sections[k]];
    const blood::Window window = {section.flow.times.front(), section.flow.times.back()};
    const blood::Statistics flow = section.flow.over(window);
    const blood::Statistics pressure = section.pressure.over(window);
    io::add_row(columns, {{"distance_m", path.distances[k]},
                          {"x_m", section.centre.x},
                          {"y_m", section.centre.y},
                          {"z_m", section.centre.z},
                          {"area_m2", section.area},
                          {"mean_flow_m3_s", flow.mean},
                          {"mean_pressure_pa", pressure.mean},
                          {"min_pressure_pa", pressure.min},
                          {"max_pressure_pa", pressure.max}});
  }
  return columns;
}

io::Field vector_field(const std::string& name, const std::vector<Vec3>& vectors) {
  io::Field field = {name, 3, {}};
  for (const Vec3& vector : vectors) {
    field.values.insert(field.values.end(), {vector.x, vector.y, vector.z});
  }
  return field;
}

}  // namespace

std::vector<CsvFile> findings_tables(const blood::Findings& findings) {
  std::vector<CsvFile> files;
  CsvFile named = {"sections.csv", {{"time_s", findings.sections[0].flow.times}}};
  for (const blood::Section& section : findings.sections) {
    if (!section.name.empty()) {
      named.columns.push_back({section.name + "_flow_m3_s", section.flow.values});
      named.columns.push_back({section.name + "_pressure_pa", section.pressure.values});
    }
  }
  if (named.columns.size() > 1) {
    files.push_back(named);
  }
  std::set<std::string> taken;
  for (const blood::Path& path : findings.paths) {
    std::string name = path.inlet + "_to_" + path.outlet;
    if (!is_file_name(name) || !taken.insert(name).second) {
      name = fmt::format("path_{}", &path - findings.paths.data() + 1);
    }
    files.push_back({fmt::format("paths/{}.csv", name), path_columns(findings, path)});
  }
  return files;
}

void write_findings(const std::filesystem::path& folder, const blood::Findings& findings,
                    const LengthUnit& unit) {
  if (const blood::WallFindings& wall = findings.wall; !wall.tawss.empty()) {
    io::write_surface(folder / "wall.vtp", wall.mesh, unit.metres,
                      {vector_field("shear_pa", wall.shear),
                       vector_field("mean_shear_pa", wall.mean_shear),
                       {"tawss_pa", 1, wall.tawss},
                       {"osi", 1, wall.osi},
                       {"rrt_per_pa", 1, wall.rrt},
                       {"mean_pressure_pa", 1, wall.mean_pressure},
                       {"boundary_layer_cells", 1, wall.layer_cells}});
  }
  std::vector<std::vector<Vec3>> lines;
  io::Field speeds = {"speed_m_s", 1, {}};
  for (const blood::Streamline& line : findings.streamlines) {
    lines.push_back(line.points);
    speeds.values.insert(speeds.values.end(), line.speeds.begin(), line.speeds.end());
  }
  if (!lines.empty()) {
    io::write_lines(folder / "streamlines.vtp", lines, unit.metres, {speeds});
  }
}

}  // namespace bruit::study
