// The resident schedule on lid-driven cavities: against the other schedules, and as its paper measured it.
#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "models/any_case.hpp"
#include "run/loop.hpp"
#include "verify/bench/benchmarks.hpp"

namespace bruit::verify {
namespace {

using Sizes = std::vector<int>;
using Words = std::vector<std::string>;

// With the rule of Zou and He the outer nodes lie on the walls.
AnyCase cavity(const Sizes& nodes, const std::string& rule, const Words& overrides) {
  Sizes box = nodes;
  for (int& side : box) {
    side -= rule == "zou-he" ? 1 : 0;
  }
  const bool is_flat = nodes.size() == 2;
  return parse_any_case(fmt::format(R"(
      geometry = {{ box = [{0}], unit = "m" }}
      fluid = {{ density = "1 kg/m^3", viscosity = "1 Pa*s" }}
      walls.lid = {{ side = "y+", rule = "{1}", velocity = ["1 m/s", "0 m/s"{2}] }}
      walls.rest = {{ side = ["x-", "x+", "y-"{3}], rule = "{1}" }}
      grid.spacing = "1 m"
      solver = {{ collision = "bgk", turbulence = "none", precision = "f32", schedule = "resident" }}
      output.fields = "none")",
                                    fmt::join(box, ", "), rule, is_flat ? "" : R"(, "0 m/s")",
                                    is_flat ? "" : R"(, "z-", "z+")"),
                        "cavity", overrides);
}

class Experiments {
 public:
  explicit Experiments(Words overrides) : overrides_(std::move(overrides)) {}

  void compare_schedules(const compute::Device& device) {
    const std::vector<Sizes> on_gpu = {{104, 104},  {256, 256},   {512, 512},  {768, 768},
                                       {28, 6, 28}, {32, 32, 32}, {48, 48, 48}};
    for (const std::string rule : {"zou-he", "bounce-back"}) {
      for (const Sizes& size : device.is_gpu() ? on_gpu : std::vector<Sizes>{{104, 104}, {28, 6, 28}}) {
        for (const std::string schedule : {"plain", "wavefront", "resident", "auto"}) {
          measure({"schedules, " + rule, device, size, schedule, {"solver.schedule=" + schedule}, rule});
        }
      }
    }
  }

  void compare_variants(const compute::Device& cpu) {
    for (const Sizes& size : {Sizes{96, 96}, Sizes{28, 6, 28}, Sizes{12, 35, 12}}) {
      for (const std::string_view variant : names(lbm::Variant{})) {
        measure(
            {"variants, 4 x 4 cores",
             cpu,
             size,
             std::string(variant),
             {mesh(4), "solver.resident.budget=24 KiB", fmt::format("solver.resident.variant={}", variant)}});
      }
    }
  }

  void scale(const compute::Device& device) {
    for (const bool grows : {false, true}) {
      for (const int side : {1, 2, 3, 4}) {
        const int nodes = grows ? 24 * side : 24;
        measure({grows ? "cores, fixed block" : "cores, fixed lattice",
                 device,
                 {nodes, nodes},
                 fmt::format("{0} x {0} cores", side),
                 {mesh(side)}});
      }
    }
  }

  void take_snapshots(const compute::Device& device) {
    for (const int interval : {4, 32, 256}) {
      measure(
          {"snapshots", device, {104, 104}, fmt::format("every {} steps", interval), {}, "zou-he", interval});
    }
  }

  Timings table = {fmt::format(
      "Lid-driven cavities and the resident schedule\n{:<22}  {:<12}  {:<16}  {:>7}  {:>7}  device",
      "experiment", "nodes", "setting", "MFLUPS", "us/step")};

 private:
  struct Trial {
    std::string experiment;
    compute::Device device;
    Sizes size;
    std::string setting;
    Words overrides;
    std::string rule = "zou-he";
    int snapshot_interval = 0;
  };

  static std::string mesh(int side) { return fmt::format("solver.resident.mesh=[{0}, {0}]", side); }

  void measure(Trial trial) {
    trial.overrides.insert(trial.overrides.begin(), overrides_.begin(), overrides_.end());
    const AnyCase setup = cavity(trial.size, trial.rule, trial.overrides);
    std::unique_ptr<Model> planned;
    try {
      planned = make_model(setup, {trial.device});
    } catch (const InputError&) {
      return;  // too large for this device's cores
    }
    const std::shared_ptr<lattice::Model> model = started_and_tuned(std::move(planned));
    const lbm::Solver& solver = model->on_grid().solver;

    const int steps = trial.device.is_gpu() ? 2048 : 512;
    const int stride = trial.snapshot_interval > 0 ? trial.snapshot_interval : steps;
    std::vector<double> seconds;
    for (int repeat = 0; repeat < 5; ++repeat) {
      const compute::Stopwatch watch;
      for (int step = 0; step < steps; step += stride) {
        take_steps(*model, stride);
        solver.flow(0, trial.snapshot_interval > 0 ? solver.nodes() : 0);
      }
      seconds.push_back(watch.seconds() / steps);
    }
    if (model->has_failed()) {
      throw std::runtime_error("the flow of benchmark resident failed");
    }
    std::ranges::sort(seconds);
    const std::string size = fmt::to_string(fmt::join(trial.size, " x "));
    trial.setting += trial.setting == "auto" ? fmt::format(" ({})", name(solver.schedule())) : "";
    const double mflups = solver.nodes() / seconds[2] / 1e6;
    table.add({{"experiment", trial.experiment},
               {"device", trial.device.name()},
               {"size", size},
               {"setting", trial.setting},
               {"mflups", mflups},
               {"step_s", seconds[2]}},
              fmt::format("{:<22}  {:<12}  {:<16}  {:>7.0f}  {:>7.2f}  {}", trial.experiment, size,
                          trial.setting, mflups, seconds[2] * 1e6, trial.device.name()));
  }

  Words overrides_;
};

}  // namespace

Timings time_residents(const BenchOptions& options, const compute::Device& device) {
  Experiments experiments(options.overrides);
  const compute::Device cpu = device.is_gpu() ? compute::Device::cpu() : device;
  experiments.compare_schedules(device);
  experiments.compare_variants(cpu);
  for (const compute::Device& each : device.is_gpu() ? std::vector{cpu, device} : std::vector{cpu}) {
    experiments.scale(each);
    experiments.take_snapshots(each);
  }
  return experiments.table;
}

}  // namespace bruit::verify
