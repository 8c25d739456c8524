#include "models/box/stir.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace bruit::box {
namespace {

// No body sheds below this.
constexpr double least_reynolds = 30;

// Across the flow, at most: a cylinder's diameter and a plate's breadth.
double width_of(const Vec3& size, int dimensions) {
  std::array sides = {size.x, size.y, size.z};
  std::ranges::sort(sides);
  return dimensions == 2 ? std::max(size.x, size.y) : sides[1];
}

}  // namespace

std::int64_t stirring_step(const Plan& plan, std::int64_t interval) {
  const double time = plan.start_time + (plan.developed - 2 * plan.start_time) / 6;
  return (std::llround(std::min(time / plan.timing.step, 1e15)) / interval + 1) * interval;
}

std::vector<lbm::Nudge> wake_vortices(const Plan& plan, const lbm::Survey& survey) {
  const geometry::Grid& grid = plan.voxels.grid();
  const int dimensions = plan.resolved.dimensions;
  const Vec3 mean = grid.along_space(survey.mean_velocity);
  const Vec3 downstream = norm(mean) > survey.rms_speed / 10 ? unit(mean) : plan.reference.drag;
  std::map<lbm::NodeId, Vec3> sums;
  for (const Bounds& obstacle : plan.obstacles) {
    const Vec3 size = obstacle.size();
    const double radius = width_of(size, dimensions) / 2;
    if (2 * radius * survey.rms_speed * plan.scales.velocity() <
        least_reynolds * plan.resolved.fluid.kinematic_viscosity()) {
      continue;
    }
    const Vec3 axis = dimensions == 2 ? Vec3{0, 0, 1} : unit(size);
    const double length =
        dot(size, Vec3{std::abs(downstream.x), std::abs(downstream.y), std::abs(downstream.z)});
    const Vec3 centre = (obstacle.low + obstacle.high) / 2 + downstream * (length / 2 + radius);
    const Vec3 reach = {radius, radius, radius};
    plan.voxels.for_each_within({centre - reach, centre + reach}, [&](lbm::NodeId node, const Int3& place) {
      Vec3 offset = (grid.position(place) - centre) / radius;
      offset.z = dimensions == 2 ? 0 : offset.z;
      // It has no divergence, and its peak is 0.29 of the flow's speed.
      if (const double nearness = 1 - dot(offset, offset); nearness > 0 && plan.voxels.owns(node)) {
        sums[node] += grid.along_grid(cross(axis, offset)) * (survey.rms_speed * nearness * nearness);
      }
    });
  }
  std::vector<lbm::Nudge> nudges;
  nudges.reserve(sums.size());
  for (const auto& [node, momentum] : sums) {
    nudges.push_back({node, momentum});
  }
  return nudges;
}

}  // namespace bruit::box
