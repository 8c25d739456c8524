#include "lattice/flow/coarse_flow.hpp"

#include <algorithm>
#include <cmath>

namespace bruit::lattice {

CoarseFlow::CoarseFlow(const GridFlow& flow) : nest_(flow.nest) {
  for (int level = 0; level < flow.levels(); ++level) {
    levels_.emplace_back(flow, level);
  }
}

CoarseFlow::Level::Level(const GridFlow& flow, int level) : grid(flow.nest.grid(level)) {
  const parallel::Team& team = flow.solver.team();
  spans = team.joined(std::vector(flow.voxels(level).spans().begin(), flow.voxels(level).spans().end()));
  std::size_t count = 0;
  for (const geometry::Span& span : spans) {
    first_spans.resize(span.start.z + 1, first_values.size());
    first_values.push_back(count);
    count += span.length;
  }
  first_spans.resize(grid.size.z + 1, spans.size());
  for (const lbm::NodeFlow& node : flow.solver.level(level).flow()) {
    const auto [velocity, pressure] = flow.in_si(node, 0);
    values.push_back({velocity.as<float>(), static_cast<float>(pressure)});
  }
  values = team.joined(std::move(values));
}

const CoarseFlow::Value* CoarseFlow::Level::find(const Int3& place) const {
  if (place.z < 0 || place.z >= grid.size.z) {
    return nullptr;
  }
  const std::span<const geometry::Span> plane(spans.data() + first_spans[place.z],
                                              spans.data() + first_spans[place.z + 1]);
  const auto span = std::ranges::upper_bound(plane, std::pair(place.y, place.x), {}, [](const auto& other) {
    return std::pair(other.start.y, other.start.x + other.length);
  });
  return span == plane.end() || span->start.y != place.y || span->start.x > place.x
             ? nullptr
             : &values[first_values[&*span - spans.data()] + (place.x - span->start.x)];
}

// Linear between the nodes around the point. In a crevice that the coarse grid missed, it reaches farther.
PointValue CoarseFlow::Level::at(const Vec3& point) const {
  constexpr int farthest = 16;
  const Vec3 cells = grid.to_grid(point);
  const Int3 corner = Vec3{std::floor(cells.x), std::floor(cells.y), std::floor(cells.z)}.as<int>();
  for (int reach = 1; reach <= farthest; reach *= 2) {
    PointValue sum = {{}, 0};
    double weights = 0;
    const int side = 2 * reach;
    for (int k = 0; k < side * side * side; ++k) {
      const Int3 place = corner + Int3{reach - k % side, reach - k / side % side, reach - k / side / side};
      if (const Value* value = find(place)) {
        const Vec3 away = place.as<double>() - cells;
        const double weight =
            (reach - std::abs(away.x)) * (reach - std::abs(away.y)) * (reach - std::abs(away.z));
        sum = {sum.velocity + value->velocity.as<double>() * weight, sum.pressure + value->pressure * weight};
        weights += weight;
      }
    }
    if (weights > 0) {
      return {sum.velocity / weights, sum.pressure / weights};
    }
  }
  return {{}, 0};
}

void pour(const FlowField& field, lbm::Solver& solver, const Scales& scales) {
  constexpr lbm::NodeId chunk = 1 << 16;
  for (int level = 0; level < solver.levels(); ++level) {
    const geometry::Voxels& voxels = solver.level(level).voxels();
    for (lbm::NodeId first = voxels.first_owned(); first < voxels.end_owned(); first += chunk) {
      std::vector<lbm::NodeFlow> flows(std::min(chunk, voxels.end_owned() - first));
#pragma omp parallel for
      for (std::size_t k = 0; k < flows.size(); ++k) {
        const auto [velocity, pressure] = field(voxels.position(first + static_cast<lbm::NodeId>(k)));
        flows[k] = {3 * pressure / scales.pressure(), voxels.grid().along_grid(velocity) / scales.velocity()};
      }
      solver.level(level).set_flow(first, flows);
    }
  }
}

}  // namespace bruit::lattice
