// The compressible solver on the grids of its paper, and the time to an airfoil's forces.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "models/aero/polar.hpp"
#include "run/loop.hpp"
#include "verify/bench/benchmarks.hpp"
#include "verify/examples.hpp"

namespace bruit::verify {
namespace {

using Words = std::vector<std::string>;
using Cells = std::array<int, 2>;

aero::Plan plan_of(const std::string& example, const Cells& cells, Words words, const Words& overrides,
                   const Context& context) {
  words.insert(words.end(),
               {fmt::format("grid.cells=[{}, {}]", cells[0], cells[1]), "output={fields='none'}"});
  words.insert(words.end(), overrides.begin(), overrides.end());
  return aero::make_plan(std::get<aero::Case>(verify::example(example, words)), context);
}

// `seconds` are those of this many iterations.
void add_row(Timings& table, const std::string& name, const aero::Solver& solver, const std::string& setting,
             double seconds, double iterations, const Context& context) {
  const Cells& cells = solver.plan().resolved.geometry.cells;
  const std::string size = fmt::format("{} x {}", cells[0] + 1, cells[1] + 1);
  const std::string device = device_text(context.device.name(), context.team.parts());
  const double speed = iterations * static_cast<double>(solver.plan().nodes) / seconds;
  const std::size_t halo_bytes = name == "airfoil" ? 0 : context.team.largest(solver.solver().halo_bytes());
  table.add({{"name", name},
             {"size", size},
             {"setting", setting},
             {"device", device},
             {"time_s", seconds},
             {"point_iterations_s", speed},
             {"halo_bytes", halo_bytes}},
            fmt::format("{:<12}  {:<11}  {:<15}  {:>9.3g}  {:>12.1f}  {}", name, size, setting, seconds,
                        speed / 1e6, device));
}

// As a run takes them: with a look at the residual and the forces after every hundred, where a batch is that
// long.
void time_iterations(Timings& table, const std::string& name, const aero::Plan& plan,
                     const Context& context) {
  aero::Solver simulation(plan, context);
  const std::int64_t batch = context.device.is_gpu() || plan.nodes < 200'000 ? 100 : 10;
  simulation.advance(batch);
  std::vector<double> seconds;
  for (int repeat = 0; repeat < (batch == 100 ? 5 : 3); ++repeat) {
    const compute::Stopwatch watch;
    simulation.advance(batch);
    seconds.push_back(context.team.largest(watch.seconds()) / static_cast<double>(batch));
  }
  if (simulation.has_ended()) {
    throw std::runtime_error(fmt::format("the flow of benchmark {} failed", name));
  }
  std::ranges::sort(seconds);
  add_row(table, name, simulation, std::string(bruit::name(plan.resolved.solver.precision)),
          seconds[seconds.size() / 2], 1, context);
}

void time_airfoil(Timings& table, const Words& overrides, const Context& context) {
  const aero::Plan plan = plan_of("naca0012", {128, 128}, {}, overrides, context);
  aero::Solver simulation(plan, context);
  std::vector<double> times = {0};
  for (const compute::Stopwatch watch; !simulation.has_ended(); times.push_back(watch.seconds())) {
    simulation.advance(never);
  }
  const aero::Solver::OperatingPoint& point = simulation.points()[0];
  if (point.end != Status::converged) {
    throw std::runtime_error("the flow of benchmark airfoil did not converge");
  }
  std::size_t settled = times.size() - 1;
  while (settled > 0 && std::abs(point.history.records()[settled - 1].lift / point.now.lift - 1) < 1e-3) {
    --settled;
  }
  add_row(table, "airfoil", simulation, "CL within 0.1%", times[settled],
          settled + 1 < times.size() ? point.history.steps()[settled] : point.now.cycles, context);
  add_row(table, "airfoil", simulation, "converged", times.back(), point.now.cycles, context);
  for (const int count : context.device.is_gpu() ? std::vector{1, 32} : std::vector<int>()) {
    std::vector<aero::FlightCondition> conditions;
    conditions.reserve(count);
    for (int k = 0; k < count; ++k) {
      conditions.push_back({plan.condition().mach, plan.condition().alpha * (count == 1 ? 1 : k / 10.0)});
    }
    const compute::Stopwatch watch;
    double cycles = 0;
    int converged = 0;
    aero::Polar polar(plan, conditions, context);
    solve(polar, context.team);
    for (const aero::PolarPoint& ended : polar.points()) {
      cycles += ended.cycles;
      converged += ended.status == Status::converged ? 1 : 0;
    }
    add_row(table, "airfoil", simulation, fmt::format("polar, {} of {}", converged, count), watch.seconds(),
            cycles, context);
  }
}

}  // namespace

void time_gas(Timings& table, const std::string& name, const BenchOptions& options, const Context& context) {
  table.heading = fmt::format(
      "Compressible flow; seconds are for one iteration, or for the whole of an airfoil\n{:<12}  {:<11}  "
      "{:<15}  {:>9}  {:>12}  device",
      "name", "nodes", "setting", "seconds", "M points/s");
  if (name == "airfoil") {
    return time_airfoil(table, options.overrides, context);
  }
  const bool is_nozzle = name == "nozzle";
  std::vector<Cells> sizes = is_nozzle ? std::vector<Cells>{{96, 16}, {384, 64}, {1536, 256}, {6144, 1024}}
                                       : std::vector<Cells>{{1024, 768}, {2048, 1536}};
  if (options.nodes > 0) {
    const double scale = std::sqrt(options.nodes / (sizes[0][0] * sizes[0][1]));
    sizes = {{2 * static_cast<int>(scale * sizes[0][0] / 2), static_cast<int>(scale * sizes[0][1])}};
  }

  for (const Cells& cells : sizes) {
    for (const std::string precision : {"f64", "f32"}) {
      const Words words = {"solver.multigrid=1", "solver.precision=" + precision, "time={steps=1000000}"};
      time_iterations(
          table, name,
          plan_of(is_nozzle ? "nozzle" : "cylinder_shedding", cells, words, options.overrides, context),
          context);
    }
  }
}

}  // namespace bruit::verify
