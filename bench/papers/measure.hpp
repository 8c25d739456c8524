// How fast a solver runs, and how far its flow is from the product's.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "compute/device.hpp"
#include "lbm/solver.hpp"

namespace bruit::papers {

inline constexpr double tolerance = 1e-9;

struct Steps {
  int warm_up = 0;
  int timed = 0;

  constexpr int total() const { return warm_up + timed; }
};

// Millions of fluid-node updates a second, as a cell of a table. `advance` queues that many steps.
std::string measure_speed(const compute::Device& device, double nodes, const Steps& steps,
                          const std::function<void(int)>& advance);

// In density or velocity, in lattice units. Infinite if the sizes differ, a number is not finite, or
// `product` is at rest, and never NaN, so that std::max keeps it.
double largest_difference(std::span<const lbm::NodeFlow> flows, std::span<const lbm::NodeFlow> product);

// Steps it until its schedule is chosen.
inline lbm::Solver& tuned(lbm::Solver& solver) {
  while (solver.is_tuning()) {
    solver.advance(16);
  }
  return solver;
}

}  // namespace bruit::papers
