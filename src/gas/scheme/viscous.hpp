// Viscous stress and heat conduction, from the gradients at a cell's centre. Their fluxes cross the cell's
// diagonals, so that each node gets the integral round its own control volume.
#pragma once

#include "gas/scheme/cell.hpp"
#include "gas/scheme/settings.hpp"

namespace bruit::gas {

// Sutherland's law.
template <class T, class Real>
BRUIT_INLINE T viscosity_at(const T& temperature, const Scheme<Real>& scheme,
                            const Freestream<Real>& freestream) {
  return T(freestream.viscosity * (1 + scheme.sutherland)) * temperature * quick_root(temperature) *
         quick_inverse(temperature + T(scheme.sutherland));
}

template <class T, class Real>
BRUIT_INLINE Shares<T> viscous_shares(const Point<T> (&p)[4], const Cell<T>& cell, const Scheme<Real>& scheme,
                                      const Freestream<Real>& freestream) {
  Vec2<T> velocities[4];
  T temperatures[4];
  each<4>([&]<int k>() {
    velocities[k] = p[k].velocity();
    temperatures[k] = T(scheme.gamma) * p[k].pressure * p[k].inverse_density;
  });
  const Vec2<T> velocity = (velocities[0] + velocities[1] + velocities[2] + velocities[3]) * T(0.25);
  const T temperature = (temperatures[0] + temperatures[1] + temperatures[2] + temperatures[3]) * T(0.25);
  // Each gradient is left multiplied by the area.
  const auto gradient = [&](const T& even, const T& odd) {
    return cell.towards_2 * even + cell.towards_3 * odd;
  };
  const Vec2<T> even = velocities[2] - velocities[0];
  const Vec2<T> odd = velocities[3] - velocities[1];
  const Vec2<T> du = gradient(even.x, odd.x);
  const Vec2<T> dv = gradient(even.y, odd.y);
  const Vec2<T> heat =
      gradient(temperatures[2] - temperatures[0], temperatures[3] - temperatures[1]) * T(scheme.conduction);
  const T hoop = scheme.axisymmetric ? velocity.y * cell.area * quick_inverse(cell.depth) : T(0);

  const T viscosity = viscosity_at(temperature, scheme, freestream);
  const T swelling = T(2.0 / 3) * (du.x + dv.y + hoop);
  const T xx = T(2) * du.x - swelling;
  const T yy = T(2) * dv.y - swelling;
  const T xy = du.y + dv.x;
  const T scale = -viscosity * cell.depth * quick_inverse(cell.area);
  const auto flux = [&](const Vec2<T>& n) {
    const Vec2<T> traction = {xx * n.x + xy * n.y, xy * n.x + yy * n.y};
    return Conserved<T>{T(0), traction * scale, (dot(traction, velocity) + dot(heat, n)) * scale};
  };
  Conserved<T> common = Conserved<T>::zero();
  if (scheme.axisymmetric) {
    common.momentum.y = T(-0.25) * viscosity * (T(2) * hoop - swelling);
  }
  return Shares<T>::of(common, flux(cell.towards_2), flux(cell.towards_3));
}

}  // namespace bruit::gas
