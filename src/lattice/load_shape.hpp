// A geometry from its files or its tubes, in metres.
#pragma once

#include <memory>

#include "lattice/case.hpp"

namespace bruit::lattice {

struct LoadedShape {
  std::shared_ptr<const geometry::Shape> shape;
  std::vector<std::string> warnings;
  std::vector<std::string> notes = {};
  std::string image = {};                             // how one was read, in words
  std::vector<Case::Geometry::Cut> closed_ends = {};  // the cuts that would open them
};

// As its files have it, for a box's lumen or an obstacle.
LoadedShape load_shape(const Case::Geometry& geometry);

// As a vessel's run has it: rounded rims are cut open, closed ends are sought, and messages give the case's
// lines.
LoadedShape load_vessel(const Case& setup);

}  // namespace bruit::lattice
