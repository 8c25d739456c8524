// Ni's form of the Lax-Wendroff scheme (AIAA Journal 20, 1982), with Hall's weights at the nodes (1985).
//
// A cell's residual R would change it by dU = -R / w, where its weight w is its volume over its time step.
// Each corner gets -R / 4, and half the change that dU makes in the flux across the diagonal that faces it:
//
//   share = -R / 4 +- (dF/dU dU) . n / 2,     a node's change = sum of shares / sum of w / 4
#pragma once

#include "gas/scheme/viscous.hpp"

namespace bruit::gas {

// The flow at a cell's centre.
template <class T>
struct Centre {
  Vec2<T> velocity;
  T inverse_density;
  T enthalpy;  // total
  T temperature;

  BRUIT_INLINE Centre(const Point<T>& p, const T& gamma)
      : velocity(p.velocity()),
        inverse_density(p.inverse_density),
        enthalpy((p.state.energy + p.pressure) * p.inverse_density),
        temperature(gamma * p.pressure * p.inverse_density) {}
};

template <class T>
struct Pace {
  T weight;
  // A signal's speed along i and along j, times the face that it crosses, as the smoothing takes it.
  T reach_i;
  T reach_j;
};

// Sound plays no part in a boundary layer, where smoothing at its speed would swamp the viscosity.
inline constexpr double least_smoothing_mach = 0.1;

template <bool lean, class T, class Real>
BRUIT_INLINE Pace<T> pace_of(const Cell<T>& cell, const Centre<T>& flow, const Scheme<Real>& scheme,
                             const Freestream<Real>& freestream) {
  const T square_i = dot(cell.across_i(), cell.across_i());
  const T square_j = dot(cell.across_j(), cell.across_j());
  const T sound_i = quick_root(flow.temperature * square_i);
  const T sound_j = quick_root(flow.temperature * square_j);
  const T stream_i = magnitude(dot(flow.velocity, cell.across_i()));
  const T stream_j = magnitude(dot(flow.velocity, cell.across_j()));
  Pace<T> pace = {larger(stream_i + sound_i, stream_j + sound_j), stream_i + sound_i, stream_j + sound_j};
  if constexpr (!lean) {
    if (scheme.viscous) {
      const Real most = larger(Real(4.0 / 3), scheme.conduction * scheme.gamma * (scheme.gamma - 1));
      pace.weight += T(2 * most) * viscosity_at(flow.temperature, scheme, freestream) * flow.inverse_density *
                     larger(square_i, square_j) * quick_inverse(cell.area);
      const T squared_mach = dot(flow.velocity, flow.velocity) * quick_inverse(flow.temperature);
      const T kept = quick_root(smaller(T(1), T(least_smoothing_mach * least_smoothing_mach) + squared_mach));
      pace.reach_i = stream_i + kept * sound_i;
      pace.reach_j = stream_j + kept * sound_j;
    }
  }
  pace.weight = pace.weight * T(scheme.inverse_courant) + cell.area * T(scheme.inverse_step);
  if constexpr (!lean) {
    pace = {(pace.weight + cell.area * T(freestream.time_rate)) * cell.depth, pace.reach_i * cell.depth,
            pace.reach_j * cell.depth};
  }
  return pace;
}

// By the trapezium rule. Round an axis, fluxes are weighted by the radius and the pressure pushes outwards.
template <class T>
BRUIT_INLINE Conserved<T> residual_of(const Point<T> (&p)[4], const Cell<T>& cell, bool axisymmetric) {
  const auto flux = [&](int k, const Vec2<T>& normal) {
    return p[k].flux(axisymmetric ? normal * p[k].place.y : normal);
  };
  Conserved<T> residual = (flux(2, cell.towards_2) - flux(0, cell.towards_2)) +
                          (flux(3, cell.towards_3) - flux(1, cell.towards_3));
  if (axisymmetric) {
    residual.momentum.y -=
        T(0.25) * cell.area * (p[0].pressure + p[1].pressure + p[2].pressure + p[3].pressure);
  }
  return residual;
}

// Each corner gets `common`, and what the cell's change does to the fluxes. `half_change` is dU / 2.
template <class T>
BRUIT_INLINE Shares<T> distribute(Conserved<T> common, const Conserved<T>& half_change, const Cell<T>& cell,
                                  const Centre<T>& flow, const T& gamma, bool axisymmetric) {
  const Conserved<T>& d = half_change;
  const Vec2<T> slip = d.momentum - flow.velocity * d.mass;
  const T pressure = (gamma - T(1)) * (d.energy - T(0.5) * dot(flow.velocity, d.momentum + slip));
  const auto flux = [&](const Vec2<T>& face) {
    const Vec2<T> n = axisymmetric ? face * cell.depth : face;
    const T stream = dot(flow.velocity, n);
    const T turn = dot(slip, n);
    return Conserved<T>{dot(d.momentum, n), d.momentum * stream + flow.velocity * turn + n * pressure,
                        (d.energy + pressure) * stream + flow.enthalpy * turn};
  };
  if (axisymmetric) {
    common.momentum.y += T(0.25) * cell.area * pressure;
  }
  return Shares<T>::of(common, flux(cell.towards_2), flux(cell.towards_3));
}

}  // namespace bruit::gas
