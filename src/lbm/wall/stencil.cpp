#include "lbm/wall/stencil.hpp"

#include "geometry/fit.hpp"

namespace bruit::lbm {
namespace {

using geometry::Fit;

// A part knows nodes this far beyond its own, and the cuts of those a layer nearer.
constexpr double reach = geometry::Voxels::ghost_layers;
constexpr double cut_reach = reach - 1;
constexpr double ridge = 1e-3;

double weight_at(const Vec3& offset) {
  const double nearness = std::max(1 - dot(offset, offset) / (reach * reach), 0.0);
  return nearness * nearness;
}

// Calls visit(node, place) for the nodes less than `distance` from a point, all in cells.
template <class Visit>
void for_each_near(const geometry::Voxels& voxels, const Vec3& point, double distance, Visit visit) {
  const Vec3 low = point - Vec3{distance, distance, distance};
  const auto after = [](double value) { return static_cast<int>(std::floor(value)) + 1; };
  for (int z = after(low.z); z < point.z + distance; ++z) {
    for (int y = after(low.y); y < point.y + distance; ++y) {
      for (int x = after(low.x); x < point.x + distance; ++x) {
        const Vec3 offset = Int3{x, y, z}.as<double>() - point;
        const NodeId node =
            dot(offset, offset) < distance * distance ? voxels.find({x, y, z}) : geometry::no_node;
        if (node != geometry::no_node) {
          visit(node, Int3{x, y, z}.as<double>());
        }
      }
    }
  }
}

// The wall near a point as the lattice feels it: a height (a s^2 + 2 b s t + c t^2) / 2 over its tangent
// plane.
struct Patch {
  Vec3 origin;
  Vec3 normal;  // into the fluid
  Vec3 first = perpendicular(normal);
  Vec3 second = cross(normal, first);
  double a = 0;
  double b = 0;
  double c = 0;

  // The largest in any direction.
  double curvature() const { return std::abs(a + c) / 2 + std::hypot((a - c) / 2, b); }
  Vec3 local(const Vec3& point) const {
    return {dot(point - origin, first), dot(point - origin, second), dot(point - origin, normal)};
  }
};

// Moves the patch onto the places where links meet the wall.
Patch fitted(const Patch& guess, const std::vector<Vec3>& hits) {
  Fit<6> fit;
  Fit<6>::Row right = {};
  // The guess counts a little, which settles the fit where there are few hits.
  fit.add({1}, 0.01);
  for (const Vec3& hit : hits) {
    const auto [s, t, height] = guess.local(hit);
    const Fit<6>::Row row = {1, s, t, s * s / 2, s * t, t * t / 2};
    const double weight =
        std::abs(height) < 0.3 + std::sqrt(s * s + t * t) / 2 ? weight_at(hit - guess.origin) : 0;
    fit.add(row, weight);
    for (std::size_t k = 0; k < row.size(); ++k) {
      right[k] += weight * height * row[k];
    }
  }
  const auto [height, slope_s, slope_t, a, b, c] = fit.solve(right, ridge);
  const Vec3 normal = unit(guess.normal - guess.first * slope_s - guess.second * slope_t);
  const Vec3 first = unit(guess.first - normal * dot(guess.first, normal));
  Patch patch = {guess.origin + guess.normal * height, normal, first, cross(normal, first), a, b, c};
  // A bend tighter than this is a corner, which no parabola follows.
  const double limit = std::min(1.0, 0.4 / (patch.curvature() + 1e-9));
  for (double* part : {&patch.a, &patch.b, &patch.c}) {
    *part *= limit;
  }
  return patch;
}

Patch patch_at(const geometry::Voxels& voxels, const Vec3& point, const Vec3& inwards) {
  std::vector<Vec3> hits;
  for_each_near(voxels, point, cut_reach, [&](NodeId node, const Vec3& place) {
    for (const geometry::Cut& cut : voxels.cuts_from(node)) {
      const Vec3 link = voxels.links()[cut.link].as<double>();
      if (cut.patch == geometry::wall_patch && dot(link, inwards) < 0) {
        hits.push_back(place + link * cut.fraction);
      }
    }
  });
  return fitted(fitted({point, inwards}, hits), hits);
}

// A node as the patch sees it.
struct Sample {
  NodeId node = 0;
  double nearness = 0;
  double s = 0;
  double t = 0;
  double y = 0;
  Vec3 normal;  // of the wall beneath it

  // The nearer a node is to the wall, the more of its populations come from the wall's rule. At a low
  // viscosity those make its stress too small, by over a tenth within a third of a cell.
  double weight() const { return nearness * std::max(y, 0.05); }
};

std::vector<Sample> samples_near(const geometry::Voxels& voxels, const std::vector<bool>& hidden,
                                 const Vec3& point, const Patch& patch) {
  std::vector<Sample> samples;
  for_each_near(voxels, point, reach, [&](NodeId node, const Vec3& place) {
    const auto [s, t, height] = patch.local(place);
    const double slope_s = patch.a * s + patch.b * t;
    const double slope_t = patch.b * s + patch.c * t;
    const Vec3 normal = patch.normal - patch.first * slope_s - patch.second * slope_t;
    const double y = (height - (slope_s * s + slope_t * t) / 2) / norm(normal);
    // A node below the wall is in another lumen.
    if (y > -0.1 && !hidden[node]) {
      // An opening's rule disturbs the nodes that it touches.
      const bool is_disturbed = norm(place - point) < cut_reach && voxels.touches_opening(node);
      samples.push_back({node, weight_at(place - point) * (is_disturbed ? 0.01 : 1), s, t, y, unit(normal)});
    }
  });
  return samples;
}

// The inverse of 1 + depth (tr K + K) in the tangent plane, and zero across it.
Symmetric<float> curvature_correction(const Patch& patch, double depth) {
  // Over a ridge it must stay well clear of zero.
  const double lowest = 1.5 * (patch.a + patch.c) - std::hypot((patch.a - patch.c) / 2, patch.b);
  depth = std::min(depth, 0.7 / std::max(-lowest, 1e-9));
  const double ss = 1 + depth * (2 * patch.a + patch.c);
  const double st = depth * patch.b;
  const double tt = 1 + depth * (patch.a + 2 * patch.c);
  const auto entry = [&](int i, int j) {
    const Vec3& u = patch.first;
    const Vec3& v = patch.second;
    return static_cast<float>((tt * u[i] * u[j] - st * (u[i] * v[j] + v[i] * u[j]) + ss * v[i] * v[j]) /
                              (ss * tt - st * st));
  };
  return {entry(0, 0), entry(1, 1), entry(2, 2), entry(0, 1), entry(0, 2), entry(1, 2)};
}

}  // namespace

WallStencil wall_stencil(const geometry::Voxels& voxels, const std::vector<bool>& hidden,
                         const geometry::Site& site, Walls walls) {
  const Vec3 point = voxels.grid().to_grid(site.position);
  const Patch patch = patch_at(voxels, point, -voxels.grid().along_grid(site.normal));
  const std::vector<Sample> samples = samples_near(voxels, hidden, point, patch);
  if (samples.size() < 3) {
    return {};
  }
  const auto for_stress = [&](const Sample& at) {
    return Fit<4>::Row{1, at.s, at.t,
                       at.y * at.y * (walls == Walls::quadratic ? std::sqrt(std::abs(at.y)) : 1)};
  };
  const auto for_slope = [](const Sample& at) { return Fit<4>::Row{1, at.s, at.t, at.y}; };
  // A plane would smooth away a fifth of an eddy that is ten cells long, and its shear with it. The ridge
  // takes the parabola away where the stencil reaches a vessel's axis, and cannot tell it from the depth.
  const double bend = std::max(1 / reach - patch.curvature(), 0.0);
  const auto for_mean = [&](const Sample& at) {
    return Fit<6>::Row{1, at.s, at.t, bend * at.s * at.s, bend * at.s * at.t, bend * at.t * at.t};
  };
  Fit<4> stress;
  Fit<4> slope;
  Fit<6> mean;
  for (const Sample& sample : samples) {
    stress.add(for_stress(sample), sample.weight());
    slope.add(for_slope(sample), sample.weight());
    mean.add(for_mean(sample), sample.nearness);
  }
  const Fit<4>::Row at_wall = stress.influence(0, ridge);
  const Fit<4>::Row along_first = slope.influence(1, ridge);
  const Fit<4>::Row along_second = slope.influence(2, ridge);
  const Fit<6>::Row in_middle = mean.influence(0, ridge);
  // The fit leaves the part of the stress that is linear in y, as if it had been read at this depth.
  double depth = 0;
  double mean_depth = 0;
  for (const Sample& sample : samples) {
    depth += sample.weight() * Fit<4>::product(at_wall, for_stress(sample)) * sample.y;
    mean_depth += sample.nearness * Fit<6>::product(in_middle, for_mean(sample)) * sample.y;
  }
  depth = std::clamp(depth, 0.0, 1.0);

  WallStencil stencil;
  stencil.site.normal = patch.normal.as<float>();
  stencil.site.to_shear = curvature_correction(patch, depth);
  stencil.site.fit_depth = static_cast<float>(depth);
  stencil.site.depth = static_cast<float>(std::max(mean_depth, 0.5));
  stencil.terms.reserve(samples.size());
  for (const Sample& sample : samples) {
    const Vec3 gradient = patch.first * Fit<4>::product(along_first, for_slope(sample)) +
                          patch.second * Fit<4>::product(along_second, for_slope(sample));
    stencil.terms.push_back(
        {sample.node,
         (sample.normal * (sample.weight() * Fit<4>::product(at_wall, for_stress(sample)))).as<float>(),
         (gradient * sample.weight()).as<float>(),
         static_cast<float>(sample.nearness * Fit<6>::product(in_middle, for_mean(sample)))});
  }
  return stencil;
}

}  // namespace bruit::lbm
