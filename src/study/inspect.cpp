#include "study/inspect.hpp"

#include <fmt/format.h>

#include "case/assign_conditions.hpp"
#include "case/starter_case.hpp"
#include "case/units.hpp"
#include "study/json.hpp"
#include "study/load_shape.hpp"

namespace bruit::study {
namespace {

LoadedShape load_and_check(const Case::Geometry& geometry) {
  LoadedShape loaded = load_shape(geometry);
  if (const std::optional<std::string> doubt = doubt_about_size(*loaded.shape, geometry.unit)) {
    loaded.warnings.push_back(*doubt);
  }
  if (loaded.shape->openings().size() < 2) {
    loaded.warnings.emplace_back(
        "a flow needs two openings or more; cut the vessel's ends flat, or leave them open");
  }
  return loaded;
}

std::string as_json(const LoadedShape& loaded) {
  Json openings = Json::array();
  for (const geometry::Opening& opening : loaded.shape->openings()) {
    openings.push_back({{"name", opening.name},
                        {"centre_m", json_of(opening.centre)},
                        {"normal", json_of(opening.normal)},
                        {"area_m2", opening.area}});
  }
  return json_text(
      {{"volume_m3", loaded.shape->volume()}, {"openings", openings}, {"warnings", loaded.warnings}});
}

std::string as_text(const LoadedShape& loaded, const LengthUnit& unit) {
  const Vec3 size = loaded.shape->bounds().size() * 1e3;
  std::string text = fmt::format("Size    {:.4g} x {:.4g} x {:.4g} mm\nVolume  {:.4g} mL\n\n", size.x, size.y,
                                 size.z, loaded.shape->volume() * 1e6);
  std::size_t width = 7;
  for (const geometry::Opening& opening : loaded.shape->openings()) {
    width = std::max(width, opening.name.size());
  }
  text += fmt::format("{:{}}  {:>13}  {:>10}  {:<21}  at, {}\n", "opening", width, "diameter, mm",
                      "area, mm2", "outward normal", unit.name);
  for (const geometry::Opening& opening : loaded.shape->openings()) {
    text += fmt::format("{:{}}  {:13.2f}  {:10.2f}  ({:5.2f}, {:5.2f}, {:5.2f})  {}\n", opening.name, width,
                        2e3 * opening.radius(), 1e6 * opening.area, opening.normal.x, opening.normal.y,
                        opening.normal.z, centre_text(opening, unit));
  }
  text += loaded.warnings.empty() ? "\nThe surface is sound.\n" : "\n";
  for (const std::string& warning : loaded.warnings) {
    text += fmt::format("warning: {}\n", warning);
  }
  return text;
}

}  // namespace

std::string inspect(const std::vector<std::filesystem::path>& surface, const std::string& unit, bool json) {
  const Case::Geometry geometry = {.unit = length_unit(unit), .surface = surface, .tubes = {}};
  const LoadedShape loaded = load_and_check(geometry);
  return json ? as_json(loaded) : as_text(loaded, geometry.unit);
}

Starter init(const std::filesystem::path& surface, const std::string& unit) {
  const Case::Geometry geometry = {.unit = length_unit(unit), .surface = {surface}, .tubes = {}};
  const LoadedShape loaded = load_and_check(geometry);
  // The case may be saved anywhere.
  const std::string path = std::filesystem::absolute(surface).lexically_normal().string();
  return {starter_case(path, geometry.unit, loaded.shape->openings()), loaded.warnings};
}

}  // namespace bruit::study
