#include "study/report/surface_view.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "case/assign_conditions.hpp"
#include "case/text.hpp"
#include "core/error.hpp"
#include "io/write_text.hpp"
#include "report/html.hpp"
#include "study/report/shape_scene.hpp"
#include "study/report/wording.hpp"

namespace bruit::study {
namespace {

report::Page page_of(const std::string& title, const LoadedShape& loaded, const LengthUnit& unit) {
  using Tone = report::Verdict::Tone;
  const geometry::Shape& shape = *loaded.shape;
  const Vec3 size = shape.bounds().size() * 1e3;
  report::Scene scene = mesh_scene(shape.mesh(), unit);
  report::Table table = {"Where they are", {"Opening", "Diameter, mm", "Area, mm\u00b2", "at, " + unit.name}};
  table.about = "In a case file, an inlet or an outlet picks its opening by name, or with at = [x, y, z].";
  for (const geometry::Opening& opening : shape.openings()) {
    scene.marks.push_back(opening_mark(opening, report::Mark::Kind::opening, opening.name, unit));
    table.rows.push_back({opening.name, figure(2e3 * opening.radius()), figure(1e6 * opening.area),
                          centre_text(opening, unit)});
  }
  const bool is_sound = loaded.warnings.empty();
  report::Page page = {
      title,
      fmt::format("{} \u00d7 {} \u00d7 {} mm, holding {} mL", figure(size.x), figure(size.y), figure(size.z),
                  figure(shape.volume() * 1e6)),
      {is_sound ? Tone::good : Tone::doubtful, is_sound ? "The surface is sound." : "Take a look.",
       fmt::format("It has {} opening{}.", table.rows.size(), table.rows.size() == 1 ? "" : "s"),
       loaded.warnings},
      {{"Surface"}, {"Openings", {table}}}};
  page.chapters[0].blocks.emplace_back(std::move(scene));
  return page;
}

}  // namespace

void write_surface_view(const std::filesystem::path& file, const Case& setup, const LoadedShape& loaded) {
  const std::string ending = lower_case(file.extension().string());
  if ((ending != ".html" && ending != ".htm") || std::filesystem::is_directory(file)) {
    throw InputError(fmt::format("--view {}: this must be a file whose name ends in .html", file.string()));
  }
  const std::filesystem::path folder = std::filesystem::absolute(file).parent_path();
  if (!std::filesystem::is_directory(folder) || access(folder.c_str(), W_OK) != 0) {
    throw InputError(
        fmt::format("--view {}: its folder is missing or cannot be written to; name another", file.string()));
  }
  const Case::Geometry& geometry = setup.geometry;
  const std::filesystem::path first = geometry.surface.empty() ? setup.file : geometry.surface[0];
  // The slash gives a file and a folder the same form.
  const std::filesystem::path source =
      (std::filesystem::absolute(first) / "").lexically_normal().parent_path();
  const std::string title = source.filename().string() + (geometry.surface.size() > 1 ? " and others" : "");
  io::write_text(file, report::html(page_of(title, loaded, geometry.unit)));
}

}  // namespace bruit::study
