// Where a level set's boundary crosses a grid's links.
//
// Boxes of nodes are halved until they cannot hold any boundary, so the work follows the boundary's
// area. The field has inside(point), patch(point), near(centre, radius) and empty(), as TubeField does.
#pragma once

#include <algorithm>
#include <vector>

#include "geometry/shape.hpp"

namespace bruit::geometry {

template <class Field>
class LevelSetTracer {
 public:
  struct Box {
    Int3 low;
    Int3 size;
    Field field;
  };

  LevelSetTracer(const Grid& grid, std::span<const Int3> links, const Planes& planes)
      : grid_(grid), links_(links), planes_(planes) {}

  // Calls visit(box) for the boxes of at most `side` nodes a side that may hold boundary.
  template <class Visit>
  void split(const Int3& low, const Int3& size, const Field& field, int side, Visit& visit) const {
    const Vec3 half = (size - Int3{1, 1, 1}).as<double>() / 2;
    const double longest_link = 1.75;
    Field local =
        field.near(grid_.to_space(low.as<double>() + half), (norm(half) + longest_link) * grid_.spacing);
    if (local.empty() || planes_.links_wanted(low, low + size - Int3{1, 1, 1}, 1) == 0) {
      return;
    }
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    if (size[axis] <= side) {
      return visit(Box{low, size, std::move(local)});
    }
    Int3 first = size;
    first[axis] /= 2;
    Int3 shift;
    shift[axis] = first[axis];
    split(low, first, local, side, visit);
    split(low + shift, size - shift, local, side, visit);
  }

  void trace(const Int3& node, const Field& field, std::vector<Crossing>& found) const {
    // Looking at points between the nodes finds walls down to a quarter of a link thick.
    constexpr int looks = 4;
    const bool node_inside = field.inside(grid_.position(node));
    const std::size_t wanted = planes_.links_wanted(node, node, links_.size());
    for (std::size_t link = 0; link < wanted; ++link) {
      const auto at = [&](double t) {
        return grid_.to_space(node.as<double>() + links_[link].as<double>() * t);
      };
      bool inside = node_inside;
      for (int look = 1; look <= looks; ++look) {
        double after = static_cast<double>(look) / looks;
        if (field.inside(at(after)) == inside) {
          continue;
        }
        double before = after - 1.0 / looks;
        for (int halving = 0; halving < 15; ++halving) {
          const double middle = (before + after) / 2;
          (field.inside(at(middle)) == inside ? before : after) = middle;
        }
        const auto patch = static_cast<std::uint16_t>(field.patch(at(inside ? after : before)));
        inside = !inside;
        found.push_back(
            {node, static_cast<float>((before + after) / 2), patch, static_cast<std::uint8_t>(link), inside});
      }
    }
  }

 private:
  const Grid& grid_;
  std::span<const Int3> links_;
  Planes planes_;
};

template <class Field>
std::vector<Crossing> trace_level_set(const Field& field, const Bounds& bounds, const Grid& grid,
                                      std::span<const Int3> links, Planes planes) {
  using Box = typename LevelSetTracer<Field>::Box;
  const LevelSetTracer<Field> tracer(grid, links, planes);
  std::vector<Box> boxes;
  auto collect = [&](Box box) { boxes.push_back(std::move(box)); };
  // A row is followed from where it first meets the level set, even if that is beyond the grid.
  const auto clamped = [](double x) {
    return static_cast<int>(std::clamp<double>(x, -largest_grid_side, largest_grid_side));
  };
  const int first = clamped(grid.to_grid(bounds.low).x - 3);
  const int end = clamped(grid.to_grid(bounds.high).x + 4);
  tracer.split({first, -1, planes.first},
               {std::max(end - first, 1), grid.size.y + 2, planes.end - planes.first}, field, 16, collect);
  std::vector<Crossing> all;
#pragma omp parallel
  {
    std::vector<Crossing> mine;
    auto trace = [&](const Box& box) { tracer.trace(box.low, box.field, mine); };
#pragma omp for schedule(dynamic) nowait
    for (std::size_t k = 0; k < boxes.size(); ++k) {
      tracer.split(boxes[k].low, boxes[k].size, boxes[k].field, 1, trace);
    }
#pragma omp critical
    all.insert(all.end(), mine.begin(), mine.end());
  }
  return all;
}

}  // namespace bruit::geometry
