#include "surface/closing/close_vessel.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "surface/closing/assemble.hpp"
#include "surface/closing/caps.hpp"
#include "surface/closing/sheets.hpp"
#include "surface/closing/shell.hpp"
#include "surface/places.hpp"

namespace bruit::surface {
namespace {

constexpr std::size_t samples_per_shell = 1000;

struct Sample {
  std::size_t shell = 0;
  Vec3 point;
  Vec3 seen;                    // in the rays' frame
  std::set<std::size_t> hosts;  // crossed an odd number of times
};

// Rays run along z of this frame, which is askew so that they miss the edges of regular meshes.
Vec3 in_ray_frame(const Vec3& offset) {
  static const Vec3 z = unit({0.4273, 0.5861, 0.6884});
  static const Vec3 x = perpendicular(z);
  static const Vec3 y = cross(z, x);
  return {dot(offset, x), dot(offset, y), dot(offset, z)};
}

std::vector<Sample> take_samples(const std::vector<Shell>& shells, const Vec3& origin) {
  std::vector<Sample> samples;
  for (std::size_t s = 0; s < shells.size(); ++s) {
    const Mesh& mesh = shells[s].mesh;
    // Just under the surface, so that shells which only touch do not count as cutting.
    const double depth = 1e-3 * shells[s].volume / shells[s].moments.area;
    const std::size_t stride = mesh.triangles.size() / samples_per_shell + 1;
    for (std::size_t t = 0; t < mesh.triangles.size(); t += stride) {
      const Vec3 normal = facet_normal(mesh, mesh.triangles[t]);
      if (normal != Vec3{}) {
        const Vec3 point = centroid(mesh, mesh.triangles[t]) - normal * depth;
        samples.push_back({s, point, in_ray_frame(point - origin), {}});
      }
    }
  }
  return samples;
}

// The corners are relative to the ray's start.
bool ray_crosses(const Vec3& a, const Vec3& b, const Vec3& c) {
  const double u = cross(b, c).z;
  const double v = cross(c, a).z;
  const double w = cross(a, b).z;
  const bool within = (u > 0 && v > 0 && w > 0) || (u < 0 && v < 0 && w < 0);
  return within && (u * a.z + v * b.z + w * c.z) / u > 0;
}

void count_crossings(const std::vector<Shell>& shells, const Vec3& origin, std::vector<Sample>& samples) {
  Bounds bounds;
  for (const Sample& sample : samples) {
    bounds.add(sample.seen);
  }
  const int side = static_cast<int>(std::sqrt(samples.size())) + 1;
  const auto bin = [&](const Vec3& point, int axis) {
    const double position = side * (point[axis] - bounds.low[axis]) / bounds.size()[axis];
    return static_cast<int>(std::clamp(position, 0.0, side - 1.0));
  };
  std::vector<std::vector<Sample*>> bins(side * side);
  for (Sample& sample : samples) {
    bins[bin(sample.seen, 1) * side + bin(sample.seen, 0)].push_back(&sample);
  }

  for (std::size_t s = 0; s < shells.size(); ++s) {
    for (const Triangle& triangle : shells[s].mesh.triangles) {
      std::array<Vec3, 3> corners;
      Bounds box;
      for (int i = 0; i < 3; ++i) {
        corners[i] = in_ray_frame(shells[s].mesh.points[triangle[i]] - origin);
        box.add(corners[i]);
      }
      for (int y = bin(box.low, 1); y <= bin(box.high, 1); ++y) {
        for (int x = bin(box.low, 0); x <= bin(box.high, 0); ++x) {
          for (Sample* sample : bins[y * side + x]) {
            const Vec3& from = sample->seen;
            if (sample->shell != s && ray_crosses(corners[0] - from, corners[1] - from, corners[2] - from) &&
                sample->hosts.erase(s) == 0) {
              sample->hosts.insert(s);
            }
          }
        }
      }
    }
  }
}

// For each closed shell, the others that enclose it. Shells that are seen to cut each other are refused.
// Rays leave from samples of each shell, and one pass over all triangles counts their crossings.
std::vector<std::vector<std::size_t>> find_hosts(const std::vector<Shell>& shells) {
  std::vector<std::vector<std::size_t>> hosts(shells.size());
  if (shells.size() < 2) {
    return hosts;
  }
  const Vec3 origin = shells[0].moments.centre;
  std::vector<Sample> samples = take_samples(shells, origin);
  count_crossings(shells, origin, samples);

  for (std::size_t i = 0; i < samples.size(); ++i) {
    Sample& sample = samples[i];
    // An obstacle that stands on the wall covers samples of its own host.
    std::erase_if(sample.hosts,
                  [&](std::size_t host) { return shells[host].volume < shells[sample.shell].volume; });
    if (i == 0 || samples[i - 1].shell != sample.shell) {
      hosts[sample.shell].assign(sample.hosts.begin(), sample.hosts.end());
    } else if (const Sample& before = samples[i - 1]; before.hosts != sample.hosts) {
      throw InputError(fmt::format(
          "Two separate parts of the surface overlap at {}. Unite them into one surface, or remove one.",
          place(before.hosts.size() > sample.hosts.size() ? before.point : sample.point)));
    }
  }
  return hosts;
}

bool has_open_end(const Shell& shell) {
  return std::find(shell.mesh.labels.begin(), shell.mesh.labels.end(), no_face) != shell.mesh.labels.end();
}

void turn_inside_out(Shell& shell) {
  for (Triangle& triangle : shell.mesh.triangles) {
    std::swap(triangle[1], triangle[2]);
  }
  for (CapPatch& cap : shell.caps) {
    std::reverse(cap.rim.loop.begin(), cap.rim.loop.end());
    cap.rim.normal = -cap.rim.normal;
  }
}

// Returns the sheets that enclose a volume, closed and wound outwards. Scraps go to `strays`.
std::vector<Shell> close_sheets(std::vector<Mesh> sheets, std::vector<Shell>& strays) {
  std::vector<Shell> shells(sheets.size());
  double largest = 0;
  for (std::size_t s = 0; s < sheets.size(); ++s) {
    shells[s].mesh = std::move(sheets[s]);
    shells[s].moments = area_moments(shells[s].mesh);
    largest = std::max(largest, shells[s].moments.area);
  }
  std::vector<Shell> closed;
  for (Shell& shell : shells) {
    const double area = shell.moments.area;
    if (const std::optional<Vec3> gap = fill_gaps(shell)) {
      const bool scrap = area < 0.1 * largest || (area < largest && shell.moments.flatness() > 0.9);
      if (!scrap || (has_open_end(shell) && area > 0.01 * largest)) {
        throw InputError(
            fmt::format("The surface has a gap at {} that is neither the end of a vessel nor a small hole. "
                        "Close it, cut the vessel cleanly across, or add the face that is missing.",
                        place(*gap)));
      }
      strays.push_back(std::move(shell));
      continue;
    }
    const double volume = signed_volume(shell.mesh);
    if (volume < 0) {
      turn_inside_out(shell);
    }
    shell.volume = std::abs(volume);
    (shell.volume > 1e-7 * area * std::sqrt(area) ? closed : strays).push_back(std::move(shell));
  }
  if (closed.empty()) {
    throw InputError("The surface encloses no volume. Give the vessel's wall, with or without its caps.");
  }
  return closed;
}

// Finds the caps of the outermost shells, and says which of those a flow is meant to pass through.
std::vector<bool> find_lumens(std::vector<Shell>& shells, const std::vector<std::vector<std::size_t>>& hosts,
                              const std::vector<std::string>& face_names, double largest) {
  std::vector<bool> lumen(shells.size(), false);
  double largest_lumen = 0;
  for (std::size_t s = 0; s < shells.size(); ++s) {
    if (hosts[s].empty()) {
      Shell& shell = shells[s];
      find_caps(shell, face_names);
      // A crumb is no vessel, whatever its shape, unless the file says so.
      const auto named =
          std::ranges::count_if(shell.caps, [](const CapPatch& cap) { return cap.face != no_face; });
      lumen[s] = shell.volume < 0.01 * largest ? named > 0 && shell.caps.size() >= 2 : !shell.caps.empty();
      largest_lumen = std::max(largest_lumen, lumen[s] ? shell.volume : 0);
    }
  }
  // A vessel whose ends are all closed must not give way to a scrap that has openings.
  for (std::size_t s = 0; s < shells.size(); ++s) {
    lumen[s] = lumen[s] || (hosts[s].empty() && largest_lumen > 0 && shells[s].volume > 10 * largest_lumen);
  }
  return lumen;
}

// Keeps the lumens, with their caps found, and the obstacles within them, wound inwards.
std::vector<Shell> choose_shells(std::vector<Shell> shells, const std::vector<std::string>& face_names,
                                 std::vector<Shell>& strays) {
  const std::vector<std::vector<std::size_t>> hosts = find_hosts(shells);
  double largest = 0;
  for (const Shell& shell : shells) {
    largest = std::max(largest, shell.volume);
  }
  const std::vector<bool> lumen = find_lumens(shells, hosts, face_names, largest);
  const bool any_openings = std::find(lumen.begin(), lumen.end(), true) != lumen.end();

  std::vector<Shell> kept;
  for (std::size_t s = 0; s < shells.size(); ++s) {
    Shell& shell = shells[s];
    const bool obstacle = hosts[s].size() == 1 && (lumen[hosts[s][0]] || !any_openings);
    if (obstacle && has_open_end(shell) && shell.volume > 0.01 * largest) {
      throw InputError(fmt::format(
          "An open tube lies inside the vessel at {}. Keep only the lumen's surface, or close the "
          "tube if it is an obstacle.",
          place(shell.moments.centre)));
    }
    if (obstacle && !has_open_end(shell)) {
      turn_inside_out(shell);
      shell.volume = -shell.volume;
      kept.push_back(std::move(shell));
    } else if (lumen[s] || (hosts[s].empty() && !any_openings && shell.caps.empty())) {
      kept.push_back(std::move(shell));
    } else {
      strays.push_back(std::move(shell));
    }
  }
  return kept;
}

// A cap that was meshed apart from the wall is a stray, but it still names the opening that it lies on.
bool lend_name(const Shell& stray, std::vector<Shell>& shells) {
  const int face = stray.mesh.labels[0];
  for (Shell& shell : shells) {
    for (CapPatch& cap : shell.caps) {
      if (std::abs(norm(stray.moments.projected) - cap.rim.area) < 0.2 * cap.rim.area &&
          norm(stray.moments.centre - cap.moments.centre) < 0.1 * std::sqrt(cap.rim.area)) {
        if (std::find(shell.mesh.labels.begin(), shell.mesh.labels.end(), face) == shell.mesh.labels.end()) {
          cap.face = face;
        }
        return true;
      }
    }
  }
  return false;
}

}  // namespace

VesselSurface close_vessel(geometry::Surface surface) {
  if (surface.mesh.triangles.empty()) {
    throw InputError("The surface has no triangles. Give the vessel's wall, with or without its caps.");
  }
  std::vector<std::string> notes;
  std::vector<Vec3> dropped;
  std::vector<Shell> strays;
  Mesh mesh = weld(std::move(surface.mesh), notes);
  std::vector<Shell> shells = close_sheets(split_into_sheets(std::move(mesh), dropped), strays);
  shells = choose_shells(std::move(shells), surface.face_names, strays);

  std::vector<Vec3> replaced;
  for (const Shell& stray : strays) {
    (lend_name(stray, shells) ? replaced : dropped).push_back(stray.moments.centre);
  }
  if (!replaced.empty()) {
    notes.push_back(
        fmt::format("Replaced {}: the points did not match the wall's.", counted_places("cap", replaced)));
  }
  if (!dropped.empty()) {
    notes.push_back(fmt::format("Dropped {}.", counted_places("stray fragment", dropped)));
  }

  VesselSurface vessel = assemble(shells, surface.face_names);
  vessel.notes.insert(vessel.notes.begin(), notes.begin(), notes.end());
  remark_on_openings(vessel);
  return vessel;
}

}  // namespace bruit::surface
