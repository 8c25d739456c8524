// Flows with published computations or measurements.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "study/validate/published.hpp"
#include "study/validate/validator.hpp"

namespace bruit::study {
namespace {

// The largest gap between a line and one column of a table, whose positions are moved by `shift`.
double compare(Validator& validator, const std::string& plot, const std::string& label,
               const blood::Series& line, const published::Table& table, int column, double shift = 0) {
  Curve theirs = {plot, "published", true, {}, {}};
  double largest = 0;
  for (const std::vector<double>& row : table) {
    theirs.x.push_back(row[0] + shift);
    theirs.y.push_back(row[column]);
    const double gap = std::abs(line.at(theirs.x.back()) - row[column]);
    largest = gap <= largest ? largest : gap;
  }
  validator.curves.insert(validator.curves.end(), {{plot, label, false, line.times, line.values}, theirs});
  return largest;
}

double peak_of(const published::Table& table) {
  return std::ranges::max(table, {}, [](const std::vector<double>& row) { return row[1]; })[1];
}

double drag_on_cylinder(const Solved& solved) {
  return solved.summary.forces[0].coefficients.value().drag;
}

}  // namespace

void validate_cavity(Validator& validator) {
  int column = 1;
  for (const int reynolds : {100, 400, 1000}) {
    const Solved cavity = validator.solve("cavity", {fmt::format("fluid.viscosity={} Pa*s", 1.0 / reynolds)});
    published::Table across = published::ghia_v;
    // This entry breaks the table's own curve.
    std::erase_if(across,
                  [&](const std::vector<double>& row) { return reynolds == 400 && row[0] == 0.9063; });
    const std::string label = fmt::format("Re {}", reynolds);
    const double gap =
        std::max(compare(validator, "Cavity: u against y", label,
                         cavity.series("lines/vertical.csv", "y_m", "u_m_s"), published::ghia_u, column),
                 compare(validator, "Cavity: v against x", label,
                         cavity.series("lines/horizontal.csv", "x_m", "v_m_s"), across, column));
    validator.within("largest gap on the centre lines, " + label, gap, 0, reynolds == 1000 ? 0.025 : 0.015);
    ++column;
  }
}

void validate_cavity_3d(Validator& validator) {
  const Solved cavity = validator.solve("cavity_3d");
  const std::string plot = "Cubic cavity at Re 1000";
  const double gap =
      std::max(compare(validator, plot, "v against x", cavity.series("lines/along_x.csv", "x_m", "v_m_s"),
                       published::cube_v, 1, 0.5),
               compare(validator, plot, "u against y", cavity.series("lines/along_y.csv", "y_m", "u_m_s"),
                       published::cube_u, 1, 0.5));
  validator.within("largest gap on the centre lines, Re 1000", gap, 0, 0.015);
}

// The references are those of Schaefer and Turek (1996), Nabh (1998), and Braack and Richter (2006).
void validate_cylinder(Validator& validator) {
  const Solved solved =
      validator.solve("cylinder", {validator.quick() ? "grid.spacing=5 mm" : "grid.spacing=2.5 mm"});
  const auto pressure = [&](const std::string& probe) {
    return solved.series("probes.csv", "time_s", probe + "_pressure_pa").values.back();
  };
  validator.relative("drag coefficient, 2D-1", drag_on_cylinder(solved), 5.57953523384, 0.01);
  validator.report("pressure across it over the reference, 2D-1",
                   (pressure("front") - pressure("back")) / 0.11752016697);
}

void validate_vortex_street(Validator& validator) {
  const Solved solved = validator.solve("cylinder", {"inlets.left.speed=1 m/s", "time.duration=20 s",
                                                     "grid.spacing=1.25 mm", "time.step=31.25 us"});
  const blood::Series lift = solved.series("forces.csv", "time_s", "cylinder_fy_n");
  std::vector<double> upswings;
  for (std::size_t k = 1; k < lift.times.size(); ++k) {
    if (lift.times[k] > 15 && lift.values[k - 1] < 0 && lift.values[k] >= 0) {
      upswings.push_back(std::lerp(lift.times[k - 1], lift.times[k],
                                   lift.values[k - 1] / (lift.values[k - 1] - lift.values[k])));
    }
  }
  const double frequency =
      upswings.size() < 2 ? 0
                          : static_cast<double>(upswings.size() - 1) / (upswings.back() - upswings.front());
  constexpr double diameter = 0.1;
  validator.within("Strouhal number, 2D-2", frequency * diameter, 0.3, 0.005);
  validator.relative("peak drag coefficient, 2D-2",
                     solved.series("forces.csv", "time_s", "cylinder_fx_n").over({15, 20}).max * 2 / diameter,
                     3.23, 0.02);
  validator.report("peak lift coefficient, 2D-2 (0.99 to 1.01)", lift.over({15, 20}).max * 2 / diameter);
}

void validate_cylinder_3d(Validator& validator) {
  validator.relative("drag coefficient, 3D-1Z", drag_on_cylinder(validator.solve("cylinder_3d")), 6.185333,
                     0.01);
}

void validate_fda_nozzle(Validator& validator) {
  const blood::Series axis = validator.solve("fda_nozzle").series("lines/axis.csv", "z_m", "w_m_s");
  const double gap = compare(validator, "FDA nozzle at Re 500: w against z, m/s and m", "Bruit", axis,
                             published::fda_500, 1);
  validator.within("largest gap on the axis over the peak, Re 500", gap / peak_of(published::fda_500), 0,
                   0.1);
}

void validate_fda_turbulent(Validator& validator) {
  for (const auto& [collision, turbulence] : {std::pair("regularised", "smagorinsky"),
                                              {"regularised", "qr"},
                                              {"cumulant", "smagorinsky"},
                                              {"cumulant", "qr"},
                                              {"cumulant", "none"}}) {
    const std::string label = fmt::format("{}, {}", collision, turbulence);
    try {
      const Solved nozzle =
          validator.solve("fda_nozzle", {"inlets.nozzle_start.flow=36.4437 mL/s", "time.duration=0.8 s",
                                         "output.average_from=0.4 s", "solver.precision=f32",
                                         fmt::format("solver.collision={}", collision),
                                         fmt::format("solver.turbulence={}", turbulence)});
      const double gap =
          compare(validator, "FDA nozzle at Re 3500: mean w against z, m/s and m", label,
                  nozzle.series("lines/axis.mean.csv", "z_m", "w_m_s"), published::fda_3500, 1);
      validator.report("largest gap on the axis over the peak, Re 3500, " + label,
                       gap / peak_of(published::fda_3500));
    } catch (const FailedRun&) {
      validator.report("diverged at Re 3500, " + label, std::nan(""));
    }
  }
}

}  // namespace bruit::study
