// A cubic spline through points, along the length of their polygon.
#pragma once

#include <vector>

#include "core/vec.hpp"

namespace bruit::blocks {

class Spline {
 public:
  // At least three points, each apart from the last. The end pieces are parabolas.
  explicit Spline(std::vector<Vec3> points);

  double knot(std::size_t point) const { return knots_[point]; }
  double length() const { return knots_.back(); }

  Vec3 at(double s) const;
  Vec3 slope(double s) const;
  Vec3 bend(double s) const;  // the second derivative

 private:
  struct Place {
    std::size_t k;  // the piece's first point
    double width;
    double t;  // from 0 to 1 across it
  };

  Place place(double s) const;

  std::vector<Vec3> points_;
  std::vector<double> knots_;
  std::vector<Vec3> bends_;
};

}  // namespace bruit::blocks
