#include "geometry/wall/sites.hpp"

#include <unordered_map>

#include "geometry/wall/wall_mesh.hpp"

namespace bruit::geometry {
namespace {

// Finds the sites within `reach` of a point that face its way.
class Neighbourhood {
 public:
  Neighbourhood(const std::vector<Site>& sites, const Grid& grid, double reach)
      : sites_(sites), origin_(grid.origin), reach_(reach) {}

  void add(int site) { bins_[key(bin_of(sites_[site].position))].push_back(site); }

  template <class Visit>
  void for_each_near(const Site& point, Visit visit) const {
    const Int3 low = bin_of(point.position - Vec3{reach_, reach_, reach_});
    for (int corner = 0; corner < 8; ++corner) {
      const auto bin = bins_.find(key(low + Int3{corner & 1, corner >> 1 & 1, corner >> 2}));
      for (std::size_t k = 0; bin != bins_.end() && k < bin->second.size(); ++k) {
        const Site& site = sites_[bin->second[k]];
        if (const double distance = norm(site.position - point.position);
            distance < reach_ && dot(site.normal, point.normal) > 0.2) {
          visit(bin->second[k], distance);
        }
      }
    }
  }

 private:
  Int3 bin_of(const Vec3& point) const {
    return ((point - origin_) / (2 * reach_) + Vec3{2, 2, 2}).as<int>();
  }
  static std::int64_t key(const Int3& bin) {
    return (std::int64_t{bin.z} * largest_grid_side + bin.y) * largest_grid_side + bin.x;
  }

  const std::vector<Site>& sites_;
  Vec3 origin_;
  double reach_;
  std::unordered_map<std::int64_t, std::vector<int>> bins_;
};

// A crevice too narrow for any node has no site. It takes the values at its edge.
void fill_gaps(const Mesh& wall, std::vector<std::vector<SiteShare>>& shares) {
  for (bool grows = true; grows;) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> copies;
    for (const Triangle& triangle : wall.triangles) {
      for (int corner = 0; corner < 3; ++corner) {
        if (shares[triangle[corner]].empty() && !shares[triangle[(corner + 1) % 3]].empty()) {
          copies.emplace_back(triangle[corner], triangle[(corner + 1) % 3]);
        }
      }
    }
    for (const auto& [to, from] : copies) {
      shares[to] = shares[from];
    }
    grows = !copies.empty();
  }
}

std::vector<Site> thinned(const std::vector<Site>& points, const Grid& grid, double pitch) {
  // Points in a ring or a row differ by round-off, which depends on the file's unit.
  std::vector<std::pair<std::array<std::int64_t, 3>, std::size_t>> order;
  for (std::size_t point = 0; point < points.size(); ++point) {
    const Vec3 place = grid.to_grid(points[point].position) * 16 + Vec3{0.3, 0.3, 0.3};
    order.push_back({{std::llround(place.z), std::llround(place.y), std::llround(place.x)}, point});
  }
  std::ranges::sort(order);
  std::vector<Site> sites;
  Neighbourhood chosen(sites, grid, pitch);
  for (const auto& [place, point] : order) {
    bool is_wanted = norm(points[point].normal) > 0;
    chosen.for_each_near(points[point], [&](int, double) { is_wanted = false; });
    if (is_wanted) {
      sites.push_back(points[point]);
      chosen.add(static_cast<int>(sites.size()) - 1);
    }
  }
  std::ranges::stable_sort(sites, {},
                           [&](const Site& site) { return std::floor(grid.to_grid(site.position).z); });
  return sites;
}

}  // namespace

std::vector<double> site_pitches(const Mesh& wall, const Nest& nest) {
  const std::vector<double> areas = point_areas(wall);
  std::vector<double> level_areas(nest.levels());
  for (std::size_t point = 0; point < areas.size(); ++point) {
    level_areas[nest.level_at(wall.points[point])] += areas[point];
  }
  std::vector<double> pitches;
  for (int level = 0; level < nest.levels(); ++level) {
    // In steps, so that round-off in the sum changes nothing.
    const double cells = std::sqrt(level_areas[level] / 1e5) / nest.grid(level).spacing;
    pitches.push_back(std::max(std::ceil(4 * cells) / 4, 1.01) * nest.grid(level).spacing);
  }
  return pitches;
}

std::vector<std::vector<Site>> choose_sites(const Mesh& wall, const Nest& nest) {
  const std::vector<Vec3> normals = point_normals(wall);
  const std::vector<double> pitches = site_pitches(wall, nest);
  std::vector<std::vector<Site>> points(nest.levels());
  for (std::size_t point = 0; point < wall.points.size(); ++point) {
    points[nest.level_at(wall.points[point])].push_back({wall.points[point], normals[point]});
  }
  for (int level = 0; level < nest.levels(); ++level) {
    points[level] = thinned(points[level], nest.grid(level), pitches[level]);
  }
  return points;
}

std::vector<std::vector<SiteShare>> share_sites(const Mesh& wall, const Nest& nest,
                                                const std::vector<std::vector<Site>>& sites) {
  const std::vector<double> pitches = site_pitches(wall, nest);
  std::vector<Neighbourhood> levels;
  std::vector<int> firsts = {0};
  for (int level = 0; level < nest.levels(); ++level) {
    levels.emplace_back(sites[level], nest.grid(level), 1.5 * pitches[level]);
    for (int site = 0; site < std::ssize(sites[level]); ++site) {
      levels[level].add(site);
    }
    firsts.push_back(firsts.back() + static_cast<int>(sites[level].size()));
  }
  const std::vector<Vec3> normals = point_normals(wall);
  std::vector<std::vector<SiteShare>> shares(wall.points.size());
#pragma omp parallel for
  for (std::size_t point = 0; point < shares.size(); ++point) {
    float sum = 0;
    const int level = nest.level_at(wall.points[point]);
    const double reach = 1.5 * pitches[level];
    levels[level].for_each_near({wall.points[point], normals[point]}, [&](int site, double distance) {
      shares[point].push_back(
          {firsts[level] + site, static_cast<float>(reach / (distance + 1e-12 * reach) - 1)});
      sum += shares[point].back().weight;
    });
    std::erase_if(shares[point], [&](const SiteShare& share) { return !(share.weight > 1e-6F * sum); });
    for (SiteShare& share : shares[point]) {
      share.weight /= sum;
    }
  }
  fill_gaps(wall, shares);
  return shares;
}

}  // namespace bruit::geometry
