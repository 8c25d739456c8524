// The tasks with which wall shear is measured on the device. stencil.hpp gives the method.
#pragma once

#include "lbm/node/reader.hpp"
#include "lbm/rheology/relaxation.hpp"

namespace bruit::lbm {

struct NodeStress {
  Symmetric<float> viscous;  // with the eddy viscosity's, since the wall bears that too
  float pressure;
};

// The viscous stress is -(1 - 1 / (2 tau)) times the populations' stress beyond equilibrium.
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
      const double tau = relaxation_time<double>(
          0.5 + 3 * state.viscosity, s, [&] { return inertia; }, state.rheology, state.method.turbulence);
      const double factor = 0.5 / tau - 1;
      const auto viscous = [&](double value) { return static_cast<float>(factor * value); };
      return NodeStress{
          {viscous(s.xx), viscous(s.yy), viscous(s.zz), viscous(s.xy), viscous(s.xz), viscous(s.yz)},
          static_cast<float>(m.density * (1.0 / 3))};
    });
  }
};

// One node's part in the values at a site.
struct WallTerm {
  int node = 0;
  Vec<float> per_stress;    // the traction is the node's stress times this
  Vec<float> per_pressure;  // and its pressure times this
  float mean = 0;           // its weight in the mean over the stencil
};

struct WallSite {
  int first_term = 0;
  int end_term = 0;
  Vec<float> normal;
  Symmetric<float> to_shear = {};  // from the traction
  float depth = 0;                 // of the mean, in cells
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
    for (int k = site.first_term; k < site.end_term; ++k) {
      const WallTerm term = terms[k];
      const NodeStress node = stresses[term.node];
      traction += times(node.viscous, term.per_stress) + term.per_pressure * (node.pressure - level);
      inner += times(node.viscous, site.normal) * term.mean;
      pressure += term.mean * (node.pressure - level);
    }
    const Vec3 shear = times(site.to_shear, traction).as<double>();
    const Vec3 change = (inner - site.normal * dot(inner, site.normal)).as<double>() - shear;
    const WallSums now = {shear, sqrt(dot(shear, shear)), sqrt(dot(change, change)) / site.depth,
                          static_cast<double>(level) + pressure};
    sums[i] = sums[i] + now * weight;
  }
};

}  // namespace bruit::lbm
