#include "lattice/flow/wall_reader.hpp"

#include <algorithm>
#include <limits>

#include "geometry/cap.hpp"

namespace bruit::lattice {
namespace {

// In lattice units, along the grid's axes.
struct PointSums {
  Vec3 shear;  // at present
  lbm::WallSums mean;
  // Where steady shear changes its direction from one site to the next, it does not oscillate.
  double mean_size = 0;

  void add(const PointSums& other, double weight) {
    shear += other.shear * weight;
    mean = mean + other.mean * weight;
    mean_size += other.mean_size * weight;
  }
};

WallValues values_of(const geometry::Mesh& mesh, const std::vector<PointSums>& sums, const GridFlow& flow,
                     double gauge) {
  const geometry::Grid& grid = flow.voxels.grid();
  const double pascals = flow.scales.pressure();
  // Shear that reverses exactly has no finite residence time.
  constexpr double least_shear = 1e-6;
  WallValues found;
  for (const auto& [shear, mean, mean_size] : sums) {
    found.shear.push_back(grid.along_space(shear) * pascals);
    found.mean_shear.push_back(grid.along_space(mean.shear) * pascals);
    found.tawss.push_back(mean.shear_size * pascals);
    const double reversing = mean.shear_size > 0 ? 1 - mean_size / mean.shear_size : 0;
    found.osi.push_back(reversing > 1e-12 ? reversing / 2 : 0);
    found.rrt.push_back(1 / std::max(mean_size * pascals, least_shear));
    found.mean_pressure.push_back(gauge + mean.pressure * pascals);
    found.layer_cells.push_back(mean.slope_size > 0 ? mean.shear_size / mean.slope_size : 0);
  }
  found.mesh = mesh;
  return found;
}

std::vector<geometry::Site> sites_of(const geometry::Mesh& wall, const geometry::Grid& grid,
                                     const std::vector<geometry::Opening>& unread) {
  std::vector<geometry::Site> sites = geometry::choose_sites(wall, grid);
  for (const geometry::Opening& opening : unread) {
    const geometry::Cap cap(opening);
    const double reach = 3 * grid.spacing + cap.raggedness();
    std::erase_if(sites, [&](const geometry::Site& site) {
      return std::abs(cap.depth(site.position)) < reach && cap.covers(site.position, grid.spacing);
    });
  }
  return sites;
}

}  // namespace

WallReader::WallReader(const GridFlow& flow, const geometry::Mesh& wall, Pieces pieces,
                       const std::vector<geometry::Opening>& unread)
    : flow_(flow),
      wall_(wall),
      pieces_(geometry::split_long_edges(wall, pieces == Pieces::fine
                                                   ? 2 * geometry::site_pitch(wall, flow.voxels.grid())
                                                   : std::numeric_limits<double>::infinity())),
      meter_(flow.solver, flow.voxels, flow.hidden, sites_of(pieces_.mesh, flow.voxels.grid(), unread)) {}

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

WallReading WallReader::read(const std::vector<const Sums*>& stretches) {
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

WallReading WallReader::spread_over_wall(const std::vector<lbm::WallSums>& now,
                                         const std::vector<lbm::WallSums>& means, double gauge) const {
  std::vector<PointSums> on_pieces;
  for (const std::vector<geometry::SiteShare>& shares :
       geometry::share_sites(pieces_.mesh, flow_.voxels.grid(), meter_.sites())) {
    PointSums& sums = on_pieces.emplace_back();
    for (const auto& [site, weight] : shares) {
      sums.add({now[site].shear, means[site], norm(means[site].shear)}, weight);
    }
  }
  std::vector<PointSums> on_points(wall_.points.size());
  for (const auto& [point, piece, weight] : geometry::shares_of_points(wall_, pieces_)) {
    on_points[point].add(on_pieces[piece], weight);
  }
  return {values_of(pieces_.mesh, on_pieces, flow_, gauge), values_of(wall_, on_points, flow_, gauge)};
}

}  // namespace bruit::lattice
