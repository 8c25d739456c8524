// An ideal gas at a point. Density and the speed of sound are 1 in the free stream, and lengths are in
// reference lengths, so the temperature is gamma p / density.
#pragma once

#include "compute/quick.hpp"

namespace bruit::gas {

using compute::each;
using compute::larger;
using compute::magnitude;
using compute::quick_inverse;
using compute::quick_root;
using compute::select;
using compute::smaller;

template <class T>
struct Vec2 {
  T x;
  T y;

  BRUIT_INLINE Vec2 operator+(const Vec2& b) const { return {x + b.x, y + b.y}; }
  BRUIT_INLINE Vec2 operator-(const Vec2& b) const { return {x - b.x, y - b.y}; }
  BRUIT_INLINE Vec2 operator*(const T& s) const { return {x * s, y * s}; }
  template <class U>
  BRUIT_INLINE Vec2<U> as() const {
    return {U(x), U(y)};
  }
};

template <class T>
BRUIT_INLINE T dot(const Vec2<T>& a, const Vec2<T>& b) {
  return a.x * b.x + a.y * b.y;
}

// For each unit of volume; also their fluxes and changes.
template <class T>
struct Conserved {
  T mass;
  Vec2<T> momentum;
  T energy;

  BRUIT_INLINE static Conserved zero() { return {T(0), {T(0), T(0)}, T(0)}; }
  BRUIT_INLINE Conserved operator+(const Conserved& b) const {
    return {mass + b.mass, momentum + b.momentum, energy + b.energy};
  }
  BRUIT_INLINE Conserved operator-(const Conserved& b) const {
    return {mass - b.mass, momentum - b.momentum, energy - b.energy};
  }
  BRUIT_INLINE Conserved operator*(const T& s) const { return {mass * s, momentum * s, energy * s}; }
  template <class U>
  BRUIT_INLINE Conserved<U> as() const {
    return {U(mass), momentum.template as<U>(), U(energy)};
  }
};

template <class T>
struct Primitive {
  T density;
  Vec2<T> velocity;
  T pressure;
};

template <class T>
BRUIT_INLINE Primitive<T> primitive(const Conserved<T>& u, const T& gamma) {
  const Vec2<T> velocity = u.momentum * quick_inverse(u.mass);
  return {u.mass, velocity, (gamma - T(1)) * (u.energy - T(0.5) * dot(u.momentum, velocity))};
}

template <class T>
BRUIT_INLINE Conserved<T> conserved(const Primitive<T>& w, const T& gamma) {
  return {w.density, w.velocity * w.density,
          w.pressure * quick_inverse(gamma - T(1)) + T(0.5) * w.density * dot(w.velocity, w.velocity)};
}

// What the scheme needs of a node.
template <class T>
struct Point {
  Conserved<T> state;
  T pressure;
  T inverse_density;
  Vec2<T> place;

  BRUIT_INLINE Vec2<T> velocity() const { return state.momentum * inverse_density; }

  // Through a face with this normal, which is as long as the face is large.
  BRUIT_INLINE Conserved<T> flux(const Vec2<T>& normal) const {
    const T mass = dot(state.momentum, normal);
    const T volume = mass * inverse_density;
    return {mass, state.momentum * volume + normal * pressure, (state.energy + pressure) * volume};
  }
};

template <class T>
BRUIT_INLINE Point<T> point_of(const Conserved<T>& u, const Vec2<T>& place, const T& gamma) {
  const T inverse = quick_inverse(u.mass);
  return {u, (gamma - T(1)) * (u.energy - T(0.5) * inverse * dot(u.momentum, u.momentum)), inverse, place};
}

}  // namespace bruit::gas
