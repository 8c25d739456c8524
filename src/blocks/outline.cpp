#include "blocks/outline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <numbers>

#include "blocks/spacing.hpp"
#include "blocks/spline.hpp"
#include "core/bisect.hpp"
#include "core/error.hpp"

namespace bruit::blocks {
namespace {

using std::numbers::pi;

constexpr double degree = pi / 180;

double turn_at(const Outline& points, std::size_t k) {
  const Vec3 before = points[k] - points[k - 1];
  const Vec3 after = points[k + 1] - points[k];
  return std::abs(std::atan2(cross(before, after).z, dot(before, after)));
}

Vec3 tail_of(const Outline& points) {
  return (points.front() + points.back()) / 2;
}

std::size_t farthest_from_tail(const Outline& points) {
  const Vec3 tail = tail_of(points);
  return std::max_element(points.begin(), points.end(),
                          [&](const Vec3& a, const Vec3& b) { return norm(a - tail) < norm(b - tail); }) -
         points.begin();
}

// Some tables close a blunt section with points across its base, whose corners a spline would round.
void drop_base_points(Outline& points) {
  const Vec3 chord = tail_of(points) - points[farthest_from_tail(points)];
  for (int end = 0; end < 2; ++end) {
    std::size_t k = 1;
    while (k + 2 < points.size() && turn_at(points, k) < degree) {
      ++k;
    }
    if (std::abs(dot(unit(points[k] - points[0]), unit(chord))) < 0.5 && turn_at(points, k) > 45 * degree) {
      points.erase(points.begin(), points.begin() + k);
    }
    std::reverse(points.begin(), points.end());
  }
}

Vec3 nose_of(const Outline& points) {
  const Vec3 tail = tail_of(points);
  const std::size_t farthest = farthest_from_tail(points);
  const double chord = norm(points[farthest] - tail);
  if (farthest < 2 || farthest + 2 >= points.size() || norm(points.front() - points.back()) > chord / 2) {
    throw InputError("the airfoil's outline does not come back to its trailing edge. Give both surfaces.");
  }
  if (norm(tail) > 0.98 * chord && std::find(points.begin(), points.end(), Vec3{}) != points.end()) {
    return {};
  }
  const Spline spline(points);
  return spline.at(bisect(spline.knot(farthest - 1), spline.knot(farthest + 1),
                          [&](double s) { return dot(spline.at(s) - tail, spline.slope(s)) > 0; }));
}

void check_corners(const Outline& points, std::vector<std::string>& warnings) {
  for (std::size_t k = 2; k + 2 < points.size(); ++k) {
    const double turn = turn_at(points, k);
    if (turn > 140 * degree) {
      throw InputError(
          fmt::format("the airfoil's outline turns by {:.0f} degrees at {:.4f} of its chord. Give "
                      "a round nose, and points in order along the surface.",
                      turn / degree, points[k].x));
    }
    if (points[k].x > 0.02 && turn > 5 * degree &&
        turn > 5 * std::max(turn_at(points, k - 1), turn_at(points, k + 1))) {
      warnings.push_back(
          fmt::format("The airfoil has a corner of {:.0f} degrees at {:.3f} of its chord, which "
                      "the grid rounds. Give more points beside it to keep it sharp.",
                      turn / degree, points[k].x));
    }
  }
}

}  // namespace

bool starts_above(const Outline& outline) {
  double area = cross(outline.back(), outline.front()).z;
  for (std::size_t k = 1; k < outline.size(); ++k) {
    area += cross(outline[k - 1], outline[k]).z;
  }
  return area > 0;
}

bool is_naca_name(std::string_view name) {
  const auto same = [](unsigned char a, unsigned char b) { return a == std::tolower(b); };
  constexpr std::string_view start = "naca";
  return (name.size() == 8 || (name.size() == 9 && name[4] == ' ')) &&
         std::equal(start.begin(), start.end(), name.begin(), same) &&
         name.find_first_not_of("0123456789", name.size() - 4) == std::string_view::npos;
}

Outline naca_outline(std::string_view name) {
  if (!is_naca_name(name)) {
    throw InputError(
        fmt::format("\"{}\" is not a four-digit NACA section. Give a name such as \"naca2412\", "
                    "or a file of coordinates.",
                    name));
  }
  const int digits = std::stoi(std::string(name.substr(name.size() - 4)));
  const std::array parts{digits / 1000, digits / 100 % 10, digits % 100};
  const double camber = parts[0] / 100.0;
  const double crest = parts[1] / 10.0;
  const double thickness = parts[2] / 100.0;
  if (thickness == 0 || (camber > 0 && crest == 0)) {
    throw InputError(fmt::format("\"{}\" has {}. Give a name such as \"naca2412\".", name,
                                 thickness == 0 ? "no thickness" : "camber but no place for it"));
  }
  constexpr int steps = 400;
  constexpr double closed_at = 1.0089304;
  Outline outline(2 * steps + 1, Vec3{1, 0, 0});
  outline[steps] = {};
  for (int k = 1; k < steps; ++k) {
    const double x = std::pow(std::sin(pi / 2 * k / steps), 2);
    const double s = x * closed_at;
    const double half = 5 * thickness / closed_at *
                        (0.2969 * std::sqrt(s) + s * (-0.1260 + s * (-0.3516 + s * (0.2843 - s * 0.1015))));
    const double reach = x < crest ? crest : 1 - crest;
    const double along = (x - crest) / reach;
    const Vec3 middle{x, camber * (1 - along * along), 0};
    const Vec3 up = unit({2 * camber * along / reach, 1, 0});
    outline[steps - k] = middle + half * up;
    outline[steps + k] = middle - half * up;
  }
  return outline;
}

Outline on_unit_chord(Outline outline, double& tilt, std::vector<std::string>& warnings) {
  const auto check_count = [&] {
    if (outline.size() < fewest_outline_points) {
      throw InputError(fmt::format("the airfoil has only {} different points. Give at least {}.",
                                   outline.size(), fewest_outline_points));
    }
  };
  Bounds bounds;
  for (const Vec3& point : outline) {
    check_between("distance of a point of the airfoil from the origin", norm(point), -1, 1e12);
    bounds.add(point);
  }
  const auto same = [&](const Vec3& a, const Vec3& b) { return norm(a - b) <= 1e-9 * norm(bounds.size()); };
  outline.erase(std::unique(outline.begin(), outline.end(), same), outline.end());
  check_count();
  drop_base_points(outline);
  check_count();

  const Vec3 nose = nose_of(outline);
  const Vec3 chord = tail_of(outline) - nose;
  for (Vec3& point : outline) {
    point = Vec3{dot(chord, point - nose), cross(chord, point - nose).z, 0} / dot(chord, chord);
  }
  tilt = std::atan2(chord.y, chord.x);
  if (starts_above(outline)) {
    std::reverse(outline.begin(), outline.end());
  }
  check_corners(outline, warnings);
  return outline;
}

Outline with_closed_tail(Outline outline) {
  const Vec3 tail{1, 0, 0};
  const Vec3 first = outline.front();
  const Vec3 last = outline.back();
  const std::size_t nose = farthest_from_tail(outline);
  for (std::size_t k = 0; k < outline.size(); ++k) {
    const Vec3& end = k < nose ? first : last;
    outline[k] += (tail - end) * (outline[k].x / end.x);
  }
  outline.front() = outline.back() = tail;
  return outline;
}

}  // namespace bruit::blocks
