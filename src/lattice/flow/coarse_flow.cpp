#include "lattice/flow/coarse_flow.hpp"

#include <algorithm>
#include <cmath>

namespace bruit::lattice {

CoarseFlow::CoarseFlow(const GridFlow& flow) : grid_(flow.voxels.grid()) {
  const parallel::Team& team = flow.solver.team();
  spans_ = team.joined(std::vector(flow.voxels.spans().begin(), flow.voxels.spans().end()));
  std::size_t count = 0;
  for (const geometry::Span& span : spans_) {
    first_spans_.resize(span.start.z + 1, first_values_.size());
    first_values_.push_back(count);
    count += span.length;
  }
  first_spans_.resize(grid_.size.z + 1, spans_.size());
  for (const lbm::NodeFlow& node : flow.solver.flow(flow.voxels.first_owned(), flow.solver.nodes())) {
    const auto [velocity, pressure] = flow.in_si(node, 0);
    values_.push_back({velocity.as<float>(), static_cast<float>(pressure)});
  }
  values_ = team.joined(std::move(values_));
}

const CoarseFlow::Value* CoarseFlow::find(const Int3& place) const {
  if (place.z < 0 || place.z >= grid_.size.z) {
    return nullptr;
  }
  const std::span<const geometry::Span> plane(spans_.data() + first_spans_[place.z],
                                              spans_.data() + first_spans_[place.z + 1]);
  const auto span = std::ranges::upper_bound(plane, std::pair(place.y, place.x), {}, [](const auto& other) {
    return std::pair(other.start.y, other.start.x + other.length);
  });
  return span == plane.end() || span->start.y != place.y || span->start.x > place.x
             ? nullptr
             : &values_[first_values_[&*span - spans_.data()] + (place.x - span->start.x)];
}

// Linear between the nodes around the point. In a crevice that the coarse grid missed, it reaches farther.
PointValue CoarseFlow::at(const Vec3& point) const {
  constexpr int farthest = 16;
  const Vec3 cells = grid_.to_grid(point);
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

void CoarseFlow::pour_into(lbm::Solver& solver, const geometry::Voxels& voxels, const Scales& scales) const {
  constexpr lbm::NodeId chunk = 1 << 16;
  for (lbm::NodeId first = voxels.first_owned(); first < voxels.end_owned(); first += chunk) {
    std::vector<lbm::NodeFlow> flows(std::min(chunk, voxels.end_owned() - first));
#pragma omp parallel for
    for (std::size_t k = 0; k < flows.size(); ++k) {
      const auto [velocity, pressure] = at(voxels.position(first + static_cast<lbm::NodeId>(k)));
      flows[k] = {3 * pressure / scales.pressure(), voxels.grid().along_grid(velocity) / scales.velocity()};
    }
    solver.set_flow(first, flows);
  }
}

}  // namespace bruit::lattice
