// The work on a device that is not part of an iteration.
#pragma once

#include "compute/launch.hpp"
#include "gas/sweep/view.hpp"

namespace bruit::gas {

// Nodes of one row. Rows are never cut between parts, so sums over these do not depend on the parts.
struct NodeRun {
  // Short enough to keep a GPU busy, and long enough that the host has little to add up.
  static int longest(int nodes) { return nodes > 1 << 20 ? 512 : 64; }

  std::int32_t first = 0;
  std::int32_t count = 0;
};

struct RunResidual {
  double squares = 0;
  double fastest = 0;        // the square of a Mach number
  std::int32_t broken = -1;  // a node of the run that is empty, or holds no number
};

template <class Real>
struct SumResiduals {
  static constexpr double vacuum = 1e-10;

  const NodeRun* runs;
  int run_count;
  Field<Real> state;
  Field<Real> changes;
  double gamma;
  RunResidual* residuals;  // [case][run]

  BRUIT_INLINE void operator()(std::int64_t job) const {
    const NodeRun run = runs[job % run_count];
    const int which = static_cast<int>(job / run_count);
    RunResidual sum;
    for (int k = 0; k < run.count; ++k) {
      const auto change = changes.of_case(which)[run.first + k].template as<double>();
      const Primitive<double> flow =
          primitive(state.of_case(which)[run.first + k].template as<double>(), gamma);
      sum.squares +=
          change.mass * change.mass + dot(change.momentum, change.momentum) + change.energy * change.energy;
      sum.fastest =
          larger(flow.density * dot(flow.velocity, flow.velocity) * quick_inverse(gamma * flow.pressure),
                 sum.fastest);
      sum.broken =
          flow.density > vacuum && flow.pressure > vacuum && flow.pressure < 1 / vacuum ? sum.broken : k;
    }
    residuals[job] = sum;
  }
};

// The derivative of a dual time step is (3 U - 4 U1 + U2) / 2 dt, or (U - U1) / dt in the first. The state
// then starts from the line through the last two.
template <class Real>
struct BeginStep {
  Real* state;
  Real* earlier;
  Real* past;
  Real inverse_step;
  bool is_first;

  BRUIT_INLINE void operator()(std::int64_t k) const {
    const Real now = state[k];
    const Real rise = is_first ? 0 : now - earlier[k];
    past[k] = (is_first ? now : Real(1.5) * now + rise / 2) * inverse_step;
    earlier[k] = now;
    state[k] = now + rise;
  }
};

}  // namespace bruit::gas
