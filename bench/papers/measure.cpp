#include "papers/measure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "compute/stopwatch.hpp"

namespace bruit::papers {

std::string measure_speed(const compute::Device& device, double nodes, const Steps& steps,
                          const std::function<void(int)>& advance) {
  advance(steps.warm_up);
  device.wait();
  const compute::Stopwatch watch;
  advance(steps.timed);
  device.wait();
  const double mflups = nodes * steps.timed / watch.seconds() / 1e6;
  return fmt::format("{:.{}f}", mflups, mflups < 100 ? 1 : 0);
}

double largest_difference(std::span<const lbm::NodeFlow> flows, std::span<const lbm::NodeFlow> product) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (flows.size() != product.size()) {
    return infinity;
  }
  double largest = 0;
  bool moves = false;
  for (std::size_t node = 0; node < product.size(); ++node) {
    const double density = std::abs(flows[node].density - product[node].density);
    const double velocity = norm(flows[node].velocity - product[node].velocity);
    if (!std::isfinite(density + velocity)) {
      return infinity;
    }
    largest = std::max({largest, density, velocity});
    moves = moves || norm(product[node].velocity) > 1000 * tolerance;
  }
  return moves ? largest : infinity;
}

}  // namespace bruit::papers
