// How a grid is shared out among a mesh of cores, and whether it fits them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compute/device.hpp"
#include "geometry/grid.hpp"
#include "lbm/method/method.hpp"

namespace bruit::lbm {

// Everything is along the grid's axes.
struct CoreMesh {
  Int3 size;  // of the grid
  Int3 cores;
  int depth = 0;  // layers of its neighbours' nodes that a core also holds
  Int3 margin;    // the depth, along the axes that have neighbours

  int count() const { return cores.x * cores.y * cores.z; }
  Int3 first_of(int core) const { return corner(core, 0); }
  Int3 end_of(int core) const { return corner(core, 1); }
  int owner(const Int3& place) const;
  Int3 largest_block() const;
  Int3 held() const { return largest_block() + margin * 2; }

 private:
  Int3 corner(int core, int beyond) const;
};

double budget_of(const compute::Device& device, const Method& method);
// On a GPU each held node has a word beside its populations.
std::size_t held_bytes(const CoreMesh& mesh, const Method& method);

// The mesh that holds the fewest nodes in a core, for each depth that the device may use and has room for.
std::vector<CoreMesh> fit_meshes(const compute::Device& device, const Method& method,
                                 const geometry::Grid& grid);

// If there is none: the cause and the remedy.
std::optional<std::string> why_no_mesh(const compute::Device& device, const Method& method,
                                       const geometry::Grid& grid);

// Calls visit(place) in grid order.
template <class Visit>
void for_each_place(const Int3& first, const Int3& end, Visit visit) {
  for (Int3 place = first; place.z < end.z; ++place.z) {
    for (place.y = first.y; place.y < end.y; ++place.y) {
      for (place.x = first.x; place.x < end.x; ++place.x) {
        visit(place);
      }
    }
  }
}

}  // namespace bruit::lbm
