// Vectors of three numbers. Being constexpr, the arithmetic also serves GPU threads.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

namespace bruit {

template <class T>
struct Vec {
  T x{};
  T y{};
  T z{};

  constexpr T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  constexpr const T& operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

  constexpr Vec operator+(const Vec& b) const { return {x + b.x, y + b.y, z + b.z}; }
  constexpr Vec operator-(const Vec& b) const { return {x - b.x, y - b.y, z - b.z}; }
  constexpr Vec operator-() const { return {-x, -y, -z}; }
  constexpr Vec operator*(const T& s) const { return {x * s, y * s, z * s}; }
  constexpr Vec operator/(const T& s) const { return {x / s, y / s, z / s}; }
  constexpr Vec& operator+=(const Vec& b) { return *this = *this + b; }
  constexpr Vec& operator-=(const Vec& b) { return *this = *this - b; }
  constexpr bool operator==(const Vec& b) const { return x == b.x && y == b.y && z == b.z; }

  template <class U>
  constexpr Vec<U> as() const {
    return {static_cast<U>(x), static_cast<U>(y), static_cast<U>(z)};
  }
};

using Vec3 = Vec<double>;
using Int3 = Vec<int>;

template <class T>
constexpr Vec<T> operator*(const std::type_identity_t<T>& s, const Vec<T>& a) {
  return a * s;
}

template <class T>
constexpr T dot(const Vec<T>& a, const Vec<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
constexpr Vec<T> cross(const Vec<T>& a, const Vec<T>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

inline double norm(const Vec3& a) {
  return std::sqrt(dot(a, a));
}

inline Vec3 unit(const Vec3& a) {
  return a / norm(a);
}

// Some unit vector at right angles to `a`.
inline Vec3 perpendicular(const Vec3& a) {
  return unit(cross(a, std::abs(a.x) < 0.6 * norm(a) ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
}

// The smallest box along the axes around the points added to it.
struct Bounds {
  Vec3 low = Vec3{1, 1, 1} * std::numeric_limits<double>::infinity();
  Vec3 high = -low;

  void add(const Vec3& point) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], point[axis]);
      high[axis] = std::max(high[axis], point[axis]);
    }
  }

  // The other box is not empty.
  void add(const Bounds& other) {
    add(other.low);
    add(other.high);
  }

  Vec3 size() const { return high - low; }
  Bounds widened(double margin) const {
    return {low - Vec3{margin, margin, margin}, high + Vec3{margin, margin, margin}};
  }
  bool meets(const Bounds& other) const {
    return low.x <= other.high.x && low.y <= other.high.y && low.z <= other.high.z && other.low.x <= high.x &&
           other.low.y <= high.y && other.low.z <= high.z;
  }
};

}  // namespace bruit
