// Wall shear in pipes at a tilt to the grid, against Poiseuille's and Womersley's.
#include <fmt/format.h>

#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>

#include "run/loop.hpp"
#include "verify/validate/solved.hpp"

namespace bruit::verify {
namespace {

using Complex = std::complex<double>;
using std::numbers::pi;

constexpr double viscosity = 0.004;
const Vec3 axis = unit({1, 2, 3});

// At the wall's points within `reach` of a place along the pipe.
std::vector<Vec3> shear_near(const SolvedVessel& pipe, double along, double reach) {
  const lattice::WallValues& wall = pipe.model.findings()->wall;
  std::vector<Vec3> shears;
  for (std::size_t k = 0; k < wall.shear.size(); ++k) {
    if (std::abs(dot(wall.mesh.points[k], axis) - along) < reach) {
      shears.push_back(wall.shear[k]);
    }
  }
  return shears;
}

Vec3 mean_of(const std::vector<Vec3>& vectors) {
  return std::reduce(vectors.begin(), vectors.end()) / static_cast<double>(vectors.size());
}

void validate_steady(Validator& validator) {
  const double radius = 5e-3;
  const SolvedVessel pipe(validator, "pipe", {"grid.spacing=0.25 mm"});
  const double exact = 4 * viscosity * pipe.summary().openings[0].flow.mean / (pi * radius * radius * radius);
  validator.relative("mean at 40 cells across, Pa", pipe.summary().wall->mean_tawss, exact, 0.02);
  const std::vector<Vec3> shears = shear_near(pipe, 25e-3, 4 * radius);
  const Vec3 mean = mean_of(shears);
  RelativeError scatter;
  for (const Vec3& shear : shears) {
    scatter.add(shear, mean);
  }
  validator.within("scatter of the vector", scatter.value(), 0, 0.03);
  validator.relative("downstream force over that of the drop",
                     dot(mean, axis) * 2 * 50e-3 / radius / pipe.summary().drops[0].mean, 1, 0.02);
}

// Blood, with a mean speed of 0.1 m/s at its peak and a period of 0.94 s, in a pipe 24 mm wide.
void validate_oscillating(Validator& validator) {
  constexpr double alpha = 16;
  constexpr int samples = 200;
  constexpr int phases = 16;
  const double radius = 12e-3;
  const double omega = alpha * alpha * viscosity / 1060 / (radius * radius);
  const double speed = 0.1;
  std::vector<double> times;
  std::vector<double> flows;
  for (int k = 0; k <= samples; ++k) {
    times.push_back(2 * pi / omega * k / samples);
    flows.push_back(speed * pi * radius * radius * std::sin(2 * pi * (k % samples) / samples));
  }
  const Vec3 end = axis * (6e3 * radius);
  SolvedVessel pipe(
      validator, "pipe",
      {fmt::format("geometry.tubes.pipe.points=[[0, 0, 0], [{}, {}, {}]]", end.x, end.y, end.z),
       fmt::format("geometry.tubes.pipe.radius={} m", radius),
       fmt::format(R"(inlets.pipe_start.flow={{unit="m^3/s", time_unit="s", times=[{}], values=[{}]}})",
                   fmt::join(times, ","), fmt::join(flows, ",")),
       "inlets.pipe_start.profile=womersley", "grid.spacing=0.333333 mm", "time.cycles=4"});
  const Complex z = std::polar(alpha, 0.75 * pi);
  const Complex amplitude =
      -viscosity * speed / radius * z * z * bessel_j(1, z) / (z * bessel_j(0, z) - 2.0 * bessel_j(1, z));
  Curve ours = {"Tilted Womersley pipe: wall shear (Pa) against phase", "Bruit", false, {}, {}};
  Curve theirs = {ours.plot, "exact", true, {}, {}};
  RelativeError error;
  for (int phase = 1; phase <= phases; ++phase) {
    take_steps(pipe.model, pipe.summary().steps / 4 / phases);
    pipe.model.finish({});
    const double exact = std::imag(amplitude * std::polar(1.0, omega * pipe.model.flow().time()));
    const std::vector<Vec3> shears = shear_near(pipe, 3 * radius, radius);
    for (const Vec3& shear : shears) {
      error.add(shear, axis * exact);
    }
    ours.x.push_back(static_cast<double>(phase) / phases);
    ours.y.push_back(dot(mean_of(shears), axis));
    theirs.y.push_back(exact);
  }
  theirs.x = ours.x;
  validator.curves.insert(validator.curves.end(), {ours, theirs});
  validator.within("waveform's error, 72 cells at Womersley 16", error.value(), 0, 0.08);
  validator.report("cells in that boundary layer", pipe.summary().layer_cells.value());
}

}  // namespace

void validate_wall_shear(Validator& validator) {
  validate_steady(validator);
  validate_oscillating(validator);
}

}  // namespace bruit::verify
