#include "surface/closing/lumens.hpp"

#include <algorithm>

#include "geometry/facets.hpp"
#include "geometry/triangle_tree.hpp"
#include "surface/closing/assemble.hpp"
#include "surface/places.hpp"

namespace bruit::surface {

void keep_pieces(VesselSurface& vessel, const std::vector<Mesh>& pieces) {
  Mesh lumens;
  std::vector<const Mesh*> obstacles;
  for (const Mesh& piece : pieces) {
    signed_volume(piece) > 0 ? lumens.append(piece) : obstacles.push_back(&piece);
  }
  vessel.mesh = lumens;
  if (!obstacles.empty()) {
    const geometry::TriangleTree tree(lumens);
    for (const Mesh* obstacle : obstacles) {
      if (std::ranges::any_of(obstacle->triangles, [&](const Triangle& triangle) {
            return tree.winding(centroid(*obstacle, triangle)) > 0;
          })) {
        vessel.mesh.append(*obstacle);
      }
    }
  }
  vessel.volume = signed_volume(vessel.mesh);
  const std::vector<int> used = openings_of(vessel.mesh);
  keep_openings(vessel, {used.begin(), used.end()});
}

void keep_lumens(VesselSurface& vessel, const std::function<bool(const std::vector<int>&)>& is_wanted,
                 const std::string& reason) {
  std::vector<Mesh> pieces = lumen_pieces(vessel.mesh);
  std::vector<Vec3> dropped;
  std::erase_if(pieces, [&](const Mesh& piece) {
    const bool goes = signed_volume(piece) > 0 && !is_wanted(openings_of(piece));
    if (goes) {
      dropped.push_back(area_moments(piece).centre);
    }
    return goes;
  });
  if (!dropped.empty() &&
      std::ranges::any_of(pieces, [](const Mesh& piece) { return signed_volume(piece) > 0; })) {
    keep_pieces(vessel, pieces);
    vessel.notes.push_back(fmt::format("Dropped {}, {}.", counted_places("separate piece", dropped), reason));
    remark_on_openings(vessel);
  }
}

void drop_idle_lumens(VesselSurface& vessel, const std::vector<std::string>& cuts) {
  const std::vector<Mesh> pieces = lumen_pieces(vessel.mesh);
  if (cuts.empty() &&
      openings_of(*std::ranges::max_element(pieces, {}, geometry::signed_volume)).size() < 2) {
    return;
  }
  const auto is_wanted = [&](const std::vector<int>& openings) {
    return openings.size() >= 2 ||
           (openings.size() == 1 && std::ranges::count(cuts, vessel.openings[openings[0]].name) > 0);
  };
  keep_lumens(vessel, is_wanted, "with no way for a flow to pass through");
}

}  // namespace bruit::surface
