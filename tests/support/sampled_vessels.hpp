// Vessels made from images of formulas, and checked for soundness on the way.
#pragma once

#include <functional>

#include "support/meshes.hpp"
#include "support/vessel_checks.hpp"
#include "surface/closing/close_vessel.hpp"
#include "surface/cutting/cut_vessel.hpp"
#include "surface/imaging/image_vessel.hpp"

namespace bruit::test {

using Field = std::function<double(const Vec3&)>;

struct Capsule {
  Vec3 from;
  Vec3 to;
  double radius = 0;

  Vec3 from_axis(const Vec3& p) const {
    return p - from -
           (to - from) * std::clamp(dot(p - from, to - from) / dot(to - from, to - from), 0.0, 1.0);
  }
  double operator()(const Vec3& p) const { return norm(from_axis(p)) - radius; }
};

inline Field united(const std::vector<Capsule>& capsules) {
  return [capsules](const Vec3& p) {
    double nearest = HUGE_VAL;
    for (const Capsule& capsule : capsules) {
      nearest = std::min(nearest, capsule(p));
    }
    return nearest;
  };
}

inline Field mask_of(const Field& field) {
  return [field](const Vec3& p) { return field(p) < 0 ? 1 : 0; };
}

inline geometry::Image sampled(geometry::Image image, const Field& field) {
  geometry::for_each_voxel(image.size, [&](const Int3& voxel) {
    image.values.push_back(static_cast<float>(field(image.to_space(voxel.as<double>()))));
  });
  return image;
}

// Of unit voxels, about the origin but not symmetrical about it.
inline geometry::Image block(const Int3& size) {
  geometry::Image image;
  image.size = size;
  image.origin = size.as<double>() / -2 + Vec3{0.31, 0.17, 0.5};
  return image;
}

inline geometry::VesselSurface vessel_in(const geometry::Image& image, const surface::LumenRule& rule = {}) {
  geometry::VesselSurface vessel = surface::image_vessel(surface::lumen_field(image, rule));
  expect_sound(vessel);
  return vessel;
}

inline geometry::VesselSurface cut(const geometry::VesselSurface& whole,
                                   const std::vector<surface::PlaneCut>& cuts) {
  geometry::VesselSurface vessel = surface::cut_vessel(whole, cuts);
  expect_sound(vessel);
  return vessel;
}

inline Capsule through_origin(const Vec3& axis, double radius) {
  return {unit(axis) * -500, unit(axis) * 500, radius};
}

inline geometry::VesselSurface short_pipe(bool capped = true) {
  return surface::close_vessel(pipe_surface({0, 0, 0}, {0, 0, 20}, 1, 64, 10, capped));
}

}  // namespace bruit::test
