#include "models/vessel/elastic/materials.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "case/text.hpp"
#include "geometry/facets.hpp"
#include "geometry/nest.hpp"
#include "io/read_surface_array.hpp"
#include "lattice/faces.hpp"

namespace bruit::vessel {
namespace {

// Some of the wall's points.
struct WallPlaces {
  std::vector<Vec3> places;
  std::vector<double> radii;
};

// Linear between the corners, at a point on the triangle.
double value_on(const io::SurfaceArray& array, std::uint32_t triangle, const Vec3& point) {
  const auto corner = [&](int k) { return array.mesh.points[array.mesh.triangles[triangle][k % 3]] - point; };
  Vec3 weights;
  for (int k = 0; k < 3; ++k) {
    weights[k] = norm(cross(corner(k + 1), corner(k + 2)));
  }
  const double sum = weights.x + weights.y + weights.z;
  return sum > 0 ? dot(weights, array.values[triangle]) / sum : array.values[triangle].x;
}

std::vector<double> values_of(const std::optional<WallProperty>& property, const WallPlaces& wall,
                              const lattice::Case& setup) {
  std::vector<double> values(wall.places.size(), property ? property->value : 0);
  if (!property || property->array.empty()) {
    return values;
  }
  const io::SurfaceArray array = io::read_surface_array(property->file, property->array);
  const geometry::TriangleTree tree(array.mesh);
  const LengthUnit& unit = setup.geometry.unit;
  for (std::size_t k = 0; k < values.size(); ++k) {
    const Vec3 place = wall.places[k] / unit.metres;
    const std::uint32_t triangle = tree.nearest(place);
    const Vec3 on_it = nearest_on_triangle(array.mesh, array.mesh.triangles[triangle], place);
    if (norm(on_it - place) * unit.metres > 2 * wall.radii[k]) {
      setup.refuse(
          property->key,
          fmt::format("the array's surface does not cover the wall at {}; give one that does, in the "
                      "geometry's unit",
                      place_text(wall.places[k], unit)));
    }
    const double number = value_on(array, triangle, on_it);
    if (!(number > 0) || std::isinf(number)) {
      setup.refuse(property->key,
                   fmt::format("the array {} is {:.3g} at {}; make it positive on the whole wall",
                               toml_string(property->array), number, place_text(wall.places[k], unit)));
    }
    values[k] *= number;
  }
  return values;
}

std::vector<ElasticWall::Point> points_of(const WallMaterial& material, const WallPlaces& wall,
                                          const lattice::Case& setup) {
  const std::vector<double> speeds = values_of(material.wave_speed, wall, setup);
  const std::vector<double> moduli = values_of(material.modulus, wall, setup);
  const std::vector<double> thicknesses = values_of(material.thickness, wall, setup);
  if (!thicknesses.empty() && !material.is_rigid &&
      std::ranges::min(thicknesses) > 2 * std::ranges::max(wall.radii)) {
    setup.refuse(material.thickness.value().key,
                 "the wall would be thicker than the lumen is wide; check the unit of this");
  }
  std::vector<ElasticWall::Point> points;
  for (std::size_t k = 0; k < wall.places.size(); ++k) {
    const double radius = wall.radii[k];
    const double thickness = thicknesses[k] + material.thickness_ratio.value_or(0) * radius;
    const double stiffness =
        2 * setup.fluid.density * speeds[k] * speeds[k] / radius +
        moduli[k] * thickness / ((1 - material.poisson * material.poisson) * radius * radius);
    points.push_back({radius, material.is_rigid ? 0 : 1 / (stiffness + material.support), material.damping});
  }
  return points;
}

// A stent is often given the vessel's own radius, which half of the wall would lie beyond.
std::vector<bool> held_by(const WallCase::Part& part, const std::vector<Vec3>& places,
                          const std::vector<double>& radii, const lattice::Case::Geometry& geometry) {
  if (!part.faces.empty()) {
    return lattice::Faces(geometry).hold(part.faces, places);
  }
  const Vec3 to = part.to.value_or(part.at.value());
  const bool is_ball = to == *part.at;
  std::vector<bool> held(places.size());
  std::transform(
      places.begin(), places.end(), radii.begin(), held.begin(), [&](const Vec3& place, double radius) {
        return geometry::Zone{*part.at, to, part.radius.value() + (is_ball ? 0 : radius / 4), 0, is_ball}
            .holds(place);
      });
  return held;
}

}  // namespace

std::vector<ElasticWall::Point> materials_at(const std::vector<Vec3>& places,
                                             const std::vector<double>& radii, const WallCase& keys,
                                             const lattice::Case& setup) {
  std::vector<ElasticWall::Point> points(places.size(), {0, HUGE_VAL});
  const auto apply = [&](const WallMaterial& material, const std::vector<bool>& held) {
    WallPlaces own;
    for (std::size_t k = 0; k < places.size(); ++k) {
      if (held[k]) {
        own.places.push_back(places[k]);
        own.radii.push_back(radii[k]);
      }
    }
    const std::vector<ElasticWall::Point> found = points_of(material, own, setup);
    auto next = found.begin();
    for (std::size_t k = 0; k < places.size(); ++k) {
      points[k] = held[k] ? std::ranges::min(points[k], *next++, {}, &ElasticWall::Point::give) : points[k];
    }
  };
  for (const WallCase::Part& part : keys.parts) {
    const std::string key = "wall.parts." + toml_key(part.name);
    const std::vector<bool> held =
        blaming(setup.where(key) + ": " + key, [&] { return held_by(part, places, radii, setup.geometry); });
    if (std::ranges::count(held, true) == 0) {
      setup.refuse(
          key,
          "this part holds none of the wall; check its place, and make its radius larger than the vessel's");
    }
    apply(part.material, held);
  }
  std::vector<bool> rest(places.size());
  std::transform(points.begin(), points.end(), rest.begin(),
                 [](const ElasticWall::Point& point) { return std::isinf(point.give); });
  apply(keys.material, rest);
  return points;
}

}  // namespace bruit::vessel
