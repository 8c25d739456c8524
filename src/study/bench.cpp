#include "study/bench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compute/bandwidth.hpp"
#include "compute/stopwatch.hpp"
#include "core/error.hpp"
#include "lbm/stencil.hpp"
#include "study/bench/channel.hpp"
#include "study/bench/gas.hpp"
#include "study/bench/resident.hpp"
#include "study/examples.hpp"
#include "study/json.hpp"
#include "study/load_shape.hpp"
#include "study/simulation.hpp"

namespace bruit::study {
namespace {

struct Row {
  std::string name;
  lbm::Method method;
  double nodes = 0;
  double bytes_per_node = 0;
  std::int64_t halo_bytes = 0;      // the most that a part sends in a step
  std::vector<double> mflups = {};  // rising

  double median() const { return mflups[mflups.size() / 2]; }
  double spread() const { return (mflups.back() - mflups.front()) / median(); }
  // Of the bandwidth, counting one read and one write of each population.
  double share(double bandwidth) const {
    return median() * 1e6 * 2 * lbm::link_count(method.lattice) * lbm::bytes_of(method.precision) / bandwidth;
  }
};

Case quiet_example(const std::string& name, std::vector<std::string> overrides) {
  overrides.emplace_back("output.fields=none");
  return example_case(name, overrides);
}

Case vessel_case(const BenchOptions& options, const compute::Device& device) {
  Case setup = quiet_example("coarctation", options.overrides);
  const double nodes = options.nodes > 0 ? options.nodes : device.is_gpu() ? 12e6 : 3e6;
  setup.spacing = std::cbrt(load_shape(setup.geometry).shape->volume() / nodes);
  return setup;
}

Case box_case(const BenchOptions& options, const compute::Device& device) {
  Case setup = quiet_example("cavity_3d", options.overrides);
  setup.spacing = 1 / (options.nodes > 0 ? std::round(std::cbrt(options.nodes))
                       : device.is_gpu() ? 256
                                         : 144);
  // Stable with BGK at any size.
  setup.fluid.viscosity = *setup.spacing / 4;
  return setup;
}

Row measure(const std::string& name, const Case& setup, const Worker& worker) {
  const compute::Device& device = worker.device;
  const std::unique_ptr<Simulation> simulation = plan_simulation(setup, worker);
  simulation->start(device);
  Row row = {name, simulation->plan().method, static_cast<double>(simulation->solver().all_nodes())};
  // On a GPU each timing holds one survey of the lattice, as every 256 steps of a run do.
  const int steps = device.is_gpu() ? 256 : 44;
  finish_tuning(*simulation);
  for (int repeat = 0; repeat < 5; ++repeat) {
    const compute::Stopwatch watch;
    simulation->advance(steps);
    row.mflups.push_back(row.nodes * steps / worker.team.largest(watch.seconds()) / 1e6);
  }
  if (simulation->failed()) {
    throw std::runtime_error(fmt::format("the flow of benchmark {} failed", name));
  }
  row.method.schedule = simulation->solver().schedule();
  std::sort(row.mflups.begin(), row.mflups.end());
  row.bytes_per_node = static_cast<double>(simulation->solver().device_bytes()) / row.nodes;
  row.halo_bytes = worker.team.largest(static_cast<std::int64_t>(simulation->solver().halo_bytes()));
  return row;
}

struct Report {
  std::string device;
  int parts = 1;
  double bandwidth = 0;  // of one part's device
  std::vector<Row> rows = {};
  std::vector<ChannelRow> channels = {};
  std::vector<ResidentRow> residents = {};
  std::vector<GasRow> gas = {};
};

Report measure_all(const std::vector<std::string>& names, const BenchOptions& options, const Worker& worker,
                   std::FILE* log) {
  Report report = {worker.device.name(), worker.team.parts(),
                   worker.team.leads() ? compute::measure_bandwidth(worker.device) : 0};
  for (const std::string& name : names) {
    if (std::ranges::count(gas_benchmarks, name) > 0) {
      std::ranges::copy(time_gas(name, options.nodes, options.overrides, worker),
                        std::back_inserter(report.gas));
      continue;
    }
    Case setup = name == "vessel" ? vessel_case(options, worker.device) : box_case(options, worker.device);
    for (const bool turbulent : {false, true}) {
      for (const lbm::Precision precision : {lbm::Precision::f64, lbm::Precision::f32}) {
        setup.solver.precision = precision;
        setup.solver.collision = turbulent ? lbm::Collision::regularised : lbm::Collision::bgk;
        setup.solver.turbulence = turbulent ? lbm::Turbulence::smagorinsky : lbm::Turbulence::none;
        report.rows.push_back(measure(name, setup, worker));
        if (worker.team.leads()) {
          fmt::print(log, "measured {}, {}\n", name, method_text(report.rows.back().method));
        }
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

std::string as_json(const Report& report) {
  Json results = Json::array();
  for (const Row& row : report.rows) {
    results.push_back({{"name", row.name},
                       {"lattice", name(row.method.lattice)},
                       {"collision", name(row.method.collision)},
                       {"turbulence", name(row.method.turbulence)},
                       {"precision", name(row.method.precision)},
                       {"schedule", name(row.method.schedule)},
                       {"nodes", std::llround(row.nodes)},
                       {"mflups", row.median()},
                       {"spread", row.spread()},
                       {"bytes_per_node", row.bytes_per_node},
                       {"halo_bytes", row.halo_bytes},
                       {"bandwidth_share", row.share(report.bandwidth)}});
  }
  Json channels = Json::array();
  for (const ChannelRow& row : report.channels) {
    channels.push_back({{"lattice", row.lattice},
                        {"nodes", row.nodes},
                        {"device", row.device},
                        {"parts", row.parts},
                        {"steps", ChannelRow::steps},
                        {"timed_steps", row.timed_steps},
                        {"time_s", row.seconds}});
  }
  Json residents = Json::array();
  for (const ResidentRow& row : report.residents) {
    residents.push_back({{"experiment", row.experiment},
                         {"device", row.device},
                         {"size", row.lattice},
                         {"setting", row.setting},
                         {"mflups", row.mflups},
                         {"step_s", row.step_seconds}});
  }
  Json gas = Json::array();
  for (const GasRow& row : report.gas) {
    gas.push_back({{"name", row.name},
                   {"size", row.size},
                   {"setting", row.setting},
                   {"device", row.device},
                   {"time_s", row.seconds},
                   {"point_iterations_s", row.speed},
                   {"halo_bytes", row.halo_bytes}});
  }
  return json_text({{"device", report.device},
                    {"parts", report.parts},
                    {"bandwidth_bytes_s", report.bandwidth},
                    {"results", results},
                    {"channel", channels},
                    {"resident", residents},
                    {"compressible", gas}});
}

std::string as_text(const Report& report) {
  std::string text = fmt::format("{}; memory moves {:.4g} GB/s\n", device_text(report.device, report.parts),
                                 report.bandwidth / 1e9);
  if (!report.rows.empty()) {
    text += fmt::format("\n{:<8}  {:<38}  {:<9}  {:>9}  {:>7}  {:>6}  {:>10}  {:>9}\n", "name", "method",
                        "schedule", "nodes", "MFLUPS", "spread", "bytes/node", "bandwidth");
  }
  for (const Row& row : report.rows) {
    text += fmt::format("{:<8}  {:<38}  {:<9}  {:>9.0f}  {:>7.0f}  {:>5.1f}%  {:>10.1f}  {:>8.0f}%\n",
                        row.name, method_text(row.method), name(row.method.schedule), row.nodes, row.median(),
                        100 * row.spread(), row.bytes_per_node, 100 * row.share(report.bandwidth));
  }
  text += report.gas.empty() ? "" : gas_text(report.gas);
  text += report.channels.empty() ? "" : channel_text(report.channels);
  return text + (report.residents.empty() ? "" : resident_text(report.residents));
}

}  // namespace

std::string bench(const BenchOptions& options, const Crew& crew, std::FILE* log) {
  std::vector<std::string> all = {"vessel",  "box",     "nozzle",  "gas-cylinder",
                                  "airfoil", "channel", "resident"};
  // The last two choose their own parts.
  all.resize(all.size() - (crew.is_one_process() ? 0 : 2));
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
  crew.run([&](const Worker& worker) {
    const Report mine = measure_all(names, options, worker, log);
    if (worker.team.leads()) {
      report = mine;
    }
  });
  if (!report) {
    return "";
  }
  if (has_channel) {
    report->channels = time_channels(crew, options.nodes, options.overrides);
  }
  if (has_resident) {
    crew.with_parts(1).run(
        [&](const Worker& worker) { report->residents = time_residents(worker.device, options.overrides); });
  }
  return options.json ? as_json(*report) : as_text(*report);
}

}  // namespace bruit::study
