// The conformal map from the outside of a circle, w = exp(height - i angle), to the outside of an airfoil.
//
// A Karman-Trefftz map, (z - b) / (z - a) = ((Z - b) / (Z - a))^k, opens each corner b of the trailing edge
// about a point a inside the nose, which leaves a near-circle. Theodorsen and Garrick's series,
// log(Z - centre) = log w + sum c_n w^-n, does the rest. What the series misses at the wall is added to each
// ray and fades along it, so that rays start on the spline exactly.
#pragma once

#include <complex>
#include <vector>

#include "blocks/outline.hpp"
#include "blocks/spline.hpp"

namespace bruit::blocks {

class AirfoilMap {
 public:
  using Complex = std::complex<double>;

  // The image of a radius of the circle.
  struct Ray {
    double angle = 0;
    Vec3 foot;
    double missed = 0;  // by the series
    Vec3 offset;        // the same for the table of the wall
  };

  // Of an outline on its unit chord. Throws InputError if it does not open into a near-circle.
  explicit AirfoilMap(const Outline& outline);

  // Angles rise clockwise. These are where the surface starts and ends: a turn apart unless there is a base.
  double first_angle() const { return first_angle_; }
  double last_angle() const { return last_angle_; }

  // For angles within a turn that starts and ends on the trailing edge.
  Ray ray(double angle) const;
  Vec3 at(const Ray& ray, double height) const;
  // The height whose image is nearly a circle of this radius.
  double height_of(double radius) const;

 private:
  struct Hinge {
    Complex corner;
    double power;
  };

  Vec3 wall_at(double sample) const;
  void open_corner(std::vector<Complex>& wall, std::size_t corner);
  void tabulate(const std::vector<Complex>& wall);
  double sample_at(double bearing) const;
  double log_radius_at(double sample) const;
  void fit_series();
  Complex series(double angle, double height) const;
  double angle_of(double bearing) const;

  Spline spline_;
  bool blunt_;
  Complex focus_;
  std::vector<Hinge> hinges_;
  Complex centre_;
  // The near-circle, clockwise, with its first sample repeated a turn later.
  std::vector<double> bearings_;
  std::vector<double> log_radii_;
  std::vector<Complex> terms_;
  double first_angle_ = 0;
  double last_angle_ = 0;
};

}  // namespace bruit::blocks
