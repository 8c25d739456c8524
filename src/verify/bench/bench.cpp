#include "verify/bench/bench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <stdexcept>

#include "compute/bandwidth.hpp"
#include "lattice/load_shape.hpp"
#include "run/loop.hpp"
#include "verify/bench/benchmarks.hpp"
#include "verify/examples.hpp"

namespace bruit::verify {
namespace {

template <class Case>
Case quiet_example(const std::string& name, std::vector<std::string> overrides) {
  overrides.emplace_back("output.fields=none");
  return std::get<Case>(example(name, overrides));
}

vessel::Case vessel_case(const BenchOptions& options, const compute::Device& device) {
  auto setup = quiet_example<vessel::Case>("coarctation", options.overrides);
  const double nodes = options.nodes > 0 ? options.nodes : device.is_gpu() ? 12e6 : 3e6;
  setup.spacing = std::cbrt(lattice::load_shape(setup.geometry).shape->volume() / nodes);
  return setup;
}

box::Case box_case(const BenchOptions& options, const compute::Device& device) {
  auto setup = quiet_example<box::Case>("cavity_3d", options.overrides);
  setup.spacing = 1 / (options.nodes > 0 ? std::round(std::cbrt(options.nodes))
                       : device.is_gpu() ? 256
                                         : 144);
  // Stable with BGK at any size.
  setup.fluid.viscosity = *setup.spacing / 4;
  return setup;
}

void measure(Timings& table, const std::string& name, const AnyCase& setup, double bandwidth,
             const Context& context) {
  const compute::Device& device = context.device;
  const std::shared_ptr<lattice::Model> model = started_and_tuned(make_model(setup, context));
  const lbm::Solver& solver = model->on_grid().solver;
  const auto nodes = static_cast<double>(solver.all_nodes());
  // On a GPU each timing holds one survey of the lattice, as every 256 steps of a run do.
  const int steps = device.is_gpu() ? 256 : 44;

  std::array<double, 5> speeds = {};
  for (double& speed : speeds) {
    const compute::Stopwatch watch;
    take_steps(*model, steps);
    speed = nodes * steps / context.team.largest(watch.seconds()) / 1e6;
  }
  if (model->has_failed()) {
    throw std::runtime_error(fmt::format("the flow of benchmark {} failed", name));
  }
  std::ranges::sort(speeds);
  const lbm::Method& method = model->plan().method;
  const double mflups = speeds[2];
  const double spread = (speeds.back() - speeds.front()) / mflups;
  const double bytes_per_node = static_cast<double>(solver.device_bytes()) / nodes;
  // Counting one read and one write of each population.
  const double share =
      mflups * 1e6 * 2 * lbm::link_count(method.lattice) * bytes_of(method.precision) / bandwidth;
  table.add({{"name", name},
             {"lattice", bruit::name(method.lattice)},
             {"collision", bruit::name(method.collision)},
             {"turbulence", bruit::name(method.turbulence)},
             {"walls", bruit::name(method.walls)},
             {"precision", bruit::name(method.precision)},
             {"schedule", bruit::name(solver.schedule())},
             {"nodes", solver.all_nodes()},
             {"mflups", mflups},
             {"spread", spread},
             {"bytes_per_node", bytes_per_node},
             {"halo_bytes", context.team.largest(solver.halo_bytes())},
             {"bandwidth_share", share}},
            fmt::format("{:<8}  {:<38}  {:<9}  {:>9.0f}  {:>7.0f}  {:>5.1f}%  {:>10.1f}  {:>8.0f}%", name,
                        lattice::method_text(method), bruit::name(solver.schedule()), nodes, mflups,
                        100 * spread, bytes_per_node, 100 * share));
  context.say(fmt::format("measured {}, {}\n", name, lattice::method_text(method)));
}

struct Report {
  std::string device;
  int parts = 1;
  double bandwidth = 0;  // of one part's device
  Timings lattice = {fmt::format("{:<8}  {:<38}  {:<9}  {:>9}  {:>7}  {:>6}  {:>10}  {:>9}", "name", "method",
                                 "schedule", "nodes", "MFLUPS", "spread", "bytes/node", "bandwidth")};
  Timings answers = {fmt::format("{:<8}  {:>5}  {:>6}  {:>9}  {:>9}  {:>8}  {:>7}", "name", "grids", "levels",
                                 "nodes", "error bar", "time, s", "MFLUPS")};
  Timings gas = {};
};

// The last is the default.
constexpr std::pair<std::optional<lbm::Collision>, std::optional<lbm::Turbulence>> methods[] = {
    {lbm::Collision::bgk, lbm::Turbulence::none},
    {lbm::Collision::regularised, lbm::Turbulence::smagorinsky},
    {}};

Report measure_all(const std::vector<std::string>& names, const BenchOptions& options,
                   const Context& context) {
  Report report = {context.device.name(), context.team.parts(),
                   context.team.leads() ? compute::measure_bandwidth(context.device) : 0};
  for (const std::string& name : names) {
    if (name == "stenosis" || name == "tree") {
      time_answer(report.answers, name, options, context);
      continue;
    }
    if (name != "vessel" && name != "box") {
      time_gas(report.gas, name, options, context);
      continue;
    }
    AnyCase setup =
        name == "vessel" ? AnyCase(vessel_case(options, context.device)) : box_case(options, context.device);
    lattice::Case::Solver& solver =
        name == "vessel" ? std::get<vessel::Case>(setup).solver : std::get<box::Case>(setup).solver;
    for (const auto& [collision, turbulence] : methods) {
      for (const Precision precision : {Precision::f64, Precision::f32}) {
        solver.precision = precision;
        solver.collision = collision;
        solver.turbulence = turbulence;
        measure(report.lattice, name, setup, report.bandwidth, context);
      }
    }
  }
  return report;
}

void check_overrides(const std::vector<std::string>& overrides) {
  for (const std::string& setting : overrides) {
    for (const char* key : {"grid.spacing", "solver.precision", "solver.collision", "solver.turbulence"}) {
      if (setting.starts_with(key)) {
        throw InputError(
            fmt::format("--set {}: this benchmark chooses {} itself; --nodes gives the size", setting, key));
      }
    }
  }
}

}  // namespace

std::string bench(const BenchOptions& options, const Devices& devices) {
  std::vector<std::string> all = {"vessel",       "box",     "stenosis", "tree",    "nozzle",
                                  "gas-cylinder", "airfoil", "channel",  "resident"};
  // The last two choose their own parts.
  all.resize(all.size() - (devices.is_one_process() ? 0 : 2));
  for (const std::string& name : options.names) {
    if (std::ranges::count(all, name) == 0) {
      throw InputError(
          fmt::format("there is no benchmark \"{}\"; choose from {}", name, fmt::join(all, ", ")));
    }
  }
  std::vector<std::string> names = options.names.empty() ? all : options.names;
  if (std::ranges::count(names, "vessel") + std::ranges::count(names, "box") > 0) {
    check_overrides(options.overrides);
  }
  const bool has_channel = std::erase(names, "channel") > 0;
  const bool has_resident = std::erase(names, "resident") > 0;
  std::optional<Report> report;
  devices.run([&](const Context& context) {
    const Report mine = measure_all(names, options, context);
    if (context.team.leads()) {
      report = mine;
    }
  });
  if (!report) {
    return "";
  }
  const Timings channels = has_channel ? time_channels(options, devices) : Timings();
  Timings residents;
  if (has_resident) {
    devices.with_parts(1).run(
        [&](const Context& context) { residents = time_residents(options, context.device); });
  }
  if (options.json) {
    return json_text({{"device", report->device},
                      {"parts", report->parts},
                      {"bandwidth_bytes_s", report->bandwidth},
                      {"results", report->lattice.rows},
                      {"answers", report->answers.rows},
                      {"channel", channels.rows},
                      {"resident", residents.rows},
                      {"compressible", report->gas.rows}});
  }
  return fmt::format("{}; memory moves {:.4g} GB/s\n", device_text(report->device, report->parts),
                     report->bandwidth / 1e9) +
         report->lattice.text() + report->answers.text() + report->gas.text() + channels.text() +
         residents.text();
}

}  // namespace bruit::verify
