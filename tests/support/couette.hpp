// A flat box whose top wall slides, with a line across it.
#pragma once

#include <string>

namespace bruit::test {

inline const std::string couette = R"(
  geometry = { box = [4, 10], periodic = "x", unit = "m" }
  fluid = { density = "2 kg/m^3", viscosity = "3 Pa*s" }
  walls.top = { side = "y+", velocity = ["0.5 m/s", "0 m/s"] }
  walls.bottom.side = "y-"
  grid.spacing = "1 m"
  time.duration = "200 s"
  lines.across = { from = [1, 0], to = [1, 10], points = 21 })";

}  // namespace bruit::test
