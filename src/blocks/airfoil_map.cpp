#include "blocks/airfoil_map.hpp"

#include <algorithm>
#include <numbers>

#include "core/bisect.hpp"
#include "core/error.hpp"

namespace bruit::blocks {
namespace {

using Complex = AirfoilMap::Complex;
using std::numbers::pi;

constexpr int surface_samples = 16384;
constexpr int base_samples = 512;
constexpr int modes = 128;

Complex complex_of(const Vec3& point) {
  return {point.x, point.y};
}

// From 0 to 1, slowly at both ends, where opening a corner spreads the samples out.
double eased(double t) {
  return std::pow(std::sin(pi / 2 * t), 2);
}

// Half the nose's radius inside it: the focus of the parabola that fits there.
Complex focus_of(const Spline& spline) {
  double sharpest = 0;
  Vec3 focus;
  for (int k = 0; k < surface_samples; ++k) {
    const double s = spline.length() * k / surface_samples;
    const Vec3 slope = spline.slope(s);
    const double curvature = cross(spline.bend(s), slope).z / std::pow(norm(slope), 3);
    if (spline.at(s).x < 0.03 && curvature > sharpest) {
      sharpest = curvature;
      focus = spline.at(s) + unit({slope.y, -slope.x, 0}) / (2 * curvature);
    }
  }
  return complex_of(focus);
}

}  // namespace

AirfoilMap::AirfoilMap(const Outline& outline)
    : spline_(outline), blunt_(outline.front() != outline.back()), focus_(focus_of(spline_)) {
  std::vector<Complex> wall(surface_samples + (blunt_ ? base_samples : 0));
  for (int k = 0; k < std::ssize(wall); ++k) {
    wall[k] = complex_of(wall_at(k));
  }
  open_corner(wall, 0);
  if (blunt_) {
    open_corner(wall, surface_samples);
  }
  tabulate(wall);
  fit_series();
  first_angle_ = angle_of(bearings_[0]);
  last_angle_ = blunt_ ? angle_of(bearings_[surface_samples]) : first_angle_ + 2 * pi;
}

Vec3 AirfoilMap::wall_at(double sample) const {
  if (sample <= surface_samples) {
    return spline_.at(spline_.length() * eased(sample / surface_samples));
  }
  const Vec3 end = spline_.at(spline_.length());
  return end + (spline_.at(0) - end) * eased((sample - surface_samples) / base_samples);
}

void AirfoilMap::open_corner(std::vector<Complex>& wall, std::size_t corner) {
  const std::size_t count = wall.size();
  const Complex hinge = wall[corner];
  // Once round the wall from the corner. On a cambered section the argument passes the principal range, so
  // it is followed continuously, and its branch is fixed ahead of the nose.
  std::vector<Complex> logs(count);
  std::size_t nose = 1;
  for (std::size_t k = 1; k < count; ++k) {
    const Complex point = wall[(corner + k) % count];
    const Complex value = std::log((point - hinge) / (point - focus_));
    const double before = logs[k - 1].imag();
    logs[k] = {value.real(), before + std::remainder(value.imag() - before, 2 * pi)};
    nose = value.real() > logs[nose].real() ? k : nose;
  }
  const Complex branch{0, 2 * pi * std::round(logs[nose].imag() / (2 * pi))};
  const double power = std::abs(logs[count - 1].imag() - logs[1].imag()) / pi;
  for (std::size_t k = 1; k < count; ++k) {
    const Complex ratio = std::exp((logs[k] - branch) / power);
    wall[(corner + k) % count] = (hinge - focus_ * ratio) / (1.0 - ratio);
  }
  hinges_.insert(hinges_.begin(), {hinge, power});
}

void AirfoilMap::tabulate(const std::vector<Complex>& wall) {
  double perimeter = 0;
  for (std::size_t k = 0; k < wall.size(); ++k) {
    const Complex next = wall[(k + 1) % wall.size()];
    perimeter += std::abs(next - wall[k]);
    centre_ += std::abs(next - wall[k]) * (next + wall[k]) / 2.0;
  }
  centre_ /= perimeter;
  double bearing = 0;
  bool rises = true;
  for (std::size_t k = 0; k <= wall.size(); ++k) {
    const Complex value = std::log(wall[k % wall.size()] - centre_);
    const double step = std::remainder(-value.imag() - bearing, 2 * pi);
    rises = rises && (k == 0 || step > 0);
    bearing += step;
    bearings_.push_back(bearing);
    log_radii_.push_back(value.real());
  }
  // An outside angle of more than a turn means that the surfaces have crossed.
  const bool crossed =
      std::any_of(hinges_.begin(), hinges_.end(), [](const Hinge& hinge) { return hinge.power > 2.02; });
  if (!rises || crossed || std::abs(bearing - bearings_[0] - 2 * pi) > 1) {
    throw InputError(
        "no grid can be wrapped round this airfoil. Check that its surfaces do not cross and that its nose "
        "is round, or give a mesh.");
  }
}

double AirfoilMap::sample_at(double bearing) const {
  bearing -= 2 * pi * std::floor((bearing - bearings_[0]) / (2 * pi));
  const auto after = std::upper_bound(bearings_.begin() + 1, bearings_.end() - 1, bearing);
  return static_cast<double>(after - bearings_.begin()) - (*after - bearing) / (*after - *(after - 1));
}

double AirfoilMap::log_radius_at(double sample) const {
  const std::size_t k = std::min(static_cast<std::size_t>(sample), log_radii_.size() - 2);
  return std::lerp(log_radii_[k], log_radii_[k + 1], sample - static_cast<double>(k));
}

// The log radius and the twist of the bearing are conjugate functions of the angle, and each gives the other.
void AirfoilMap::fit_series() {
  constexpr int points = 4 * modes;
  std::vector<Complex> roots(points);
  for (int m = 0; m < points; ++m) {
    roots[m] = std::polar(1.0, -2 * pi * m / points);
  }
  std::vector<double> twists(points);
  double change = 1;
  for (int pass = 0; pass < 100 && change > 1e-9; ++pass) {
    terms_.assign(modes, 0);
    for (int m = 0; m < points; ++m) {
      const double log_radius = log_radius_at(sample_at(2 * pi * m / points - twists[m]));
      for (int n = 0; n < modes; ++n) {
        terms_[n] += log_radius * roots[n * m % points];
      }
    }
    for (int n = 0; n < modes; ++n) {
      // A sudden end to the series would ripple the spacing.
      terms_[n] *= (n == 0 ? 1.0 : 2.0) / points * std::exp(-8 * std::pow(1.0 * n / modes, 4));
    }
    change = 0;
    for (int m = 0; m < points; ++m) {
      const double step = series(2 * pi * m / points, 0).imag() - twists[m];
      twists[m] += 0.7 * step;
      change = std::max(change, std::abs(step));
    }
  }
}

Complex AirfoilMap::series(double angle, double height) const {
  const Complex inverse = std::polar(std::exp(-height), angle);
  // Away from the wall the higher terms are below rounding.
  const int count = height * modes > 32 ? static_cast<int>(32 / height) + 1 : modes;
  Complex sum;
  for (int n = count - 1; n >= 0; --n) {
    sum = sum * inverse + terms_[n];
  }
  return sum;
}

double AirfoilMap::angle_of(double bearing) const {
  return bisect(bearing - pi, bearing + pi,
                [&](double angle) { return angle - series(angle, 0).imag() < bearing; });
}

AirfoilMap::Ray AirfoilMap::ray(double angle) const {
  const Complex sum = series(angle, 0);
  const double sample = angle == first_angle_  ? 0
                        : angle == last_angle_ ? surface_samples
                                               : sample_at(angle - sum.imag());
  Ray ray{angle, wall_at(sample), log_radius_at(sample) - sum.real(), {}};
  ray.offset = ray.foot - at(ray, 0);
  return ray;
}

Vec3 AirfoilMap::at(const Ray& ray, double height) const {
  const Complex sum = series(ray.angle, height) + ray.missed * std::exp(-height * modes / 4);
  Complex point = centre_ + std::exp(Complex{height, -ray.angle} + sum);
  for (const Hinge& hinge : hinges_) {
    const Complex opened = (point - hinge.corner) / (point - focus_);
    const Complex ratio =
        std::polar(std::pow(std::norm(opened), hinge.power / 2), hinge.power * std::arg(opened));
    point = (hinge.corner - focus_ * ratio) / (1.0 - ratio);
  }
  return Vec3{point.real(), point.imag(), 0} + ray.offset;
}

double AirfoilMap::height_of(double radius) const {
  // From afar, closing a corner shrinks the plane by its power.
  for (const Hinge& hinge : hinges_) {
    radius *= hinge.power;
  }
  return std::log(radius) - terms_[0].real();
}

}  // namespace bruit::blocks
