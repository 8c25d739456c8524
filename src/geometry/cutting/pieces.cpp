#include "geometry/cutting/pieces.hpp"

#include <cmath>
#include <numbers>

namespace bruit::geometry::cutting {

std::vector<Mesh> pieces_of(const Mesh& mesh) {
  Unions unions(mesh.points.size());
  for (const Triangle& triangle : mesh.triangles) {
    unions.join(triangle[1], triangle[0]);
    unions.join(triangle[2], triangle[0]);
  }
  constexpr std::uint32_t none = UINT32_MAX;
  std::vector<std::uint32_t> piece_at_root(mesh.points.size(), none);
  std::vector<std::uint32_t> index(mesh.points.size(), none);
  std::vector<Mesh> pieces;
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    Triangle triangle = mesh.triangles[t];
    std::uint32_t& number = piece_at_root[unions.root(triangle[0])];
    if (number == none) {
      number = pieces.size();
      pieces.emplace_back();
    }
    Mesh& piece = pieces[number];
    for (std::uint32_t& point : triangle) {
      if (index[point] == none) {
        index[point] = piece.points.size();
        piece.points.push_back(mesh.points[point]);
      }
      point = index[point];
    }
    piece.triangles.push_back(triangle);
    piece.labels.push_back(mesh.labels[t]);
  }
  return pieces;
}

// The triangles' solid angles add up to a sphere's from inside, and to nothing from outside.
bool encloses(const Mesh& mesh, const Vec3& point) {
  double angle = 0;
  for (const Triangle& triangle : mesh.triangles) {
    const Vec3 a = mesh.points[triangle[0]] - point;
    const Vec3 b = mesh.points[triangle[1]] - point;
    const Vec3 c = mesh.points[triangle[2]] - point;
    const Vec3 size{norm(a), norm(b), norm(c)};
    angle += 2 * std::atan2(dot(a, cross(b, c)),
                            size.x * size.y * size.z + dot(size, {dot(b, c), dot(c, a), dot(a, b)}));
  }
  return angle > 2 * std::numbers::pi;
}

}  // namespace bruit::geometry::cutting
