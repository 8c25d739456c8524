// A whole flow, copied to the host, from which a solver on another grid can start.
#pragma once

#include "lattice/flow/grid_flow.hpp"

namespace bruit::lattice {

// The flow at any point in space. Its pressure is the lattice's own, without a gauge.
using FlowField = std::function<PointValue(const Vec3&)>;

// Before the solver's first step.
void pour(const FlowField& field, lbm::Solver& solver, const Scales& scales);

// A FlowField.
class CoarseFlow {
 public:
  // Every part makes one, and each holds the nodes of all.
  explicit CoarseFlow(const GridFlow& flow);

  PointValue operator()(const Vec3& point) const { return levels_[nest_.level_at(point)].at(point); }

 private:
  // In SI, along the axes of space.
  struct Value {
    Vec<float> velocity;
    float pressure = 0;
  };

  struct Level {
    Level(const GridFlow& flow, int level);

    const Value* find(const Int3& place) const;
    PointValue at(const Vec3& point) const;

    geometry::Grid grid;
    std::vector<geometry::Span> spans;
    std::vector<std::size_t> first_values;  // for each span
    std::vector<std::size_t> first_spans;   // for each plane of constant z, and one more
    std::vector<Value> values;
  };

  geometry::Nest nest_;
  std::vector<Level> levels_;
};

}  // namespace bruit::lattice
