// The tasks with which wall shear is measured on the device. stencil.hpp gives the method.
#pragma once

#include "lbm/node/reader.hpp"
#include "lbm/rheology/relaxation.hpp"
#include "lbm/wall/thin_layer.hpp"

namespace bruit::lbm {

struct NodeStress {
  Symmetric<float> viscous;  // of the fluid's own viscosity, without an eddy model's
  float pressure;
  Vec<float> velocity;
  float viscosity;
};

// The viscous stress is -3 viscosity / tau times the populations' stress beyond equilibrium.
struct ReadStress {
  Reader reader;
  State state;
  const NodeId* nodes;
  NodeStress* stresses;

  BRUIT_INLINE void operator()(std::int64_t i) const {
    stresses[i] = with_stencil(reader.lattice(), [&]<class L>(L) {
      double f[L::q];
      reader.arrivals<L>(nodes[i], f);
      Moments<double> m = moments<L>(f);
      const double inertia = state.method.equilibrium == Equilibrium::standard ? 1 + m.density : 1;
      m.velocity = m.momentum * (1 / inertia);
      const Symmetric<double> s = nonequilibrium_stress<L>(f, m);
      const auto tau_with = [&](Turbulence turbulence) {
        return relaxation_time<double>(
            0.5 + 3 * state.viscosity, s, [&] { return inertia; }, state.rheology, turbulence);
      };
      const double factor = (0.5 - tau_with(Turbulence::none)) / tau_with(state.method.turbulence);
      const double squared = reader.per_tick() * reader.per_tick();
      const auto viscous = [&](double value) { return static_cast<float>(factor * squared * value); };
      return NodeStress{
          {viscous(s.xx), viscous(s.yy), viscous(s.zz), viscous(s.xy), viscous(s.xz), viscous(s.yz)},
          static_cast<float>(m.density * squared * (1.0 / 3)),
          (m.velocity * reader.per_tick()).as<float>(),
          static_cast<float>((tau_with(Turbulence::none) - 0.5) / 3 * reader.per_tick())};
    });
  }
};

// One node's part in the values at a site.
struct WallTerm {
  int node = 0;
  Vec<float> per_stress;  // the traction is the node's stress times this
  Vec<float> gradient;    // its weight in gradients along the wall
  float mean = 0;         // its weight in the mean over the stencil
};

struct WallSite {
  int first_term = 0;
  int end_term = 0;
  Vec<float> normal;
  Symmetric<float> to_shear = {};  // from the traction
  float fit_depth = 0;             // at which the fit leaves the stress, in cells
  float depth = 0;                 // of the mean
};

// Sums over time, each term weighted by its steps.
struct WallSums {
  Vec3 shear;
  double shear_size = 0;
  double slope_size = 0;  // of the shear stress, away from the wall
  double pressure = 0;

  constexpr WallSums operator+(const WallSums& b) const {
    return {shear + b.shear, shear_size + b.shear_size, slope_size + b.slope_size, pressure + b.pressure};
  }
  constexpr WallSums operator*(double s) const {
    return {shear * s, shear_size * s, slope_size * s, pressure * s};
  }
};

struct AddWall {
  const WallSite* sites;
  const WallTerm* terms;
  const NodeStress* stresses;
  double weight;
  WallSums* sums;

  BRUIT_INLINE static Vec<float> times(const Symmetric<float>& s, const Vec<float>& v) {
    return {s.xx * v.x + s.xy * v.y + s.xz * v.z, s.xy * v.x + s.yy * v.y + s.yz * v.z,
            s.xz * v.x + s.yz * v.y + s.zz * v.z};
  }

  BRUIT_INLINE void operator()(std::int64_t i) const {
    const WallSite site = sites[i];
    // The pressure dwarfs the shear, so only its differences are summed.
    const float level = stresses[terms[site.first_term].node].pressure;
    Vec<float> traction;
    Vec<float> inner;
    float pressure = 0;
    Vec<float> push;
    Vec<float> velocity;
    float viscosity = 0;
    Vec<float> slopes[3];
    for (int k = site.first_term; k < site.end_term; ++k) {
      const WallTerm term = terms[k];
      const NodeStress node = stresses[term.node];
      traction += times(node.viscous, term.per_stress);
      push += term.gradient * (level - node.pressure);
      velocity += node.velocity * term.mean;
      viscosity += node.viscosity * term.mean;
      each<3>([&]<int axis>() { slopes[axis] += term.gradient * node.velocity[axis]; });
      inner += times(node.viscous, site.normal) * term.mean;
      pressure += term.mean * (node.pressure - level);
    }
    velocity = velocity - site.normal * dot(velocity, site.normal);
    const Vec3 convection = {dot(slopes[0], velocity), dot(slopes[1], velocity), dot(slopes[2], velocity)};
    const Vec3 shear =
        with_thin_layer(times(site.to_shear, traction + push * site.fit_depth).as<double>(),
                        {site.depth, velocity.as<double>(), convection, push.as<double>(), viscosity});
    const Vec3 change = (inner - site.normal * dot(inner, site.normal)).as<double>() - shear;
    const WallSums now = {shear, sqrt(dot(shear, shear)), sqrt(dot(change, change)) / site.depth,
                          static_cast<double>(level) + pressure};
    sums[i] = sums[i] + now * weight;
  }
};

}  // namespace bruit::lbm
