// Flows with published computations or measurements.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/extremes.hpp"
#include "verify/validate/solved.hpp"

namespace bruit::verify {
namespace {

// The first column is the position, and each other one a case.
using Published = std::vector<std::vector<double>>;

// Ghia, Ghia and Shin, J. Comput. Phys. 48 (1982): u(y) and v(x) on the centre lines at Re 100, 400 and 1000.
const Published ghia_u = {{0.0000, 0.00000, 0.00000, 0.00000},    {0.0547, -0.03717, -0.08186, -0.18109},
                          {0.0625, -0.04192, -0.09266, -0.20196}, {0.0703, -0.04775, -0.10338, -0.22220},
                          {0.1016, -0.06434, -0.14612, -0.29730}, {0.1719, -0.10150, -0.24299, -0.38289},
                          {0.2813, -0.15662, -0.32726, -0.27805}, {0.4531, -0.21090, -0.17119, -0.10648},
                          {0.5000, -0.20581, -0.11477, -0.06080}, {0.6172, -0.13641, 0.02135, 0.05702},
                          {0.7344, 0.00332, 0.16256, 0.18719},    {0.8516, 0.23151, 0.29093, 0.33304},
                          {0.9531, 0.68717, 0.55892, 0.46604},    {0.9609, 0.73722, 0.61756, 0.51117},
                          {0.9688, 0.78871, 0.68439, 0.57492},    {0.9766, 0.84123, 0.75837, 0.65928},
                          {1.0000, 1.00000, 1.00000, 1.00000}};
const Published ghia_v = {{0.0000, 0.00000, 0.00000, 0.00000},    {0.0625, 0.09233, 0.18360, 0.27485},
                          {0.0703, 0.10091, 0.19713, 0.29012},    {0.0781, 0.10890, 0.20920, 0.30353},
                          {0.0938, 0.12317, 0.22965, 0.32627},    {0.1563, 0.16077, 0.28124, 0.37095},
                          {0.2266, 0.17507, 0.30203, 0.33075},    {0.2344, 0.17527, 0.30174, 0.32235},
                          {0.5000, 0.05454, 0.05186, 0.02526},    {0.8047, -0.24533, -0.38598, -0.31966},
                          {0.8594, -0.22445, -0.44993, -0.42665}, {0.9063, -0.16914, -0.23827, -0.51550},
                          {0.9453, -0.10313, -0.22847, -0.39188}, {0.9531, -0.08864, -0.19254, -0.33714},
                          {0.9609, -0.07391, -0.15663, -0.27669}, {0.9688, -0.05906, -0.12146, -0.21388},
                          {1.0000, 0.00000, 0.00000, 0.00000}};

// Albensoeder and Kuhlmann, J. Comput. Phys. 206 (2005), tables 5 and 6: v(x) and u(y) at Re 1000, in a cube
// from -0.5 to 0.5.
const Published cube_v = {{0.5000, 0.00000},  {0.4453, -0.20623}, {0.4375, -0.22283}, {0.4297, -0.23696},
                          {0.3984, -0.27293}, {0.3281, -0.25160}, {0.2187, -0.10999}, {0.0469, -0.00612},
                          {0.0000, 0.00802},  {-0.1172, 0.03905}, {-0.2344, 0.07334}, {-0.3516, 0.12183},
                          {-0.4531, 0.33171}, {-0.4609, 0.39821}, {-0.4688, 0.48443}, {-0.4766, 0.58964},
                          {-0.5000, 1.00000}};
const Published cube_u = {{-0.5000, 0.00000},  {-0.4375, -0.21738}, {-0.4297, -0.22746}, {-0.4219, -0.23503},
                          {-0.4062, -0.24407}, {-0.3437, -0.22924}, {-0.2734, -0.17580}, {-0.2656, -0.16987},
                          {0.0000, -0.03674},  {0.3047, 0.15223},   {0.3594, 0.31117},   {0.4063, 0.43423},
                          {0.4453, 0.33511},   {0.4531, 0.29032},   {0.4609, 0.24095},   {0.4688, 0.18864},
                          {0.5000, 0.00000}};

// The US FDA's nozzle (Hariharan and others, J. Biomech. Eng. 133, 2011; doi:10.17917/C78G69): the
// centre-line speed in m/s against z in m, as the mean of those of the five measured sets that have the
// station.
const Published fda_500 = {{-0.088, 0.0871}, {-0.064, 0.0878}, {-0.048, 0.1995}, {-0.042, 0.3786},
                           {-0.02, 0.6804},  {-0.008, 0.7333}, {0.0, 0.7280},    {0.008, 0.7257},
                           {0.016, 0.7032},  {0.024, 0.6671},  {0.032, 0.6378},  {0.04, 0.6246},
                           {0.048, 0.6146},  {0.06, 0.5367},   {0.08, 0.4591}};
const Published fda_3500 = {{-0.088, 0.6214}, {-0.064, 0.6286}, {-0.048, 1.3168}, {-0.042, 2.4473},
                            {-0.02, 3.8148},  {-0.008, 3.9514}, {0.0, 3.9418},    {0.008, 3.9730},
                            {0.016, 3.9433},  {0.024, 3.9281},  {0.032, 3.5112},  {0.04, 2.2923},
                            {0.048, 1.4730},  {0.06, 0.5986},   {0.08, 0.3778}};

// The least and the most that the sets give, in kPa, for the drop between the wall's taps 90.32 mm on the
// cone's side of the step and 32 mm on the other. Reversed, the flow leaves through the cone.
struct FdaDrop {
  int reynolds = 0;
  bool is_reversed = false;
  double least = 0;
  double most = 0;
};
constexpr FdaDrop fda_drops[] = {{2000, false, 2.93, 3.50},
                                 {3500, false, 7.66, 9.57},
                                 {6500, false, 22.4, 23.9},
                                 {3500, true, 7.00, 7.43}};

// The largest gap between a line and one column of a table, whose positions are moved by `shift`.
double compare(Validator& validator, const std::string& plot, const std::string& label, const Series& line,
               const Published& table, int column, double shift = 0) {
  Curve theirs = {plot, "published", true, {}, {}};
  double largest = 0;
  for (const std::vector<double>& row : table) {
    theirs.x.push_back(row[0] + shift);
    theirs.y.push_back(row[column]);
    const double gap = std::abs(line.at(theirs.x.back()) - row[column]);
    largest = larger_or_nan(largest, gap);
  }
  validator.curves.insert(validator.curves.end(), {{plot, label, false, line.times, line.values}, theirs});
  return largest;
}

double peak_of(const Published& table) {
  return std::ranges::max(table, {}, [](const std::vector<double>& row) { return row[1]; })[1];
}

double drag_on_cylinder(const SolvedBox& solved) {
  return solved.summary().forces[0].coefficients.value().drag;
}

}  // namespace

void validate_cavity(Validator& validator) {
  int column = 1;
  for (const int reynolds : {100, 400, 1000}) {
    const SolvedBox cavity(validator, "cavity", {fmt::format("fluid.viscosity={} Pa*s", 1.0 / reynolds)});
    Published across = ghia_v;
    // This entry breaks the table's own curve.
    std::erase_if(across,
                  [&](const std::vector<double>& row) { return reynolds == 400 && row[0] == 0.9063; });
    const std::string label = fmt::format("Re {}", reynolds);
    const double gap = larger_or_nan(
        compare(validator, "Cavity: u against y", label, cavity.along("vertical", 1, 0), ghia_u, column),
        compare(validator, "Cavity: v against x", label, cavity.along("horizontal", 0, 1), across, column));
    validator.within("largest gap on the centre lines, " + label, gap, 0, reynolds == 1000 ? 0.025 : 0.015);
    ++column;
  }
}

void validate_cavity_3d(Validator& validator) {
  const SolvedBox cavity(validator, "cavity_3d");
  const std::string plot = "Cubic cavity at Re 1000";
  const double gap =
      larger_or_nan(compare(validator, plot, "v against x", cavity.along("along_x", 0, 1), cube_v, 1, 0.5),
                    compare(validator, plot, "u against y", cavity.along("along_y", 1, 0), cube_u, 1, 0.5));
  validator.within("largest gap on the centre lines, Re 1000", gap, 0, 0.015);
}

// The references are those of Schaefer and Turek (1996), Nabh (1998), and Braack and Richter (2006).
void validate_cylinder(Validator& validator) {
  const SolvedBox solved(validator, "cylinder",
                         {validator.quick() ? "grid.spacing=5 mm" : "grid.spacing=2.5 mm"});
  const auto pressure = [&](const std::string& probe) {
    const std::vector<lattice::Case::Probe>& probes = solved.model.setup().probes;
    return solved.model.probes()
        .history(std::ranges::find(probes, probe, &lattice::Case::Probe::name) - probes.begin())
        .back()
        .pressure;
  };
  validator.relative("drag coefficient, 2D-1", drag_on_cylinder(solved), 5.57953523384, 0.01);
  validator.report("pressure across it over the reference, 2D-1",
                   (pressure("front") - pressure("back")) / 0.11752016697);
}

void validate_vortex_street(Validator& validator) {
  const SolvedBox solved(
      validator, "cylinder",
      {"inlets.left.speed=1 m/s", "time.duration=20 s", "grid.spacing=1.25 mm", "time.step=31.25 us"});
  const auto& [drag, lift, across, moment] =
      std::ranges::find_if(solved.model.forces().bodies(), &box::Forces::Body::is_obstacle)->loads;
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
  validator.relative("peak drag coefficient, 2D-2", drag.over({15, 20}).max * 2 / diameter, 3.23, 0.02);
  validator.report("peak lift coefficient, 2D-2 (0.99 to 1.01)", lift.over({15, 20}).max * 2 / diameter);
}

void validate_cylinder_3d(Validator& validator) {
  validator.relative("drag coefficient, 3D-1Z", drag_on_cylinder(SolvedBox(validator, "cylinder_3d")),
                     6.185333, 0.01);
}

void validate_fda_nozzle(Validator& validator) {
  const Series axis = SolvedVessel(validator, "fda_nozzle").along("axis", 2, 2);
  const double gap =
      compare(validator, "FDA nozzle at Re 500: w against z, m/s and m", "Bruit", axis, fda_500, 1);
  validator.within("largest gap on the axis over the peak, Re 500", gap / peak_of(fda_500), 0, 0.1);
}

void validate_fda_turbulent(Validator& validator) {
  for (const FdaDrop& measured : fda_drops) {
    const std::string label =
        fmt::format("Re {}{}", measured.reynolds, measured.is_reversed ? ", reversed" : "");
    // The same volume passes in each.
    const double duration = (validator.quick() ? 700.0 : 1300.0) / measured.reynolds;
    std::vector<std::string> overrides = {
        fmt::format("time.duration={} s", duration), fmt::format("output.average_from={} s", duration / 2),
        fmt::format("inlets.inlet.flow={} mL/s", 5.20624 * measured.reynolds / 500)};
    if (measured.is_reversed) {
      overrides.insert(
          overrides.end(),
          {"geometry.tubes.nozzle.points=[[0, 0, -125], [0, 0, -62.685], [0, 0, -40], [0, 0, 0], "
           "[0, 0, 0.001], [0, 0, 50]]",
           "inlets.inlet.at=[0, 0, 50]", "outlets.outlet.at=[0, 0, -125]", "lines.axis.to=[0, 0, 40]"});
    }
    const SolvedVessel nozzle(validator, "fda_turbulent", overrides);
    const Series wall = nozzle.along("wall", 2, 3);
    const double low = 0.95 * measured.least;
    const double high = 1.05 * measured.most;
    validator.within("drop in kPa, " + label, std::abs(wall.values.front() - wall.values.back()) / 1e3,
                     (low + high) / 2, (high - low) / 2);
    const Series axis = nozzle.along("axis", 2, 2);
    if (measured.reynolds == 3500 && !measured.is_reversed) {
      const double gap = compare(validator, "FDA nozzle at Re 3500: mean w against z, m/s and m", "Bruit",
                                 axis, fda_3500, 1);
      validator.report("largest gap on the axis over the peak, " + label, gap / peak_of(fda_3500));
    } else if (measured.reynolds == 6500) {
      for (const int z : {0, 16, 32, 48}) {
        validator.report(fmt::format("m/s on the axis {} mm behind the step, {}", z, label),
                         axis.at(z * 1e-3));
      }
    }
  }
}

}  // namespace bruit::verify
