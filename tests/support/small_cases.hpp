// Parts of case files for vessels of a few thousand nodes. Lengths are in millimetres.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <string>

namespace bruit::test {

// Along z, 8 cells across, from "pipe_start" to "pipe_end".
inline std::string short_pipe() {
  return R"(grid.spacing = "0.5 mm"
geometry.unit = "mm"
geometry.tubes.pipe = { points = [[0, 0, 0], [0, 0, 8]], radius = "2 mm" }
)";
}

inline std::string steady_pipe() {
  return short_pipe() + R"(inlets.pipe_start.flow = "0.2 mL/s"
outlets.pipe_end.pressure = "0 Pa"
)";
}

// With the openings "trunk", "left" and "right".
inline std::string fork() {
  return R"(grid.spacing = "0.5 mm"
geometry.unit = "mm"
geometry.tubes.trunk = { points = [[0, 0, 0], [0, 0, 6]], radius = "2.2 mm" }
geometry.tubes.left = { points = [[0, 0, 6], [-5, 1, 12]], radius = "2 mm" }
geometry.tubes.right = { points = [[0, 0, 6], [5, 0, 12]], radius = "1.6 mm" }
)";
}

// A value for `flow`: mean + amplitude sin(2 pi t / period), in mL/s and seconds.
inline std::string sine_flow(double mean, double amplitude, double period) {
  constexpr int samples = 200;
  std::string times;
  std::string values;
  for (int k = 0; k <= samples; ++k) {
    times += fmt::format("{},", period * k / samples);
    values += fmt::format("{},", mean + amplitude * std::sin(2 * std::numbers::pi * (k % samples) / samples));
  }
  return fmt::format(R"({{ unit = "mL/s", time_unit = "s", times = [{}], values = [{}] }})", times, values);
}

}  // namespace bruit::test
