// A geometry from its files or its tubes, in metres.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "case/case.hpp"
#include "geometry/shape.hpp"

namespace bruit::study {

struct LoadedShape {
  std::shared_ptr<const geometry::Shape> shape;
  std::vector<std::string> warnings;
  std::string image = {};                             // how one was read, in words
  std::vector<Case::Geometry::Cut> closed_ends = {};  // the cuts that would open them
};

// The files and folders of a case's vessel or lumen, and of its obstacles.
std::vector<std::filesystem::path> surface_files(const Case& setup);

// As its files have it, for a box's lumen or an obstacle.
LoadedShape load_shape(const Case::Geometry& geometry);

// As a vessel's run has it: rounded rims are cut open, closed ends are sought, and messages give the case's
// lines.
LoadedShape load_vessel(const Case& setup);

}  // namespace bruit::study
