#include "geometry/closing/lumens.hpp"

#include <algorithm>

#include "geometry/closing/facets.hpp"
#include "geometry/closing/places.hpp"
#include "geometry/cutting/pieces.hpp"

namespace bruit::geometry::closing {

void warn_of_several_lumens(VesselSurface& vessel) {
  constexpr const char* advice = "No flow passes between them, so each needs its own inlet and outlet.";
  std::erase_if(vessel.warnings, [&](const std::string& warning) { return warning.ends_with(advice); });
  std::vector<Vec3> places;
  for (const Mesh& piece : cutting::pieces_of(vessel.mesh)) {
    if (std::ranges::any_of(piece.labels, [](int patch) { return patch != wall_patch; })) {
      places.push_back(extent_of(piece).centre);
    }
  }
  if (places.size() > 1) {
    vessel.warnings.push_back(fmt::format("Kept {}. {}", counted_places("separate lumen", places), advice));
  }
}

}  // namespace bruit::geometry::closing
