// Flows with exact solutions.
#include <fmt/format.h>

#include <cmath>
#include <complex>
#include <numbers>

#include "core/extremes.hpp"
#include "geometry/box_region.hpp"
#include "lbm/method/kernels.hpp"
#include "run/loop.hpp"
#include "verify/validate/solved.hpp"

namespace bruit::verify {
namespace {

using Complex = std::complex<double>;
using std::numbers::pi;

// A Taylor-Green vortex is two shear waves at right angles. In 3D they run along (1, 2, 2) and (2, 1, -2),
// so that every link of the lattice takes part. Halving the spacing quarters the step.
double taylor_green_error(const compute::Device& device, const lbm::Method& method, int refinement) {
  const bool flat = method.lattice == lbm::Lattice::d2q9;
  const int cells = (flat ? 24 : 36) * refinement;
  const Vec3 a = (flat ? Vec3{1, 1, 0} : Vec3{1, 2, 2}) * (2 * pi / cells);
  const Vec3 b = (flat ? Vec3{1, -1, 0} : Vec3{2, 1, -2}) * (2 * pi / cells);
  const double viscosity = 0.03;
  const int steps = 100 * refinement * refinement;
  const geometry::Grid grid = {{}, 1, {cells, cells, flat ? 1 : cells}, {0, 1, 2}, {true, true, !flat}};
  const geometry::Voxels voxels(geometry::BoxRegion({}), grid, lbm::links_of(method.lattice));
  const auto exact = [&](lbm::NodeId node, int step) {
    const double speed = 0.02 / refinement * std::exp(-viscosity * dot(a, a) * step);
    const double first = dot(a, voxels.position(node));
    const double second = dot(b, voxels.position(node));
    return lbm::NodeFlow{-3 * speed * speed * std::cos(first) * std::cos(second),
                         (unit(b) * std::sin(first) - unit(a) * std::sin(second)) * speed};
  };
  std::vector<lbm::NodeFlow> flows(voxels.count());
  for (lbm::NodeId node = 0; node < voxels.count(); ++node) {
    flows[node] = exact(node, 0);
  }
  lbm::Solver solver(device, voxels, {}, method, {.viscosity = viscosity});
  solver.set_flow(0, flows);
  solver.advance(steps);
  flows = solver.flow(0, voxels.count());
  RelativeError error;
  for (lbm::NodeId node = 0; node < voxels.count(); ++node) {
    error.add(flows[node].velocity, exact(node, steps).velocity);
  }
  return error.value();
}

// Over the middle fifth of examples/pipe.toml.
double pipe_velocity_error(const SolvedVessel& pipe) {
  const Vec3 axis = unit({1, 2, 3});
  const double radius = 5e-3;
  const double peak = 2 * pipe.summary().openings[0].flow.mean / (pi * radius * radius);
  const std::vector<Vec3> velocities = pipe.velocities();
  RelativeError error;
  for (lbm::NodeId node = 0; node < std::ssize(velocities); ++node) {
    const Vec3 point = pipe.model.on_grid().voxels().position(node);
    if (const double along = dot(point, axis); std::abs(along - 25e-3) < radius) {
      error.add(velocities[node],
                axis * (peak * (1 - (dot(point, point) - along * along) / (radius * radius))));
    }
  }
  return error.value();
}

double channel_error(const SolvedBox& channel, double peak) {
  const Series profile = channel.along("across", 1, 0);
  double largest = 0;
  for (const double y : profile.times) {
    largest = larger_or_nan(largest, std::abs(profile.at(y) / peak - 4 * y * (1 - y)));
  }
  return largest;
}

// Compares a pipe along x with exact(distance from the axis), and gives both along a radius.
template <class Exact>
void compare_pipe(const SolvedBox& pipe, Exact exact, RelativeError& error, Validator& validator,
                  const std::string& plot, const std::string& label) {
  const Vec3 centre = pipe.model.setup().box.size / 2;
  const double spacing = pipe.model.plan().scales.spacing;
  const std::vector<Vec3> velocities = pipe.velocities();
  Curve ours = {plot, label, false, {}, {}};
  Curve theirs = {plot, "exact", true, {}, {}};
  for (lbm::NodeId node = 0; node < std::ssize(velocities); ++node) {
    const Vec3 point = pipe.model.on_grid().voxels().position(node);
    const double radius = std::hypot(point.y - centre.y, point.z - centre.z);
    error.add(velocities[node], {exact(radius), 0, 0});
    if (point.x < spacing && point.y > centre.y && point.z > centre.z && point.z < centre.z + spacing) {
      ours.x.push_back(radius);
      ours.y.push_back(velocities[node].x);
      theirs.y.push_back(exact(radius));
    }
  }
  theirs.x = ours.x;
  validator.curves.insert(validator.curves.end(), {ours, theirs});
}

}  // namespace

void validate_taylor_green(Validator& validator) {
  for (int lattice = 0; lattice < std::ssize(names(lbm::Lattice{})); ++lattice) {
    for (int collision = 0; collision < std::ssize(names(lbm::Collision{})); ++collision) {
      const lbm::Method method = {static_cast<lbm::Lattice>(lattice), static_cast<lbm::Collision>(collision)};
      if (lbm::has_kernel(method)) {
        const double ratio = taylor_green_error(validator.device(), method, 1) /
                             taylor_green_error(validator.device(), method, 2);
        validator.at_least(fmt::format("order, {} {}", name(method.lattice), name(method.collision)),
                           std::log2(ratio), 2, 0.2);
      }
    }
  }
}

void validate_pipe(Validator& validator) {
  const SolvedVessel coarse(validator, "pipe");
  const double poiseuille = 128 * 0.004 * 0.05 * coarse.summary().openings[0].flow.mean / (pi * 1e-8);
  validator.relative("drop at 20 cells across, Pa", coarse.summary().drops[0].mean, poiseuille, 0.03);
  // The same relaxation time on both grids.
  const SolvedVessel fine(
      validator, "pipe",
      {"grid.spacing=0.25 mm", fmt::format("time.step={} s", coarse.model.plan().scales.step / 4)});
  validator.report("velocity error at 20 cells across", pipe_velocity_error(coarse));
  validator.at_least("order of velocity, 20 to 40 cells",
                     std::log2(pipe_velocity_error(coarse) / pipe_velocity_error(fine)), 2, 0.2);
}

void validate_channel(Validator& validator) {
  validator.within("velocity error, by force", channel_error(SolvedBox(validator, "channel_forced"), 1), 0,
                   0.005);
  const SolvedBox open(validator, "channel");
  validator.within("velocity error, by Zou-He velocity", channel_error(open, 1.5), 0, 0.005);
  validator.relative("drop, by Zou-He velocity, Pa", open.summary().drops[0].mean, 2.4, 0.005);
  validator.within("velocity error, by Zou-He pressure",
                   channel_error(SolvedBox(validator, "channel", {"inlets.left.pressure=2.4 Pa"}), 1.5), 0,
                   0.005);
}

void validate_womersley(Validator& validator) {
  SolvedBox pipe(validator, "womersley");
  const Complex wave_number = std::polar(16.0, 0.75 * pi);
  const std::int64_t eighth = std::llround(1 / pipe.model.plan().scales.step / 8);
  RelativeError error;
  for (int phase = 0; phase < 4; ++phase) {
    const Complex core = std::polar(1.0, 2 * pi * pipe.model.flow().time() - pi / 2);
    compare_pipe(
        pipe,
        [&](double radius) {
          return (core * (1.0 - bessel_j(0, wave_number * radius) / bessel_j(0, wave_number))).real();
        },
        error, validator, "Womersley flow: u against r, m/s and m", fmt::format("{} degrees", 45 * phase));
    take_steps(pipe.model, eighth);
  }
  validator.within("velocity error, number 16, 64 cells across", error.value(), 0, 0.02);
}

// The stress is known at each radius, which gives the shear rate there, and its integral the speed.
void validate_carreau(Validator& validator) {
  const SolvedBox pipe(validator, "carreau");
  const box::Case& setup = pipe.model.setup();
  const auto shear_rate = [&](double radius) {
    double low = 0;
    double high = 1e4;
    for (int halving = 0; halving < 60; ++halving) {
      const double rate = (low + high) / 2;
      (setup.fluid.thinning->viscosity(rate) * rate <
               setup.fluid.density * setup.box.acceleration.x * radius / 2
           ? low
           : high) = rate;
    }
    return low;
  };
  constexpr int rings = 1000;
  constexpr double width = 2e-3 / rings;
  Series below_peak = {{0}, {0}};
  for (int ring = 1; ring <= rings; ++ring) {
    below_peak.add(ring * width, below_peak.values.back() + shear_rate((ring - 0.5) * width) * width);
  }
  RelativeError error;
  compare_pipe(
      pipe, [&](double radius) { return below_peak.values.back() - below_peak.at(radius); }, error, validator,
      "Carreau-Yasuda pipe: u against r, m/s and m", "Bruit");
  validator.within("velocity error, 32 cells across", error.value(), 0, 0.01);
}

}  // namespace bruit::verify
