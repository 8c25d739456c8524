// Tables I and II and Figure 7 of Nita, Itu and Suciu: their basic and indirect versions against ours.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <memory>

#include "lbm/solver.hpp"
#include "papers/measure.hpp"
#include "papers/papers.hpp"
#include "papers/plain_kernel.hpp"
#include "papers/two_copies.hpp"

namespace bruit::papers {
namespace {

using compute::Device;
using Version = TwoCopies::Version;

struct Experiment {
  Flow flow;
  Int3 size;
  bool is_largest;  // of its flow
};

constexpr Experiment experiments[] = {
    {Flow::poiseuille, {100, 100, 400}, true}, {Flow::poiseuille, {50, 50, 200}, false},
    {Flow::poiseuille, {25, 25, 100}, false},  {Flow::cavity, {100, 100, 100}, true},
    {Flow::cavity, {50, 50, 50}, false},       {Flow::cavity, {25, 25, 25}, false},
    {Flow::elbow, {200, 200, 50}, true},       {Flow::elbow, {100, 100, 50}, false},
    {Flow::coarctation, {156, 92, 428}, true}};

struct Row {
  std::string version;
  std::string serial = {};
  std::string parallel = {};
  std::array<std::string, block_sizes.size()> blocks = {};
  std::string tuned = {};
  std::optional<double> difference = {};

  void compare(std::span<const lbm::NodeFlow> flows, std::span<const lbm::NodeFlow> product) {
    difference = std::max(difference.value_or(0), largest_difference(flows, product));
  }
};

struct Rows {
  Row basic = {"basic"};
  Row indirect = {"indirect"};
  Row plain = {"ours, plain"};
  Row product = {"ours"};

  Row& of(Version version) { return version == Version::basic ? basic : indirect; }
};

std::unique_ptr<lbm::Solver> start_product(const Device& device, const Problem& problem) {
  const lbm::Method method = {.lattice = lbm::Lattice::d3q15, .equilibrium = lbm::Equilibrium::standard};
  const std::vector<lbm::OpeningNodes> openings = {{problem.moving, {}, {}}};
  auto solver = std::make_unique<lbm::Solver>(device, problem.voxels, openings, method,
                                              lbm::Physics{.viscosity = Problem::viscosity});
  solver->set_drives(std::vector{lbm::Drive::ramp(1, 1)});
  return solver;
}

std::string speed_of(lbm::Solver& solver, const Steps& steps) {
  return measure_speed(solver.device(), solver.nodes(), steps, [&](int count) { solver.advance(count); });
}

void measure_on_cpu(const Problem& problem, bool quick, Rows& rows) {
  const Device one = Device::cpu(1);
  const Device all = Device::cpu();
  // The threads run first and so touch the pages. A quick run is longer, to carry the flow to the walls.
  const Steps parallel = {2, quick ? 60 : 8};
  const Steps serial = {0, 2};

  rows.product.serial = speed_of(tuned(*start_product(one, problem)), {0, 8});
  const std::unique_ptr<lbm::Solver> product = start_product(all, problem);
  product->advance(parallel.total() + serial.total());
  const std::vector<lbm::NodeFlow> expected = product->flow(0, product->nodes());
  rows.product.parallel = speed_of(tuned(*product), {0, 32});

  for (const Version version : {Version::basic, Version::indirect}) {
    TwoCopies solver(all, problem, version);
    const auto speed = [&](const Device& device, const Steps& steps) {
      return measure_speed(device, product->nodes(), steps,
                           [&](int count) { solver.advance({device}, count); });
    };
    rows.of(version).parallel = speed(all, parallel);
    rows.of(version).serial = speed(one, serial);
    rows.of(version).compare(solver.flow(), expected);
  }
}

void measure_on_gpu(const Device& gpu, const Problem& problem, Rows& rows) {
  // Each solver goes through all the block sizes in turn, so one comparison checks them all.
  constexpr Steps steps = {4, 160};
  constexpr int total = steps.total() * static_cast<int>(block_sizes.size());
  const lbm::NodeId nodes = problem.voxels.count();
  const auto try_blocks = [&](Row& row, const std::function<void(const Launch&, int)>& advance) {
    for (std::size_t k = 0; k < block_sizes.size(); ++k) {
      row.blocks[k] = measure_speed(gpu, nodes, steps, [&](int count) {
        advance({gpu, block_sizes[k]}, count);
      });
    }
  };

  const std::unique_ptr<lbm::Solver> product = start_product(gpu, problem);
  rows.product.tuned = speed_of(*product, {total - 2 * steps.timed, 2 * steps.timed});
  const std::vector<lbm::NodeFlow> expected = product->flow(0, nodes);

  for (const Version version : {Version::basic, Version::indirect}) {
    TwoCopies solver(gpu, problem, version);
    try_blocks(rows.of(version), [&](const Launch& launch, int count) { solver.advance(launch, count); });
    rows.of(version).compare(solver.flow(), expected);
  }
  if constexpr (compute::built_with_cuda) {
    // The solver does not count these steps, but after an even number it reads the flow in the same way.
    const std::unique_ptr<lbm::Solver> solver = start_product(gpu, problem);
    try_blocks(rows.plain,
               [&](const Launch& launch, int count) { advance_plainly(launch, solver->state(), count); });
    rows.plain.compare(solver->flow(0, nodes), expected);
  }
}

void print_row(const std::string& label, const Row& row, bool has_gpu) {
  fmt::print("|{}|{}|{}|{}|{}{}|\n", label, row.version, row.serial, row.parallel,
             has_gpu ? fmt::format("{}|{}|", fmt::join(row.blocks, "|"), row.tuned) : "",
             row.difference ? fmt::format("{:.0e}", *row.difference) : "");
}

}  // namespace

double run_indirect(const Options& options) {
  const bool has_gpu = options.gpu.has_value();
  fmt::print("\nBasic and indirect: D3Q15, BGK, FP64, in MFLUPS{}\n\n",
             has_gpu ? ", on the GPU by threads a block" : "");
  fmt::print("|grid|version|1 thread|all threads|{}difference|\n|-|-|-|-|{}-|\n",
             has_gpu ? fmt::format("{}|tuned|", fmt::join(block_sizes, "|")) : "",
             has_gpu ? "-|-|-|-|-|-|" : "");
  double largest = 0;
  for (const Experiment& experiment : experiments) {
    if (options.quick && !experiment.is_largest) {
      continue;
    }
    const Problem problem = make_problem(experiment.flow, experiment.size, options.quick ? 4 : 1);
    Rows rows;
    measure_on_cpu(problem, options.quick, rows);
    if (has_gpu) {
      measure_on_gpu(*options.gpu, problem, rows);
    }
    const Int3 size = problem.voxels.grid().size;
    print_row(fmt::format("{} {}x{}x{}", problem.name, size.x, size.y, size.z), rows.basic, has_gpu);
    print_row(fmt::format("{} fluid nodes", problem.voxels.count()), rows.indirect, has_gpu);
    if (has_gpu) {
      print_row("", rows.plain, has_gpu);
    }
    print_row("", rows.product, has_gpu);
    std::fflush(stdout);
    for (const Row* row : {&rows.basic, &rows.indirect, &rows.plain}) {
      largest = std::max(largest, row->difference.value_or(0));
    }
  }
  return largest;
}

}  // namespace bruit::papers
