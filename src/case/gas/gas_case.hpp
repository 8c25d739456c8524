// A compressible case once it has been read and checked. Every number is in SI, and angles are in radians.
#pragma once

#include <cmath>

#include "case/case.hpp"
#include "case/case_keys.hpp"
#include "geometry/blocks/complete_grid.hpp"

namespace bruit {

enum class Stepping { steady, explicit_steps, dual };

constexpr auto names(Stepping) {
  return std::to_array<std::string_view>({"steady", "explicit", "dual"});
}

struct GasCase : CaseFile {
  struct Geometry {
    enum class Kind { airfoil, mesh, diamond, cone, nozzle, bump, cylinder, plate, box };

    Kind kind = Kind::airfoil;
    LengthUnit unit;
    double length = 1;     // of a generated shape: its chord, diameter or channel height
    double parameter = 0;  // its half angle, or its height or thickness in lengths
    std::string naca;
    std::filesystem::path file;
    Vec3 box;
    bool axisymmetric = false;

    std::array<int, 2> cells = {};
    std::array<int, 2> blocks = {1, 1};
    double far_field = 0;
    std::optional<double> wall_spacing;
  };

  struct Freestream {
    double mach = 0;
    double alpha = 0;
    double reynolds = 0;  // zero if the flow is inviscid
    double pressure = 0;
    double temperature = 0;
  };

  struct Fluid {
    double gamma = 0;
    double gas_constant = 0;
    double prandtl = 0;
    double sutherland = 0;
  };

  struct Reference {
    double length = 0;
    double area = 0;
    Vec3 point;
  };

  struct Boundary {
    std::string name;
    std::optional<geometry::PatchKind> kind;  // a patch that the grid already has may keep its own
    bool slips = false;
    std::optional<int> block;
    std::vector<geometry::BlockSide> sides;
    std::optional<std::array<int, 2>> range;
    std::optional<double> pressure;
    std::optional<double> temperature;
    std::optional<Vec3> velocity;
  };

  struct Region {
    Bounds bounds;
    double pressure = 0;
    double temperature = 0;
    std::optional<Vec3> velocity;

    bool holds(const Vec3& at) const {
      const double slack = 1e-12 * (norm(bounds.size()) + norm(at));
      return at.x >= bounds.low.x - slack && at.x <= bounds.high.x + slack && at.y >= bounds.low.y - slack &&
             at.y <= bounds.high.y + slack;
    }
  };

  struct Solver {
    lbm::Precision precision = lbm::Precision::f64;
    Stepping stepping = Stepping::steady;
    std::optional<int> grids;
    double courant = 0;
    double second_smoothing = 0;
    double fourth_smoothing = 0;
    double tolerance = 0;
    std::optional<std::int64_t> limit;  // of the cycles in a steady run or in a dual time step
    std::optional<bool> vortex_correction;
  };

  Geometry geometry;
  Freestream freestream;
  Fluid fluid;
  Reference reference;
  std::vector<Boundary> boundaries;
  std::vector<Region> initial;  // in order of name; a later one wins
  Case::Time time;
  Solver solver;
  Case::Output output;
  CaseKeys keys;  // all of them, with the defaults filled in

  bool is_viscous() const { return freestream.reynolds > 0; }
  bool is_steady() const { return solver.stepping == Stepping::steady; }
  double sound_speed() const { return std::sqrt(fluid.gamma * fluid.gas_constant * freestream.temperature); }
  double density() const { return freestream.pressure / (fluid.gas_constant * freestream.temperature); }
};

// A case file that gives the same case.
std::string case_text(const GasCase& setup);

// Those that may not change when a run is resumed. Paths are left out, since files may move.
CaseKeys deciding_keys(const GasCase& setup);

}  // namespace bruit
