// A sphere, which a 2D grid through its centre sees as a circle.
#pragma once

#include "geometry/trace_level_set.hpp"

namespace bruit::geometry {

class Ball : public Region {
 public:
  Ball(const Vec3& centre, double radius) : centre_(centre), radius_(radius) {}

  Bounds bounds() const override {
    return {centre_ - Vec3{1, 1, 1} * radius_, centre_ + Vec3{1, 1, 1} * radius_};
  }
  std::vector<Crossing> crossings(const Grid& grid, std::span<const Int3> links,
                                  Planes planes) const override {
    return trace_level_set(*this, bounds(), grid, links, planes);
  }

  // As a level set.
  bool inside(const Vec3& point) const { return norm(point - centre_) < radius_; }
  int patch(const Vec3&) const { return wall_patch; }
  Ball near(const Vec3& centre, double reach) const {
    return {centre_, std::abs(norm(centre - centre_) - radius_) > reach ? 0 : radius_};
  }
  bool empty() const { return radius_ == 0; }

 private:
  Vec3 centre_;
  double radius_;
};

}  // namespace bruit::geometry
