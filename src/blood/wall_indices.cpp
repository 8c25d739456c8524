#include "blood/wall_indices.hpp"

namespace bruit::blood {

WallFindings wall_indices(geometry::Mesh wall, const geometry::Grid& grid, const Scales& scales,
                          const std::vector<geometry::Site>& sites, const std::vector<lbm::WallSums>& now,
                          const std::vector<lbm::WallSums>& means, double gauge) {
  // Shear that reverses exactly has no finite residence time.
  constexpr double least_shear = 1e-6;
  WallFindings found;
  for (const std::vector<geometry::SiteShare>& shares : geometry::share_sites(wall, grid, sites)) {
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
  found.mesh = std::move(wall);
  return found;
}

}  // namespace bruit::blood
