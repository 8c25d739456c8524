#include "models/vessel/least_errors.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "geometry/wall/wall_mesh.hpp"

namespace bruit::vessel {
namespace {

// The mean square of the shear over the square of its mean, if it follows the speed as a laminar layer's
// does.
double peakedness(const Forecast& forecast) {
  double sum = 0;
  double squares = 0;
  for (const Demand& phase : forecast.phases) {
    sum += std::pow(phase.speed, 1.5);
    squares += std::pow(phase.speed, 3);
  }
  return sum > 0 ? static_cast<double>(forecast.phases.size()) * squares / (sum * sum) : 1;
}

}  // namespace

// The walls' slip keeps the drop across a fast throat nearly the same on grids that are all too coarse. In a
// smooth throat at Re 1000, it is too high by about 6 over the square of the cells across.
double throat_error(const Plan& plan, int opening) {
  const std::vector<geometry::Station>& stations = plan.vessel.lines().stations;
  const double viscosity = plan.vessel.fluid().kinematic_viscosity();
  double error = 0;
  for (int k = plan.vessel.lines().ends[opening]; k >= 0; k = stations[k].parent) {
    const double cells = plan.grid.cells_across(stations[k]);
    const double cell_reynolds = plan.forecast.speeds[k] * stations[k].width / cells / viscosity;
    error = std::max(error, 6 / (cells * cells) * std::min(cell_reynolds / 200, 1.0));
  }
  return error;
}

// Under a fast layer that is about a cell thick, the lattice's stress is too low and the fit's step down to
// the wall too long. The two cancel in part, and the mean shear stands still over several grids.
std::vector<Layer> wall_layers(const Plan& plan, const lattice::WallValues& wall) {
  constexpr double largest = 1.0 / 7;
  // The spacing from which that holds in full, in lengths of viscosity / sqrt(shear / density).
  constexpr double wall_units = 8;
  const lattice::Fluid& fluid = plan.vessel.fluid();
  const std::vector<double> areas = geometry::point_areas(wall.mesh);
  const double force = std::transform_reduce(areas.begin(), areas.end(), wall.tawss.begin(), 0.0);
  const double peaks = peakedness(plan.forecast);
  std::vector<Layer> layers(areas.size());
  for (std::size_t k = 0; k < areas.size() && force > 0; ++k) {
    const double spacing = plan.grid.nest.spacing_at(wall.mesh.points[k]);
    const double depth = spacing / (wall_units * fluid.kinematic_viscosity());
    layers[k] = {largest / std::max(wall.layer_cells[k], 1.0) * areas[k] * wall.tawss[k] / force,
                 depth * depth * peaks * wall.tawss[k] / fluid.density};
  }
  return layers;
}

std::vector<Layer> station_layers(const Plan& plan, const lattice::WallValues& wall) {
  const std::vector<geometry::Station>& stations = plan.vessel.lines().stations;
  const std::vector<Layer> of_points = wall_layers(plan, wall);
  std::vector<int> nearest(of_points.size());
#pragma omp parallel for
  for (std::size_t k = 0; k < nearest.size(); ++k) {
    nearest[k] = geometry::nearest_station(stations, wall.mesh.points[k]);
  }
  std::vector<Layer> layers(stations.size());
  for (std::size_t k = 0; k < nearest.size(); ++k) {
    layers[nearest[k]].add(of_points[k]);
  }
  return layers;
}

}  // namespace bruit::vessel
