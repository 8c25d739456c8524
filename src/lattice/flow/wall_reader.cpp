#include "lattice/flow/wall_reader.hpp"

#include <algorithm>

namespace bruit::lattice {

WallReader::WallReader(const GridFlow& flow, const geometry::Mesh& wall)
    : flow_(flow),
      wall_(wall),
      meter_(flow.solver, flow.voxels, flow.hidden, geometry::choose_sites(wall, flow.voxels.grid())) {}

std::vector<double> WallReader::fingerprint() const {
  std::vector<double> fingerprint = {static_cast<double>(meter_.sites().size()), 0};
  for (std::size_t k = 0; k < meter_.sites().size(); ++k) {
    fingerprint[1] += dot(flow_.voxels.grid().to_grid(meter_.sites()[k].position), Vec3{1, 1.3, 1.7}) *
                      static_cast<double>(1 + k % 97);
  }
  return fingerprint;
}

void WallReader::add_to(Sums& sums, double steps) {
  meter_.add_to(sums.values, steps);
  sums.steps += steps;
  sums.gauge += steps * flow_.gauge();
}

void WallReader::keep(parallel::Archive& archive, const std::string& name, Sums& sums) const {
  archive.keep(name + ".steps", sums.steps);
  archive.keep(name + ".gauge", sums.gauge);
  archive.slices.push_back({name, flow_.solver.device(), sums.values.data(), sums.values.bytes()});
}

WallValues WallReader::read(const std::vector<const Sums*>& stretches) {
  Sums present = make_sums();
  add_to(present, 1);
  const std::vector<lbm::WallSums> now = meter_.read(present.values);
  double steps = 0;
  for (const Sums* stretch : stretches) {
    steps += stretch->steps;
  }
  if (steps == 0) {
    return spread_over_wall(now, now, flow_.gauge());
  }
  std::vector<lbm::WallSums> means(now.size());
  double gauge = 0;
  for (const Sums* stretch : stretches) {
    const std::vector<lbm::WallSums> sums = meter_.read(stretch->values);
    for (std::size_t k = 0; k < means.size(); ++k) {
      means[k] = means[k] + sums[k] * (1 / steps);
    }
    gauge += stretch->gauge / steps;
  }
  return spread_over_wall(now, means, gauge);
}

// The sites' values are in lattice units, along the grid's axes.
WallValues WallReader::spread_over_wall(const std::vector<lbm::WallSums>& now,
                                        const std::vector<lbm::WallSums>& means, double gauge) const {
  const geometry::Grid& grid = flow_.voxels.grid();
  const Scales& scales = flow_.scales;
  // Shear that reverses exactly has no finite residence time.
  constexpr double least_shear = 1e-6;
  WallValues found;
  for (const std::vector<geometry::SiteShare>& shares : geometry::share_sites(wall_, grid, meter_.sites())) {
    Vec3 shear;
    lbm::WallSums mean;
    // Where steady shear changes its direction from one site to the next, it does not oscillate.
    double mean_size = 0;
    for (const auto& [site, weight] : shares) {
      shear += now[site].shear * weight;
      mean = mean + means[site] * weight;
      mean_size += norm(means[site].shear) * weight;
    }
    found.shear.push_back(grid.along_space(shear) * scales.pressure());
    found.mean_shear.push_back(grid.along_space(mean.shear) * scales.pressure());
    found.tawss.push_back(mean.shear_size * scales.pressure());
    const double reversing = mean.shear_size > 0 ? 1 - mean_size / mean.shear_size : 0;
    found.osi.push_back(reversing > 1e-12 ? reversing / 2 : 0);
    found.rrt.push_back(1 / std::max(mean_size * scales.pressure(), least_shear));
    found.mean_pressure.push_back(gauge + mean.pressure * scales.pressure());
    found.layer_cells.push_back(mean.slope_size > 0 ? mean.shear_size / mean.slope_size : 0);
  }
  found.mesh = wall_;
  return found;
}

}  // namespace bruit::lattice
