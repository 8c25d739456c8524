// The [obstacles.NAME] tables of a box.
#pragma once

#include "case/case.hpp"
#include "case/table.hpp"

namespace bruit {

std::vector<Box::Obstacle> read_obstacles(const Table& root, const LengthUnit& unit, const Box& box);

}  // namespace bruit
