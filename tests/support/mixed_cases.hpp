// Small cases that between them use every rule at a boundary.
#pragma once

namespace bruit::test::mixed {

// Each takes an odd number of steps. The first has every kind of opening that a vessel can have.
inline const char* const vessel = R"(
  geometry.unit = "mm"
  geometry.tubes.trunk = { points = [[0, 0, 0], [2, 1, 14]], radius = "2.5 mm" }
  geometry.tubes.side = { points = [[1, 0.5, 7], [8, 0, 11]], radius = "2 mm" }
  geometry.tubes.shut = { points = [[1, 0.5, 7], [-6, 2, 9]], radius = "2 mm" }
  inlets.trunk_start.profile = "womersley"
  inlets.trunk_start.flow = { times = [0, 0.02, 0.05], values = [0, 0.5, 0], unit = "mL/s" }
  outlets.trunk_end.rcr = { proximal = "1e7 Pa*s/m^3", compliance = "1e-10 m^3/Pa", distal = "1e8 Pa*s/m^3" }
  outlets.side.share = 0.3
  outlets.shut.share = 0
  grid.spacing = "0.7 mm"
  time.steps = 103)";

inline const char* const duct = R"(
  geometry = { box = [20, 9.5, 8], unit = "mm" }
  obstacles.ball.sphere = { centre = [7, 4, 4], radius = "2 mm" }
  inlets.in = { side = "x-", speed = "2 mm/s" }
  outlets.out.side = "x+"
  walls.lid = { side = "y+", velocity = ["1 mm/s", "0 m/s", "0.5 mm/s"] }
  walls.floor = { side = ["z-", "z+"], rule = "zou-he" }
  grid.spacing = "1 mm"
  time.steps = 103)";

inline const char* const flat_duct = R"(
  geometry = { box = [40, 12], unit = "mm" }
  obstacles.step.block = { from = [10, -1], to = [14.3, 4.4] }
  inlets.in = { side = "x-", speed = "2 mm/s" }
  outlets.out.side = "x+"
  walls.lid = { side = "y+", velocity = ["1 mm/s", "0 m/s"], rule = "zou-he" }
  grid.spacing = "1 mm"
  time.steps = 103)";

inline const char* const forced = R"(
  geometry = { box = [9, 10, 12], periodic = ["x", "z"], unit = "mm" }
  obstacles.rod.cylinder = { from = [4, 4, -1], to = [4, 4, 13], radius = "2.2 mm" }
  force = { acceleration = ["0.1 m/s^2", "0 m/s^2", "0.05 m/s^2"], period = "1 s" }
  fluid.carreau_yasuda = {}
  grid.spacing = "1 mm"
  time.steps = 103)";

}  // namespace bruit::test::mixed
