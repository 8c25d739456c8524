// The direction is trilinear between nodes, and is followed by Adams and Bashforth's rule of second order.
// That looks at one place for each step, so a line can pass from one part to the next between any two steps.
#include "lbm/measure/streamlines.hpp"

#include <algorithm>

namespace bruit::lbm {
namespace {

constexpr double stride = 0.5;
constexpr int steps_per_point = 4;

struct Walker {
  int line = 0;
  int step = 0;
  Vec3 position;
  Vec3 heading;  // along the grid's axes
  double length = 0;
};

// Of a part's nodes and the layer after them.
class VelocityField {
 public:
  VelocityField(const Solver& solver, const std::vector<bool>& hidden)
      : voxels_(solver.voxels()), hidden_(hidden), first_(voxels_.first_owned()) {
    const geometry::Voxels& voxels = voxels_;
    constexpr NodeId chunk = 1 << 20;
    velocities_.reserve(voxels.count() - first_);
    for (NodeId node = first_; node < voxels.end_owned(); node += chunk) {
      for (const NodeFlow& flow : solver.flow(node, std::min(chunk, voxels.end_owned() - node))) {
        velocities_.push_back(flow.velocity.as<float>());
      }
    }
    const NodeId in_first_layer =
        solver.team().leads() ? 0 : voxels.first_in_layer(voxels.owned().first + 1) - first_;
    std::vector<Vec<float>> next(voxels.first_in_layer(voxels.owned().end + 1) - voxels.end_owned());
    solver.team().pass_back(std::vector(velocities_.begin(), velocities_.begin() + in_first_layer), next);
    velocities_.insert(velocities_.end(), next.begin(), next.end());
  }

  bool holds(const Vec3& place) const {
    return place.z >= voxels_.owned().first && place.z < voxels_.owned().end;
  }

  // Zero outside the fluid. Only corners on the nearest one's side of a wall count.
  Vec3 at(const Vec3& place) const {
    const Int3 base = Vec3{std::floor(place.x), std::floor(place.y), std::floor(place.z)}.as<int>();
    const Vec3 t = place - base.as<double>();
    std::array<NodeId, 8> nodes = {};
    std::array<double, 8> weights = {};
    const auto step_to = [](int corner) { return Int3{corner & 1, corner >> 1 & 1, corner >> 2}; };
    for (int corner = 0; corner < 8; ++corner) {
      const Int3 step = step_to(corner);
      nodes[corner] = voxels_.find(base + step);
      if (nodes[corner] != geometry::no_node && !hidden_[nodes[corner]]) {
        weights[corner] =
            (step.x == 1 ? t.x : 1 - t.x) * (step.y == 1 ? t.y : 1 - t.y) * (step.z == 1 ? t.z : 1 - t.z);
      }
    }
    const int nearest = static_cast<int>(std::ranges::max_element(weights) - weights.begin());
    if (weights[nearest] == 0) {
      return {};
    }
    for (const geometry::Cut& cut : voxels_.cuts_from(nodes[nearest])) {
      for (int corner = 0; corner < 8; ++corner) {
        weights[corner] *= step_to(corner) - step_to(nearest) == voxels_.links()[cut.link] ? 0 : 1;
      }
    }
    Vec3 velocity;
    double covered = 0;
    for (int corner = 0; corner < 8; ++corner) {
      if (weights[corner] > 0) {
        velocity += velocities_[nodes[corner] - first_].as<double>() * weights[corner];
        covered += weights[corner];
      }
    }
    return covered < 0.5 ? Vec3{} : velocity;
  }

 private:
  const geometry::Voxels& voxels_;
  const std::vector<bool>& hidden_;
  NodeId first_;
  std::vector<Vec<float>> velocities_;
};

// Until the line leaves the part. Says whether it has come into the part, and goes on beyond it.
bool walk(Walker& walker, const std::vector<VelocityField>& fields, const geometry::Nest& nest,
          double longest, std::vector<StreamPoint>& points) {
  for (const int first = walker.step;; ++walker.step) {
    const int level = nest.level_at(walker.position);
    const geometry::Grid& grid = nest.grid(level);
    const Vec3 place = grid.to_grid(walker.position);
    if (!fields[level].holds(place)) {
      return walker.step > first;
    }
    const Vec3 velocity = fields[level].at(place);
    if (!(norm(velocity) > 0) || dot(velocity, walker.heading) < 0 || walker.length > longest) {
      return false;
    }
    if (walker.step % steps_per_point == 0) {
      points.push_back({walker.line, walker.step, walker.position, norm(velocity)});
    }
    const Vec3 heading = unit(velocity);
    walker.position += grid.along_space(walker.step == 0 ? heading : heading * 1.5 - walker.heading * 0.5) *
                       (stride * grid.spacing);
    walker.length += stride * grid.spacing;
    walker.heading = heading;
  }
}

}  // namespace

std::vector<StreamPoint> trace_streamlines(const Solver& solver, const geometry::Nest& nest,
                                           const std::vector<std::vector<bool>>& hidden,
                                           const std::vector<Vec3>& seeds, double longest) {
  std::vector<VelocityField> fields;
  fields.reserve(solver.levels());
  for (int level = 0; level < solver.levels(); ++level) {
    fields.emplace_back(solver.level(level), hidden[level]);
  }
  std::vector<Walker> walkers;
  walkers.reserve(seeds.size());
  for (const Vec3& seed : seeds) {
    walkers.push_back({static_cast<int>(walkers.size()), 0, seed, {}});
  }
  std::vector<StreamPoint> points;
  while (!walkers.empty()) {
    std::vector<Walker> leaving;
#pragma omp parallel for schedule(dynamic)
    for (Walker& walker : walkers) {
      std::vector<StreamPoint> passed;
      const bool goes_on = walk(walker, fields, nest, longest, passed);
#pragma omp critical(bruit_streamlines)
      {
        points.insert(points.end(), passed.begin(), passed.end());
        leaving.insert(leaving.end(), goes_on ? 1 : 0, walker);
      }
    }
    walkers = solver.team().joined(leaving);
  }
  points = solver.team().joined(points);
  std::ranges::sort(points, {}, [](const StreamPoint& point) { return std::pair(point.line, point.step); });
  return points;
}

}  // namespace bruit::lbm
