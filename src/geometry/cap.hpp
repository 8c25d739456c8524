// An opening as a plane figure: how far a point is beyond it, and where across it.
#pragma once

#include <vector>

#include "geometry/opening.hpp"

namespace bruit::geometry {

// The plane figure, without a name. Its area is negative if the rim runs clockwise about the normal.
Opening section_within(std::vector<Vec3> rim, const Vec3& normal);

class Cap {
 public:
  explicit Cap(const Opening& opening);

  const Vec3& normal() const { return normal_; }
  // Along the outward normal, from the cap's mean plane.
  double depth(const Vec3& point) const { return dot(point - centre_, normal_); }
  // How far the rim strays from that plane.
  double raggedness() const { return raggedness_; }

  // Whether the point, seen along the normal, is in the figure or less than `margin` outside it.
  bool covers(const Vec3& point, double margin = 0) const;
  // Around everything that the cap covers between two depths.
  Bounds prism(double from, double to, double margin) const;

  // The speed of developed laminar flow in a duct of this section, scaled so that a circle's is
  // 1 - (r/R)^2. Each chord through the point, with parts a and b, would alone give a parabola a b;
  // their harmonic mean over all angles is exact for a circle, an ellipse and a slit.
  double laminar_speed(const Vec3& point) const { return laminar_speed_at(flattened(point)); }
  // Its integral over the cap.
  double laminar_flow() const;

 private:
  Vec3 flattened(const Vec3& point) const;
  double laminar_speed_at(const Vec3& flat) const;

  Vec3 centre_;
  Vec3 normal_;
  Vec3 across_;
  double radius_;
  std::vector<std::vector<Vec3>> loops_;  // the rim and then the holes, flattened
  double raggedness_ = 0;
  double clear_radius_ = 0;  // every point this close to the centre is covered
};

}  // namespace bruit::geometry
