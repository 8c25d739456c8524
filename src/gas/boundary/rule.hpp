// What the boundaries at one node do to it. A corner may be both open and on a wall.
#pragma once

#include "gas/boundary/open.hpp"

namespace bruit::gas {

enum class Opening : unsigned char { none, far_field, outlet, inlet };

enum class Wall : unsigned char {
  none,
  slip,
  sharp,  // a slip wall's outer corner, which has no tangent and so only stops the flux through its faces
  stuck,  // a no-slip wall, or a slip wall's inner corner
};

template <class Real>
struct Rule {
  Opening opening = Opening::none;
  Wall wall = Wall::none;
  Vec2<Real> open_normal = {0, 0};
  Vec2<Real> from_vortex = {0, 0};
  Real outlet_pressure = 0;
  Vec2<Real> wall_normal = {0, 0};  // at a sharp corner, as long as the node's faces are large
  Vec2<Real> wall_velocity = {0, 0};
  Real wall_temperature = 0;  // or zero if it is adiabatic

  template <class To>
  Rule<To> as() const {
    return {opening,
            wall,
            open_normal.template as<To>(),
            from_vortex.template as<To>(),
            To(outlet_pressure),
            wall_normal.template as<To>(),
            wall_velocity.template as<To>(),
            To(wall_temperature)};
  }

  // What the cells let out through a sharp corner's faces, and must be given back.
  BRUIT_INLINE Conserved<Real> leak(const Point<Real>& point) const {
    Conserved<Real> flux = point.flux(wall_normal);
    flux.momentum = flux.momentum - wall_normal * point.pressure;
    return wall == Wall::sharp ? flux : Conserved<Real>::zero();
  }

  BRUIT_INLINE Conserved<Real> applied(Conserved<Real> u, const Freestream<Real>& freestream,
                                       Real gamma) const {
    if (opening != Opening::none) {
      const Primitive<Real> inner = primitive(u, gamma);
      u = conserved(opening == Opening::inlet ? at_inlet(inner, freestream.velocity, open_normal, gamma)
                    : opening == Opening::outlet
                        ? at_outlet(inner, outlet_pressure, open_normal, gamma)
                        : at_far_field(inner, far_state(freestream, from_vortex, gamma), open_normal,
                                       freestream.viscosity > 0),
                    gamma);
    }
    if (wall == Wall::slip) {
      u.momentum = u.momentum - wall_normal * dot(u.momentum, wall_normal);
    } else if (wall == Wall::stuck && wall_temperature > 0) {
      u = conserved(Primitive<Real>{u.mass, wall_velocity, u.mass * wall_temperature / gamma}, gamma);
    } else if (wall == Wall::stuck) {
      // A moving wall works on the gas as it holds it.
      const Vec2<Real> momentum = wall_velocity * u.mass;
      u = {u.mass, momentum, u.energy + dot(momentum - u.momentum, wall_velocity)};
    }
    return u;
  }
};

}  // namespace bruit::gas
