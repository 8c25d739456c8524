// The separate pieces of a closed mesh.
#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

#include "geometry/surface.hpp"

namespace bruit::geometry::cutting {

// Sets that only grow, each known by one of its members.
class Unions {
 public:
  explicit Unions(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

  std::uint32_t root(std::uint32_t item) {
    while (parents_[item] != item) {
      item = parents_[item] = parents_[parents_[item]];
    }
    return item;
  }
  // The second's root stays.
  void join(std::uint32_t a, std::uint32_t b) { parents_[root(a)] = root(b); }

 private:
  std::vector<std::uint32_t> parents_;
};

// Triangles that share a point are in one piece. Each piece has just the points that it uses.
std::vector<Mesh> pieces_of(const Mesh& mesh);

// Whether the point is inside a closed mesh that is wound outwards.
bool encloses(const Mesh& mesh, const Vec3& point);

}  // namespace bruit::geometry::cutting
