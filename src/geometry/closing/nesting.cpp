// Rays leave from samples of each shell, and one pass over all triangles counts their crossings.
#include "geometry/closing/nesting.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "core/error.hpp"
#include "geometry/closing/places.hpp"

namespace bruit::geometry::closing {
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
    const double depth = 1e-3 * shells[s].volume / shells[s].extent.area;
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

}  // namespace

std::vector<std::vector<std::size_t>> find_hosts(const std::vector<Shell>& shells) {
  std::vector<std::vector<std::size_t>> hosts(shells.size());
  if (shells.size() < 2) {
    return hosts;
  }
  const Vec3 origin = shells[0].extent.centre;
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

}  // namespace bruit::geometry::closing
