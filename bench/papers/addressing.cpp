// A paper's comparison of linear and subscript addressing. Its text gives no sizes, so these range from
// a grid that fits in the cache to one far beyond it.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "geometry/box_region.hpp"
#include "lbm/solver.hpp"
#include "papers/channel.hpp"
#include "papers/measure.hpp"
#include "papers/papers.hpp"

namespace bruit::papers {
namespace {

constexpr double viscosity = 0.1;
constexpr Vec3 force = {1e-5, 0, 0};

// Prints the speeds of linear and subscript addressing and of the product, and gives the largest difference.
double measure_on(const compute::Device& device, const geometry::Voxels& voxels, const Steps& steps) {
  const lbm::Method method = {.lattice = lbm::Lattice::d2q9,
                              .equilibrium = lbm::Equilibrium::standard,
                              .memory = lbm::Memory::managed};
  lbm::Solver product(device, voxels, {}, method, {.viscosity = viscosity, .forced = true});
  product.set_force(force);
  product.advance(steps.total());
  const std::vector<lbm::NodeFlow> expected = product.flow(0, voxels.count());

  const auto print_speed = [&](auto& solver, const Steps& counts) {
    fmt::print("{}|",
               measure_speed(device, voxels.count(), counts, [&](int count) { solver.advance(count); }));
  };
  const auto measure = [&]<class Array>(Array) {
    Channel<Array> channel(device, voxels.grid().size, viscosity, force);
    print_speed(channel, steps);
    return largest_difference(channel.flow(), expected);
  };
  const double linear = measure(Linear());
  const double subscript = measure(Subscript());
  print_speed(tuned(product), {0, steps.timed});
  return std::max(linear, subscript);
}

}  // namespace

double run_addressing(const Options& options) {
  fmt::print("\nAddressing: D2Q9 Poiseuille flow, BGK, FP64, in MFLUPS{}\n\n",
             options.gpu ? ", on the GPU in unified memory" : "");
  fmt::print("|grid|serial linear|serial subscript|serial ours|{}difference|\n|-|-|-|-|{}-|\n",
             options.gpu ? "GPU linear|GPU subscript|GPU ours|" : "", options.gpu ? "-|-|-|" : "");
  double largest = 0;
  for (const int height : options.quick ? std::vector{21} : std::vector{64, 128, 256, 512, 1024}) {
    const geometry::Grid grid = {{}, 1, {2 * height, height, 1}, {0, 1, 2}, {true, false, false}};
    const geometry::Voxels voxels(geometry::BoxRegion({}), grid, lbm::links_of(lbm::Lattice::d2q9));
    fmt::print("|{}x{}|", grid.size.x, grid.size.y);
    const int serial_steps = lbm::hook_interval * std::clamp(1'000'000 / voxels.count(), 1, 100);
    double difference = measure_on(compute::Device::cpu(1), voxels, {2, serial_steps});
    if (options.gpu) {
      difference = std::max(difference, measure_on(*options.gpu, voxels, {40, 200}));
    }
    fmt::print("{:.0e}|\n", difference);
    std::fflush(stdout);
    largest = std::max(largest, difference);
  }
  return largest;
}

}  // namespace bruit::papers
