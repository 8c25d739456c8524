// A plane channel driven by a force, on one CPU thread and on one to three parts.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <stdexcept>

#include "models/any_case.hpp"
#include "run/loop.hpp"
#include "verify/bench/benchmarks.hpp"

namespace bruit::verify {
namespace {

constexpr std::int64_t channel_steps = 20000;

// A square in 2D, and in 3D two cubes in a row.
AnyCase channel_case(bool is_flat, double nodes, const std::vector<std::string>& overrides) {
  const double height = std::round(is_flat ? std::sqrt(nodes) : std::cbrt(nodes / 2));
  const std::string extent =
      is_flat ? fmt::format(R"(box = [{0}, {0}], periodic = "x")", height)
              : fmt::format(R"(box = [{}, {}, {}], periodic = ["x", "z"])", 2 * height, height, height);
  return parse_any_case(fmt::format(R"(
      geometry = {{ {}, unit = "m" }}
      fluid = {{ density = "1 kg/m^3", viscosity = "0.1 Pa*s" }}
      force.acceleration = ["{} m/s^2", "0 m/s^2"{}]
      grid.spacing = "1 m"
      solver = {{ lattice = "{}", collision = "bgk", turbulence = "none", precision = "f64" }}
      output.fields = "none")",
                                    extent, 0.04 / (height * height), is_flat ? "" : R"(, "0 m/s^2")",
                                    is_flat ? "D2Q9" : "D3Q27"),
                        "channel", overrides);
}

void time_channel(Timings& table, const AnyCase& setup, const Context& context) {
  constexpr double patience = 1.5;
  const std::shared_ptr<lattice::Model> model = started_and_tuned(make_model(setup, context));
  std::int64_t timed = 0;
  double seconds = 0;
  const compute::Stopwatch watch;
  while (timed < channel_steps && seconds < patience) {
    const std::int64_t steps = std::min(std::clamp<std::int64_t>(timed, 16, 1024), channel_steps - timed);
    take_steps(*model, steps);
    timed += steps;
    seconds = context.team.largest(watch.seconds());
  }
  if (model->has_failed()) {
    throw std::runtime_error("the flow of benchmark channel failed");
  }
  seconds *= channel_steps / static_cast<double>(timed);
  const std::string_view lattice = name(model->plan().method.lattice);
  const std::int64_t nodes = model->plan().fluid_nodes;
  if (context.team.leads()) {
    table.add({{"lattice", lattice},
               {"nodes", nodes},
               {"device", context.device.name()},
               {"parts", context.team.parts()},
               {"steps", channel_steps},
               {"timed_steps", timed},
               {"time_s", seconds}},
              fmt::format("{:<7}  {:>9}  {:>9.4g}  {}{}", lattice, nodes, seconds,
                          device_text(context.device.name(), context.team.parts()),
                          timed < channel_steps ? fmt::format(" (scaled from {} steps)", timed) : ""));
  }
}

}  // namespace

Timings time_channels(const BenchOptions& options, const Devices& devices) {
  Timings table = {fmt::format("A plane channel, {} steps\n{:<7}  {:>9}  {:>9}  device", channel_steps,
                               "lattice", "nodes", "seconds")};
  for (const bool is_flat : {true, false}) {
    const std::vector<double> usual = {is_flat ? 0x1p14 : 0x1p16, is_flat ? 0x1p18 : 0x1p19, 0x1p22};
    for (const double size : options.nodes > 0 ? std::vector{options.nodes} : usual) {
      const AnyCase setup = channel_case(is_flat, size, options.overrides);
      time_channel(table, setup, {compute::Device::cpu(1)});
      for (const int parts : {1, 2, 3}) {
        devices.with_parts(parts).run([&](const Context& context) { time_channel(table, setup, context); });
      }
    }
  }
  return table;
}

}  // namespace bruit::verify
