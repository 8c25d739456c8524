// Wall shear in ducts at a tilt to the grid, against exact solutions.
#include <fmt/format.h>

#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>
#include <random>

#include "case/text.hpp"
#include "io/write_text.hpp"
#include "run/loop.hpp"
#include "verify/validate/oblique.hpp"
#include "verify/validate/solved.hpp"

namespace bruit::verify {
namespace {

using Complex = std::complex<double>;
using std::numbers::pi;

constexpr double viscosity = blood_viscosity;
const Vec3 axis = Frame().along;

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

// Blood that sloshes in a pipe with Womersley's profile, at a mean speed of `speed` sin(omega t).
struct Sloshing {
  double radius = 0;
  double length = 0;
  double omega = 0;
  double speed = 0;

  Overrides overrides() const {
    constexpr int samples = 200;
    std::vector<double> times;
    std::vector<double> flows;
    for (int k = 0; k <= samples; ++k) {
      times.push_back(2 * pi / omega * k / samples);
      flows.push_back(speed * pi * radius * radius * std::sin(2 * pi * (k % samples) / samples));
    }
    return {Frame().tube("pipe", {{}, {length / pipe_width, 0, 0}}, {2 * radius / pipe_width}),
            fmt::format(R"(inlets.pipe_start.flow={{unit="m^3/s", time_unit="s", times=[{}], values=[{}]}})",
                        fmt::join(times, ","), fmt::join(flows, ",")),
            "inlets.pipe_start.profile=womersley"};
  }

  // The shear is the imaginary part of this times exp(i omega t).
  Complex shear() const {
    const Complex z = std::polar(radius * std::sqrt(omega * 1060 / viscosity), 0.75 * pi);
    return -viscosity * speed / radius * z * z * bessel_j(1, z) / (z * bessel_j(0, z) - 2.0 * bessel_j(1, z));
  }
};

void validate_oscillating(Validator& validator) {
  constexpr double alpha = 16;
  constexpr int phases = 16;
  const double radius = 12e-3;
  const Sloshing flow = {radius, 6 * radius, alpha * alpha * viscosity / 1060 / (radius * radius), 0.1};
  Overrides overrides = flow.overrides();
  overrides.insert(overrides.end(), {"grid.spacing=0.333333 mm", "time.cycles=4"});
  SolvedVessel pipe(validator, "pipe", overrides);
  Curve ours = {"Tilted Womersley pipe: wall shear (Pa) against phase", "Bruit", false, {}, {}};
  Curve theirs = {ours.plot, "exact", true, {}, {}};
  RelativeError error;
  for (int phase = 1; phase <= phases; ++phase) {
    take_steps(pipe.model, pipe.summary().steps / 4 / phases);
    pipe.model.finish({});
    const double exact = std::imag(flow.shear() * std::polar(1.0, flow.omega * pipe.model.flow().time()));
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

// A hexagonal duct along the frame, as wide across its corners as the pipe, with two triangles to a side.
std::string hexagon_obj(const Frame& frame, double length) {
  std::string text;
  for (int k = 0; k < 12; ++k) {
    const Vec3 point =
        frame.to_space({k < 6 ? 0 : length, std::cos(k * pi / 3) / 2, std::sin(k * pi / 3) / 2});
    text += fmt::format("v {} {} {}\n", point.x, point.y, point.z);
  }
  for (int k = 1; k <= 6; ++k) {
    text += fmt::format("f {0} {1} {3}\nf {0} {3} {2}\n", k, k % 6 + 1, k + 6, k % 6 + 7);
  }
  return text;
}

}  // namespace

// At 1 Hz and a peak Reynolds number of 1690, with 40 cells across.
void validate_sloshing(Validator& validator) {
  const Sloshing flow = {10e-3, 50e-3, 2 * pi, 1 / pi};
  Overrides overrides = flow.overrides();
  overrides.insert(overrides.end(), {"grid.spacing=0.5 mm", "time.cycles=3"});
  const vessel::Summary::Wall wall = SolvedVessel(validator, "pipe", overrides).summary().wall.value();
  validator.within("mean TAWSS over Womersley's", wall.mean_tawss / (2 / pi * std::abs(flow.shear())), 1,
                   0.05);
  validator.report("mean OSI, which should be 0.5", wall.mean_osi);
}

// All of the surface's points lie in its creases. Shah and London (1978) give the friction.
void validate_hexagon(Validator& validator) {
  constexpr double length = 12;
  const Frame frame;
  const std::filesystem::path file =
      std::filesystem::temp_directory_path() / fmt::format("bruit_hexagon_{}.obj", std::random_device()());
  const std::shared_ptr<void> remover(nullptr, [&](void*) { std::filesystem::remove(file); });
  io::write_text(file, hexagon_obj(frame, length));
  const SolvedVessel duct(
      validator, "pipe",
      {fmt::format(R"(geometry={{unit="mm", surface={}}})", toml_string(file.string())),
       "inlets.pipe_start.at=[0, 0, 0]", "outlets.pipe_end.at=" + frame.text({length, 0, 0}), at_reynolds(15),
       cells_across(25)});
  const double hydraulic_diameter = std::sqrt(3.0) / 2 * pipe_width;
  const double speed = pipe_flow(15) / (0.75 * pipe_width * hydraulic_diameter);
  validator.relative("mean shear, Pa", duct.summary().wall->mean_tawss,
                     15.054 / 2 * viscosity * speed / hydraulic_diameter, 0.02);
}

void validate_wall_shear(Validator& validator) {
  validate_steady(validator);
  validate_oscillating(validator);
}

}  // namespace bruit::verify
