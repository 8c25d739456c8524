#include "blocks/spline.hpp"

#include <algorithm>

namespace bruit::blocks {

Spline::Spline(std::vector<Vec3> points)
    : points_(std::move(points)), knots_(points_.size()), bends_(points_.size()) {
  const std::size_t last = points_.size() - 1;
  for (std::size_t k = 1; k <= last; ++k) {
    knots_[k] = knots_[k - 1] + norm(points_[k] - points_[k - 1]);
  }
  // Elimination leaves bend[k] + upper[k] bend[k + 1] in bends_[k].
  std::vector<double> upper(last, -1);
  for (std::size_t k = 1; k < last; ++k) {
    const double before = knots_[k] - knots_[k - 1];
    const double after = knots_[k + 1] - knots_[k];
    const Vec3 kink = (points_[k + 1] - points_[k]) / after - (points_[k] - points_[k - 1]) / before;
    const double pivot = 2 * (before + after) - before * upper[k - 1];
    upper[k] = after / pivot;
    bends_[k] = (6 * kink - before * bends_[k - 1]) / pivot;
  }
  bends_[last] = bends_[last - 1] / (1 + upper[last - 1]);
  for (std::size_t k = last; k-- > 0;) {
    bends_[k] -= upper[k] * bends_[k + 1];
  }
}

Spline::Place Spline::place(double s) const {
  const std::size_t k = std::upper_bound(knots_.begin() + 1, knots_.end() - 1, s) - knots_.begin() - 1;
  const double width = knots_[k + 1] - knots_[k];
  return {k, width, (s - knots_[k]) / width};
}

Vec3 Spline::at(double s) const {
  const auto [k, width, t] = place(s);
  const Vec3 sag = (2 - t) * bends_[k] + (1 + t) * bends_[k + 1];
  return (1 - t) * points_[k] + t * points_[k + 1] - sag * (t * (1 - t) * width * width / 6);
}

Vec3 Spline::slope(double s) const {
  const auto [k, width, t] = place(s);
  const Vec3 turn = (3 * t * t - 1) * bends_[k + 1] - (3 * (1 - t) * (1 - t) - 1) * bends_[k];
  return (points_[k + 1] - points_[k]) / width + turn * (width / 6);
}

Vec3 Spline::bend(double s) const {
  const auto [k, width, t] = place(s);
  return (1 - t) * bends_[k] + t * bends_[k + 1];
}

}  // namespace bruit::blocks
