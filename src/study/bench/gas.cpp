#include "study/bench/gas.hpp"

#include <fmt/format.h>

#include "compute/stopwatch.hpp"
#include "study/examples.hpp"
#include "study/gas/polar.hpp"

namespace bruit::study {
namespace {

using Words = std::vector<std::string>;
using Cells = std::array<int, 2>;

GasPlan plan_of(const std::string& example, const Cells& cells, Words words, const Words& overrides,
                const Worker& worker) {
  words.insert(words.end(),
               {fmt::format("grid.cells=[{}, {}]", cells[0], cells[1]), "output={fields='none'}"});
  words.insert(words.end(), overrides.begin(), overrides.end());
  return plan_gas(gas_example(example, words), worker);
}

GasRow row_of(const std::string& name, const GasPlan& plan, const std::string& setting,
              const Worker& worker) {
  const Cells& cells = plan.resolved.geometry.cells;
  return {name, fmt::format("{} x {}", cells[0] + 1, cells[1] + 1), setting,
          device_text(worker.device.name(), worker.team.parts())};
}

// As a run takes them: with a look at the residual and the forces after every hundred, where a batch is that
// long.
GasRow time_iterations(const std::string& name, const GasPlan& plan, const Worker& worker) {
  GasSimulation simulation(plan, worker);
  const std::int64_t batch = worker.device.is_gpu() || plan.nodes < 200'000 ? 100 : 10;
  simulation.advance(batch);
  std::vector<double> seconds;
  for (int repeat = 0; repeat < (batch == 100 ? 5 : 3); ++repeat) {
    const compute::Stopwatch watch;
    simulation.advance(simulation.steps() + batch);
    seconds.push_back(worker.team.largest(watch.seconds()) / static_cast<double>(batch));
  }
  if (simulation.is_over()) {
    throw std::runtime_error(fmt::format("the flow of benchmark {} failed", name));
  }
  std::ranges::sort(seconds);
  GasRow row = row_of(name, plan, std::string(lbm::name(plan.resolved.solver.precision)), worker);
  row.seconds = seconds[seconds.size() / 2];
  row.speed = static_cast<double>(plan.nodes) / row.seconds;
  row.halo_bytes = worker.team.largest(static_cast<std::int64_t>(simulation.solver().halo_bytes()));
  return row;
}

std::vector<GasRow> time_airfoil(const Words& overrides, const Worker& worker) {
  const GasPlan plan = plan_of("naca0012", {128, 128}, {}, overrides, worker);
  const auto timed = [&](const std::string& setting, double seconds, double cycles) {
    GasRow row = row_of("airfoil", plan, setting, worker);
    row.seconds = seconds;
    row.speed = cycles * static_cast<double>(plan.nodes) / seconds;
    return row;
  };
  GasSimulation simulation(plan, worker);
  std::vector<double> times = {0};
  for (const compute::Stopwatch watch; !simulation.is_over(); times.push_back(watch.seconds())) {
    simulation.advance();
  }
  const GasSimulation::Course& course = simulation.courses()[0];
  if (course.end != Status::converged) {
    throw std::runtime_error("the flow of benchmark airfoil did not converge");
  }
  std::size_t settled = times.size() - 1;
  while (settled > 0 && std::abs(course.history.records()[settled - 1].lift / course.now.lift - 1) < 1e-3) {
    --settled;
  }
  std::vector<GasRow> rows = {
      timed("CL within 0.1%", times[settled],
            settled + 1 < times.size() ? course.history.steps()[settled] : course.now.cycles),
      timed("converged", times.back(), course.now.cycles)};
  for (const int count : worker.device.is_gpu() ? std::vector{1, 32} : std::vector<int>()) {
    std::vector<Attitude> attitudes;
    attitudes.reserve(count);
    for (int k = 0; k < count; ++k) {
      attitudes.push_back({plan.attitude().mach, plan.attitude().alpha * (count == 1 ? 1 : k / 10.0)});
    }
    const compute::Stopwatch watch;
    double cycles = 0;
    int converged = 0;
    for (const PolarPoint& point : solve_polar(plan, attitudes, worker)) {
      cycles += static_cast<double>(point.summary.cycles);
      converged += point.summary.status == Status::converged ? 1 : 0;
    }
    rows.push_back(timed(fmt::format("polar, {} of {}", converged, count), watch.seconds(), cycles));
  }
  return rows;
}

}  // namespace

std::vector<GasRow> time_gas(const std::string& name, double nodes, const Words& overrides,
                             const Worker& worker) {
  if (name == "airfoil") {
    return time_airfoil(overrides, worker);
  }
  const bool is_nozzle = name == "nozzle";
  std::vector<Cells> sizes = is_nozzle ? std::vector<Cells>{{96, 16}, {384, 64}, {1536, 256}, {6144, 1024}}
                                       : std::vector<Cells>{{1024, 768}, {2048, 1536}};
  if (nodes > 0) {
    const double scale = std::sqrt(nodes / (sizes[0][0] * sizes[0][1]));
    sizes = {{2 * static_cast<int>(scale * sizes[0][0] / 2), static_cast<int>(scale * sizes[0][1])}};
  }
  std::vector<GasRow> rows;
  for (const Cells& cells : sizes) {
    for (const std::string precision : {"f64", "f32"}) {
      const Words words = {"solver.multigrid=1", "solver.precision=" + precision, "time={steps=1000000}"};
      rows.push_back(time_iterations(
          name, plan_of(is_nozzle ? "nozzle" : "cylinder_shedding", cells, words, overrides, worker),
          worker));
    }
  }
  return rows;
}

std::string gas_text(const std::vector<GasRow>& rows) {
  std::string text = fmt::format(
      "\nCompressible flow; seconds are for one iteration, or for the whole of an airfoil\n{:<12}  {:<11}  "
      "{:<15}  {:>9}  {:>12}  device\n",
      "name", "nodes", "setting", "seconds", "M points/s");
  for (const GasRow& row : rows) {
    text += fmt::format("{:<12}  {:<11}  {:<15}  {:>9.3g}  {:>12.1f}  {}\n", row.name, row.size, row.setting,
                        row.seconds, row.speed / 1e6, row.device);
  }
  return text;
}

}  // namespace bruit::study
