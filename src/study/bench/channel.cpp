#include "study/bench/channel.hpp"

#include <fmt/format.h>

#include <cmath>

#include "case/read_case.hpp"
#include "compute/stopwatch.hpp"
#include "study/simulation.hpp"

namespace bruit::study {
namespace {

// A square in 2D, and in 3D two cubes in a row.
Case channel_case(bool is_flat, double nodes, const std::vector<std::string>& overrides) {
  const double height = std::round(is_flat ? std::sqrt(nodes) : std::cbrt(nodes / 2));
  const std::string extent =
      is_flat ? fmt::format(R"(box = [{0}, {0}], periodic = "x")", height)
              : fmt::format(R"(box = [{}, {}, {}], periodic = ["x", "z"])", 2 * height, height, height);
  return parse_case(fmt::format(R"(
      geometry = {{ {}, unit = "m" }}
      fluid = {{ density = "1 kg/m^3", viscosity = "0.1 Pa*s" }}
      force.acceleration = ["{} m/s^2", "0 m/s^2"{}]
      grid.spacing = "1 m"
      solver = {{ lattice = "{}", collision = "bgk", turbulence = "none" }}
      output.fields = "none")",
                                extent, 0.04 / (height * height), is_flat ? "" : R"(, "0 m/s^2")",
                                is_flat ? "D2Q9" : "D3Q27"),
                    "channel", overrides);
}

ChannelRow time_channel(const Case& setup, const Worker& worker) {
  constexpr double patience = 1.5;
  const std::unique_ptr<Simulation> simulation = plan_simulation(setup, worker);
  simulation->start(worker.device);
  finish_tuning(*simulation);
  ChannelRow row = {std::string(name(setup.solver.lattice)), simulation->plan().fluid_nodes,
                    worker.device.name(), worker.team.parts()};
  const compute::Stopwatch watch;
  while (row.timed_steps < ChannelRow::steps && row.seconds < patience) {
    const std::int64_t steps =
        std::min(std::clamp<std::int64_t>(row.timed_steps, 16, 1024), ChannelRow::steps - row.timed_steps);
    simulation->advance(steps);
    row.timed_steps += steps;
    row.seconds = worker.team.largest(watch.seconds());
  }
  if (simulation->failed()) {
    throw std::runtime_error("the flow of benchmark channel failed");
  }
  row.seconds *= ChannelRow::steps / static_cast<double>(row.timed_steps);
  return row;
}

}  // namespace

std::vector<ChannelRow> time_channels(const Crew& crew, double nodes,
                                      const std::vector<std::string>& overrides) {
  std::vector<ChannelRow> rows;
  for (const bool is_flat : {true, false}) {
    const std::vector<double> usual = {is_flat ? 0x1p14 : 0x1p16, is_flat ? 0x1p18 : 0x1p19, 0x1p22};
    for (const double size : nodes > 0 ? std::vector{nodes} : usual) {
      const Case setup = channel_case(is_flat, size, overrides);
      rows.push_back(time_channel(setup, {compute::Device::cpu(1)}));
      for (const int parts : {1, 2, 3}) {
        crew.with_parts(parts).run([&](const Worker& worker) {
          const ChannelRow row = time_channel(setup, worker);
          if (worker.team.leads()) {
            rows.push_back(row);
          }
        });
      }
    }
  }
  return rows;
}

std::string channel_text(const std::vector<ChannelRow>& rows) {
  std::string text = fmt::format("\nA plane channel, {} steps\n{:<7}  {:>9}  {:>9}  device\n",
                                 ChannelRow::steps, "lattice", "nodes", "seconds");
  for (const ChannelRow& row : rows) {
    text += fmt::format(
        "{:<7}  {:>9}  {:>9.4g}  {}{}\n", row.lattice, row.nodes, row.seconds,
        device_text(row.device, row.parts),
        row.timed_steps < ChannelRow::steps ? fmt::format(" (scaled from {} steps)", row.timed_steps) : "");
  }
  return text;
}

}  // namespace bruit::study
