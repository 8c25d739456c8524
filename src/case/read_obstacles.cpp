#include "case/read_obstacles.hpp"

#include <algorithm>

namespace bruit {
namespace {

using ObstacleKind = Box::Obstacle::Kind;

void read_shape(const Value& shape, const LengthUnit& unit, int dimensions, Box::Obstacle& obstacle) {
  const ObstacleKind kind = obstacle.kind;
  if (kind == ObstacleKind::surface) {
    obstacle.surface = shape.path();
    return;
  }
  const bool is_round = kind == ObstacleKind::circle || kind == ObstacleKind::sphere;
  const Table table = shape.table(is_round                      ? Words{"centre", "radius"}
                                  : kind == ObstacleKind::block ? Words{"from", "to"}
                                                                : Words{"from", "to", "radius"});
  const auto point = [&](std::string_view key) {
    return table.get(key, dimensions == 2 ? "[0, 0]" : "[0, 0, 0]").point(unit, dimensions);
  };
  obstacle.from = point(is_round ? "centre" : "from");
  obstacle.to = is_round ? obstacle.from : point("to");
  if (kind != ObstacleKind::block) {
    obstacle.radius = table.get("radius", R"("5 mm")").quantity(dimension::length, Range::positive);
  }
  if (kind == ObstacleKind::cylinder && obstacle.from == obstacle.to) {
    shape.refuse("from and to are the same point; give the centres of the cylinder's two ends");
  }
  for (int axis = 0; axis < dimensions && kind == ObstacleKind::block; ++axis) {
    if (obstacle.from[axis] == obstacle.to[axis]) {
      shape.refuse("the block is flat; give two opposite corners that differ along every axis");
    }
  }
}

}  // namespace

std::vector<Box::Obstacle> read_obstacles(const Table& root, const LengthUnit& unit, const Box& box) {
  const Words kinds = box.dimensions == 2 ? Words{"circle", "block", "surface"}
                                          : Words{"sphere", "cylinder", "block", "surface"};
  std::vector<Box::Obstacle> obstacles;
  for (const Value& value : root.named_tables("obstacles")) {
    const Table table = value.table(kinds);
    const std::optional<Value> shape = table.one_of(kinds);
    if (!shape) {
      table.refuse(R"(it has no shape; add, for example, block = { from = [...], to = [...] })");
    }
    const auto same_name = [&](const Box::Boundary& boundary) { return boundary.name == table.name(); };
    if (table.name() == "total" || std::ranges::any_of(box.boundaries, same_name)) {
      table.refuse("this name is taken, by a wall, an opening or the sum of all forces; choose another");
    }
    Box::Obstacle& obstacle = obstacles.emplace_back();
    obstacle.name = table.name();
    obstacle.kind = static_cast<ObstacleKind>(std::ranges::find(Box::Obstacle::kind_names, shape->name()) -
                                              Box::Obstacle::kind_names.begin());
    read_shape(*shape, unit, box.dimensions, obstacle);
  }
  return obstacles;
}

}  // namespace bruit
