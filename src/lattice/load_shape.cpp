#include "lattice/load_shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "case/text.hpp"
#include "geometry/surface_shape.hpp"
#include "geometry/tube_shape.hpp"
#include "io/read_surface.hpp"
#include "lattice/load_image.hpp"
#include "surface/closing/close_vessel.hpp"
#include "surface/cutting/closed_ends.hpp"
#include "surface/cutting/rounded_rims.hpp"
#include "surface/places.hpp"

namespace bruit::lattice {
namespace {

geometry::VesselSurface vessel_from_surface(const Case::Geometry& geometry, bool has_flow) {
  std::vector<std::string> warnings;
  geometry::Surface surface = io::read_surface(geometry.surface, warnings);
  const bool has_faces = surface.face_names.size() > 1;
  geometry::VesselSurface vessel =
      blaming(geometry.surface[0].string(), [&] { return surface::close_vessel(std::move(surface)); });
  vessel.warnings.insert(vessel.warnings.begin(), warnings.begin(), warnings.end());
  return has_flow && !has_faces ? surface::trim_rounded_rims(std::move(vessel)) : vessel;
}

// In the file's unit. `source` is the case that asks for it, if there is one.
geometry::VesselSurface cut_surface(const Case::Geometry& geometry, const CaseFile* source,
                                    std::string& image) {
  const bool is_image = is_from_image(geometry);
  geometry::VesselSurface vessel =
      is_image ? vessel_from_image(geometry, image) : vessel_from_surface(geometry, source != nullptr);
  if (!is_image && geometry.cuts.empty()) {
    return vessel;
  }
  std::vector<surface::PlaneCut> cuts;
  cuts.reserve(geometry.cuts.size());
  for (const Case::Geometry::Cut& cut : geometry.cuts) {
    cuts.push_back({cut.name, cut.at / geometry.unit.metres, cut.normal});
  }
  try {
    return surface::cut_vessel(std::move(vessel), cuts);
  } catch (const surface::CutError& error) {
    const std::string key = "geometry.cuts." + error.name;
    throw InputError(fmt::format("{}: {}: {}",
                                 source != nullptr ? source->where(key) : geometry.surface[0].string(), key,
                                 error.what()));
  }
}

// Rounded as a person would write it, to about a hundredth of the radius.
Case::Geometry::Cut cut_at(const geometry::Opening& end, const LengthUnit& unit) {
  const auto rounded = [](const Vec3& vector, double scale) {
    return Vec3{std::round(vector.x * scale), std::round(vector.y * scale), std::round(vector.z * scale)} /
           scale;
  };
  return {end.name, rounded(end.centre, std::pow(10, std::ceil(2 - std::log10(end.radius())))) * unit.metres,
          rounded(end.normal, 100)};
}

// A closed end may be a lost outlet. But one that is wider than all the openings of a flow is a sac.
void find_closed_ends(const geometry::VesselSurface& vessel, const LengthUnit& unit, LoadedShape& loaded) {
  std::vector<Vec3> places;
  bool are_sacs = vessel.openings.size() > 1;
  for (const geometry::Opening& end : surface::closed_ends(vessel)) {
    loaded.closed_ends.push_back(cut_at(end, unit));
    places.push_back(end.centre);
    are_sacs =
        are_sacs && end.area > std::ranges::max_element(vessel.openings, {}, &geometry::Opening::area)->area;
  }
  if (!places.empty()) {
    (are_sacs ? loaded.notes : loaded.warnings)
        .push_back(
            fmt::format("No flow passes the vessel's {}. Tables [geometry.cuts.NAME] can open such ends.",
                        surface::counted_places("closed end", places)));
  }
}

LoadedShape load(const Case::Geometry& geometry, const CaseFile* vessel_case) {
  if (geometry.surface.empty()) {
    return {std::make_shared<geometry::TubeShape>(geometry.tubes), {}};
  }
  LoadedShape loaded;
  geometry::VesselSurface vessel = cut_surface(geometry, vessel_case, loaded.image);
  loaded.warnings = vessel.warnings;
  loaded.notes = vessel.notes;
  if (vessel_case != nullptr) {
    find_closed_ends(vessel, geometry.unit, loaded);
  }
  loaded.shape = std::make_shared<geometry::SurfaceShape>(std::move(vessel), geometry.unit.metres);
  return loaded;
}

}  // namespace

LoadedShape load_shape(const Case::Geometry& geometry) {
  return load(geometry, nullptr);
}

LoadedShape load_vessel(const Case& setup) {
  return load(setup.geometry, &setup);
}

}  // namespace bruit::lattice
