#include "surface/closing/nesting.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/error.hpp"
#include "geometry/triangle_tree.hpp"
#include "surface/closing/caps.hpp"
#include "surface/closing/hollow.hpp"
#include "surface/places.hpp"

namespace bruit::surface {
namespace {

constexpr std::size_t samples_per_shell = 1000;

// All shells as one mesh, labelled by shell.
Mesh joined_shells(const std::vector<Shell>& shells) {
  Mesh all;
  for (std::size_t s = 0; s < shells.size(); ++s) {
    all.append(shells[s].mesh);
    std::fill(all.labels.end() - std::ssize(shells[s].mesh.labels), all.labels.end(), s);
  }
  return all;
}

struct Placement {
  std::optional<std::size_t> host;  // the largest shell that holds some of it
  std::vector<Vec3> inside;         // its samples in that one
  std::vector<Vec3> outside;
  bool is_buried = false;  // whether it lies wholly in a second
};

// The shells are in order of falling volume, and only a larger one can be a host.
class Nesting {
 public:
  explicit Nesting(const std::vector<Shell>& shells)
      : shells_(shells), all_(shells.size() > 1 ? joined_shells(shells) : Mesh()), tree_(all_) {}

  Placement place_of(std::size_t s) const {
    const Shell& shell = shells_[s];
    // Just under the surface, so that shells which only touch do not count as cutting.
    const double depth = 1e-3 * shell.volume / shell.moments.area;
    const std::size_t stride = shell.mesh.triangles.size() / samples_per_shell + 1;
    std::vector<std::pair<Vec3, std::set<std::size_t>>> samples;
    std::map<std::size_t, std::size_t> counts;
    for (std::size_t t = 0; s > 0 && t < shell.mesh.triangles.size(); t += stride) {
      if (const Vec3 normal = facet_normal(shell.mesh, shell.mesh.triangles[t]); normal != Vec3{}) {
        const Vec3 point = centroid(shell.mesh, shell.mesh.triangles[t]) - normal * depth;
        for (const std::size_t host : samples.emplace_back(point, hosts_of(point, s)).second) {
          ++counts[host];
        }
      }
    }
    Placement placement;
    if (!counts.empty()) {
      placement.host = counts.begin()->first;
      placement.is_buried = std::any_of(std::next(counts.begin()), counts.end(),
                                        [&](const auto& count) { return count.second == samples.size(); });
      for (const auto& [point, hosts] : samples) {
        (hosts.contains(counts.begin()->first) ? placement.inside : placement.outside).push_back(point);
      }
    }
    return placement;
  }

  // The shells before `end` that hold the point.
  std::set<std::size_t> hosts_of(const Vec3& point, std::size_t end) const {
    std::set<std::size_t> hosts;
    for (const auto& hit : tree_.hits(point)) {
      if (const std::size_t s = all_.labels[hit.triangle]; s < end && hosts.erase(s) == 0) {
        hosts.insert(s);
      }
    }
    return hosts;
  }

  bool is_near(const Vec3& point, std::size_t s, double reach) const {
    return std::ranges::any_of(tree_.near(Bounds{point, point}.widened(reach)), [&](std::uint32_t t) {
      return std::cmp_equal(all_.labels[t], s) &&
             norm(nearest_on_triangle(all_, all_.triangles[t], point) - point) < reach;
    });
  }

 private:
  const std::vector<Shell>& shells_;
  Mesh all_;
  geometry::TriangleTree tree_;
};

// That of a round tube with the same ratio of volume to wall.
double mean_width(const Shell& shell) {
  return 4 * shell.volume / shell.moments.area;
}

// Whether a shell that is only partly in its host is an obstacle, and not a branch that was never joined to
// it. A stent sinks into the wall but stays near it. A catheter is thin, and comes a good way in through an
// opening.
bool is_placed_obstacle(const Nesting& nesting, const Placement& placement, const Shell& shell,
                        const Shell& host, const Faces& faces) {
  if (is_named_obstacle(shell, host, faces)) {
    return true;
  }
  if (has_open_end(shell)) {
    return false;
  }
  const std::size_t h = placement.host.value();
  const auto is_passed = [&](const CapPatch& cap) {
    const auto depth = [&](const Vec3& point) { return dot(cap.rim.centre - point, cap.rim.normal); };
    const double radius = std::sqrt(cap.rim.area / std::numbers::pi);
    return mean_width(shell) < thinnest_core * 2 * radius &&
           std::ranges::all_of(placement.outside, [&](const Vec3& point) { return depth(point) < 0; }) &&
           std::ranges::any_of(placement.inside,
                               [&](const Vec3& point) { return depth(point) > 2 * radius; });
  };
  const auto is_outside = [&](const CapPatch& cap) {
    return cap.holes.empty() && cap.rim.roundness() > 0.7 &&
           std::ranges::none_of(cap.rim.loop, [&](std::uint32_t point) {
             return nesting.hosts_of(shell.mesh.points[point], h + 1).contains(h);
           });
  };
  const double reach = std::min(mean_width(shell), 0.15 * mean_width(host));
  return std::ranges::any_of(host.caps, is_passed) ||
         (std::ranges::all_of(placement.outside,
                              [&](const Vec3& point) { return nesting.is_near(point, h, reach); }) &&
          std::ranges::none_of(with_caps(shell, faces).caps, is_outside));
}

// A crumb is no vessel, whatever its shape, unless the file says so.
bool is_crumb(const Shell& shell, double largest) {
  return shell.volume < 0.01 * largest &&
         (shell.caps.size() < 2 ||
          std::ranges::count(shell.caps, no_face, &CapPatch::face) == std::ssize(shell.caps));
}

// Gives the outermost shells their caps. Each wall with thickness gives way to its bore.
void open_outer_shells(std::vector<Shell>& shells, const Faces& faces, const Reading& reading) {
  std::vector<Placement> placements;
  for (const Nesting nesting(shells); placements.size() < shells.size();) {
    placements.push_back(nesting.place_of(placements.size()));
  }
  std::set<std::size_t, std::greater<>> walls;
  for (std::size_t s = 0; s < shells.size(); ++s) {
    const auto& [host, inside, outside, is_buried] = placements[s];
    if (!host || walls.contains(*host)) {
      shells[s] = bore_or_whole(with_caps(std::move(shells[s]), faces), faces, reading);
    } else if (outside.empty() && !is_buried) {
      if (std::optional<Shell> bore = bore_within(shells[*host], shells[s], faces, reading)) {
        shells[s] = std::move(*bore);
        walls.insert(*host);
      }
    }
  }
  for (const std::size_t wall : walls) {
    shells.erase(shells.begin() + static_cast<std::ptrdiff_t>(wall));
  }
}

}  // namespace

std::vector<Shell> choose_shells(std::vector<Shell> shells, const Faces& faces, const Reading& reading,
                                 std::vector<Shell>& strays) {
  std::ranges::stable_sort(shells, std::greater(), &Shell::volume);
  open_outer_shells(shells, faces, reading);
  std::ranges::stable_sort(shells, std::greater(), &Shell::volume);

  const double largest = shells[0].volume;
  const bool has_openings = std::ranges::any_of(
      shells, [&](const Shell& shell) { return !shell.caps.empty() && !is_crumb(shell, largest); });
  const Nesting nesting(shells);
  std::vector<bool> is_kept;
  std::vector<bool> is_obstacle;
  for (std::size_t s = 0; s < shells.size(); ++s) {
    const Shell& shell = shells[s];
    const Placement placement = nesting.place_of(s);
    is_obstacle.push_back(placement.host.has_value());
    if (!placement.host) {
      is_kept.push_back(reading.is_solid || !is_crumb(shell, largest) ||
                        (!has_openings && shell.caps.empty()));
      continue;
    }
    const std::size_t host = *placement.host;
    if (!placement.outside.empty() &&
        (reading.is_solid ||
         !(is_obstacle[host] || is_placed_obstacle(nesting, placement, shell, shells[host], faces)))) {
      throw InputError(fmt::format(
          "Two separate parts of the surface overlap at {}. Unite them into one surface, or remove one.{}",
          place(placement.inside[0]),
          reading.is_solid ? "" : " If one is an obstacle, put that word in the name of its file or face."));
    }
    const bool is_loose_tube = has_open_end(shell) && !is_named_obstacle(shell, shells[host], faces) &&
                               reading.core != Core::obstacle;
    if (is_loose_tube && is_kept[host] && !placement.is_buried && shell.volume > 0.01 * largest) {
      throw InputError(fmt::format(
          "An open tube lies inside the vessel at {}. Keep only the lumen's surface, or close the "
          "tube if it is an obstacle.",
          place(shell.moments.centre)));
    }
    is_kept.push_back(is_kept[host] && !placement.is_buried && !is_loose_tube);
  }

  std::vector<Shell> kept;
  for (std::size_t s = 0; s < shells.size(); ++s) {
    if (is_kept[s] && is_obstacle[s]) {
      shells[s].caps.clear();
      turn_inside_out(shells[s]);
    }
    (is_kept[s] ? kept : strays).push_back(std::move(shells[s]));
  }
  return kept;
}

}  // namespace bruit::surface
