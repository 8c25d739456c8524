// Inviscid compressible flows against theory and published results.
#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "verify/validate/solved.hpp"

namespace bruit::verify {
namespace {

double pressure_ratio(const gas::Primitive<double>& flow) {
  return 1.4 * flow.pressure;
}

// Over the middle half of a diamond's face.
double face_pressure(const GasSolved& solved, bool is_upper, bool is_rear) {
  double sum = 0;
  int count = 0;
  for (const gas::SurfacePoint& point :
       solved.simulation.surfaces().points(solved.simulation.points()[0].diagnostics, 0)) {
    if ((point.place.y > 0) == is_upper && std::abs(point.place.x - (is_rear ? 0.75 : 0.25)) < 0.125) {
      sum += pressure_ratio(point.flow);
      ++count;
    }
  }
  return sum / count;
}

// Midway between the two nodes across which the series changes most.
double steepest_place(const Series& series, const Window& within) {
  double steepest = 0;
  double place = std::nan("");
  for (std::size_t k = 1; k < series.times.size(); ++k) {
    const double slope =
        std::abs((series.values[k] - series.values[k - 1]) / (series.times[k] - series.times[k - 1]));
    if (series.times[k] > within.from && series.times[k] < within.to && slope > steepest) {
      steepest = slope;
      place = (series.times[k] + series.times[k - 1]) / 2;
    }
  }
  return place;
}

void plot(Validator& validator, const std::string& title, const std::string& label, const Series& series) {
  validator.curves.push_back({title, label, false, series.times, series.values});
}

}  // namespace

// Shock-expansion theory.
void validate_diamond(Validator& validator) {
  const GasSolved thin(validator, "diamond");
  validator.relative("lift coefficient, 5 deg", thin.total().lift, 0.062063, 0.02);
  validator.relative("drag coefficient, 5 deg", thin.total().drag, 0.015654, 0.02);
  validator.relative("pressure ratio, upper front", face_pressure(thin, true, false), 1.21637, 0.01);
  validator.relative("pressure ratio, upper rear", face_pressure(thin, true, true), 0.61243, 0.01);
  validator.relative("pressure ratio, lower front", face_pressure(thin, false, false), 1.56017, 0.01);
  validator.relative("pressure ratio, lower rear", face_pressure(thin, false, true), 0.81613, 0.01);
  const GasSolved thick(validator, "diamond",
                        {"geometry.diamond.half_angle=10 deg", "freestream.alpha=0 deg"});
  validator.relative("drag coefficient, 10 deg", thick.total().drag, 0.055300, 0.02);
  validator.relative("pressure ratio, front, 10 deg", face_pressure(thick, true, false), 1.86387, 0.01);
  validator.relative("pressure ratio, rear, 10 deg", face_pressure(thick, true, true), 0.49176, 0.01);
}

// Quasi-one-dimensional theory.
void validate_nozzle(Validator& validator) {
  const GasSolved nozzle(validator, "nozzle");
  const blocks::Block& block = nozzle.plan.problem.grid.blocks[0];
  Series throat;
  for (int j = 0; j < block.nj; ++j) {
    throat.add(block.at(block.ni / 2, j).y,
               aero::mach_of(nozzle.at(block.ni / 2, j), nozzle.plan.resolved.fluid.gamma));
  }
  validator.relative("mean Mach number at the throat", throat.over({0.2, 1}).mean, 0.3887, 0.005);
  validator.report("mass imbalance", nozzle.summary.mass_imbalance.value());
}

// SU2 8.5 and a second code agree on these.
void validate_bump(Validator& validator) {
  const std::string title = "Bumps: Mach number on the lower wall against x";
  const Series slow = GasSolved(validator, "bump").along("lower", &aero::SurfaceValue::mach);
  validator.within("peak wall Mach number, Mach 0.5", slow.over({slow.times.front(), slow.times.back()}).max,
                   0.700, 0.005);
  const Series transonic =
      GasSolved(validator, "bump", {"freestream.mach=0.675"}).along("lower", &aero::SurfaceValue::mach);
  validator.within("shock foot, Mach 0.675", steepest_place(transonic, {1.5, 1.9}), 1.715, 0.016);
  const Series fast = GasSolved(validator, "bump", {"freestream.mach=1.4", "geometry.bump.thickness=0.04"})
                          .along("lower", &aero::SurfaceValue::mach);
  validator.within("Mach number at the crest, Mach 1.4", fast.at(1.5), 1.395, 0.01);
  plot(validator, title, "Mach 0.5", slow);
  plot(validator, title, "Mach 0.675", transonic);
  plot(validator, title, "Mach 1.4", fast);
}

// The exact star state lies between x = 0.486 and 0.850.
void validate_sod(Validator& validator) {
  const GasSolved tube(validator, "sod");
  const auto one_side = [&](double aero::SurfaceValue::*quantity) {
    Series series = tube.along("sides", quantity);
    series.times.resize(series.times.size() / 2);
    series.values.resize(series.times.size());
    return series;
  };
  validator.relative("star pressure", one_side(&aero::SurfaceValue::pressure).over({0.55, 0.8}).mean,
                     0.303130, 0.01);
  validator.relative("star velocity", one_side(&aero::SurfaceValue::u).over({0.55, 0.8}).mean, 0.927453,
                     0.01);
  validator.within("shock's place", steepest_place(one_side(&aero::SurfaceValue::pressure), {0.6, 1}),
                   0.850431, 0.005);
  plot(validator, "Sod's tube: density and pressure against x", "Density",
       one_side(&aero::SurfaceValue::density));
  plot(validator, "Sod's tube: density and pressure against x", "Pressure",
       one_side(&aero::SurfaceValue::pressure));
}

// Vassberg and Jameson (2010).
void validate_naca(Validator& validator) {
  const GasSolved transonic(validator, "naca0012");
  validator.within("lift coefficient, Mach 0.8", transonic.total().lift, 0.352, 0.02);
  validator.within("drag coefficient, Mach 0.8", transonic.total().drag, 0.0225, 0.001);
  const GasSolved subsonic(validator, "naca0012", {"freestream.mach=0.5"});
  validator.within("lift coefficient, Mach 0.5", subsonic.total().lift, 0.180, 0.003);
  validator.within("drag coefficient, Mach 0.5", subsonic.total().drag, 0, 3e-4);
  plot(validator, "NACA 0012 at 1.25 deg: Cp against x", "Mach 0.8",
       transonic.along("body", &aero::SurfaceValue::cp));
  plot(validator, "NACA 0012 at 1.25 deg: Cp against x", "Mach 0.5",
       subsonic.along("body", &aero::SurfaceValue::cp));
}

void validate_gas_vortex(Validator& validator) {
  const auto error = [&](int cells) {
    const GasSolved solved(validator, "vortex", {fmt::format("grid.cells=[{0}, {0}]", cells)},
                           [](const gas::Vec2<double>& place) { return carried_vortex(place, 0); });
    double sum = 0;
    for (int node = 0; node < std::ssize(solved.flows); ++node) {
      sum += std::pow(solved.flows[node].density -
                          carried_vortex(solved.simulation.solver().mesh().place(node), 4).density,
                      2);
    }
    return std::sqrt(sum) / cells;
  };
  validator.at_least("order in density, 128 to 256 cells", std::log2(error(128) / error(256)), 2, 0.2);
}

// Taylor and Maccoll's conical flow.
void validate_cone(Validator& validator) {
  const GasSolved cone(validator, "cone");
  validator.relative("surface pressure ratio",
                     cone.along("body", &aero::SurfaceValue::pressure).over({0.3, 0.9}).mean / 101325,
                     1.80519, 0.005);
  const blocks::Block& block = cone.plan.problem.grid.blocks[0];
  const int column = block.ni - 3;
  Series pressures;
  for (int j = 0; j < block.nj; ++j) {
    pressures.add(block.at(column, j).y, cone.at(column, j).pressure);
  }
  validator.within(
      "shock angle, deg",
      std::atan2(steepest_place(pressures, {0, 10}), block.at(column, 0).x) * 180 / std::numbers::pi, 28.45,
      0.5);
}

}  // namespace bruit::verify
