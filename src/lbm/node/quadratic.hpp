// A wall that is exact for a parabola: Bouzidi's rule, plus a correction that changes every few steps.
//
// Along a cut link let e(s) = 3 w c.j at a distance s from the node, with the wall at s = q. Let g be the odd
// part of the node's populations, and D+ and D- what the collision adds to the even and the odd part. In a
// steady flow D+ is the slope of e, and Bouzidi's rule with a correction P demands (Ginzburg and d'Humieres
// 2003)
//
//   A (g + q D+) + G D- + P = 0,      A = 2, G = 2q for q < 1/2;   A = 1/q, G = 1/q - 1 otherwise.
//
// The parabola through e(-1), e(0) and e(q) = 0 has the curvature term C = e(-1) / (1 + q) - e(0) / q, so
//
//   P = A (q^2 C + e(0) - g) - G D-
//
// leaves e(0) + q D+ + q^2 C = 0, whatever the collision's rates. Taking P from the past keeps the step
// local, so a wavefront can run it. A wall that slips (slip.hpp) has e(q) = E, and takes A E / (1 + q) off P.
//
// The links of one node gain or lose fluid that in truth slides along the wall to its neighbours, and putting
// that back at the node would act as roughness. It is spread along the wall first, where nearly all of it
// cancels, and the rest is put back within a few cells of where it was lost. The spreading is a flow between
// wall nodes, which Reader::flow counts, so every section of a vessel carries the same.
#pragma once

#include "lbm/node/reader.hpp"

namespace bruit::lbm {

struct WallNode {
  NodeId node = 0;
  std::uint32_t links = 0;  // those with a correction; none for a node that is only read
};

// What both halves of an update use. It runs after an odd step.
struct WallUpdate {
  // Of a node in `shared`, after the three of its momentum.
  static constexpr int refill = 3;
  static constexpr int density = 4;
  static constexpr int shared_per_node = 5;
  // Of a node's corrections, counted from its refill, which follows one row for each pair of links.
  static constexpr int push_row = 1;
  static constexpr int speed_row = 2;
  static constexpr int slip_row = 3;
  static constexpr int rows_after_pairs = 6;
  // The part of its way that a correction goes in one update.
  static constexpr double correction_rate = 0.5;

  Reader reader;
  const WallNode* nodes;
  Numbers shared;

  BRUIT_INLINE static std::int64_t row_of(NodeId node) { return std::int64_t{shared_per_node} * node; }
  BRUIT_INLINE Vec3 momentum_of(NodeId node) const {
    return {shared.read(row_of(node)), shared.read(row_of(node) + 1), shared.read(row_of(node) + 2)};
  }

  struct Link {
    double fraction;
    double flux_weight;    // A
    double change_weight;  // G
  };
  BRUIT_INLINE static Link link_with(double mix) {
    const double q = bouzidi_fraction(mix);
    return q < 0.5 ? Link{q, 2, 2 * q} : Link{q, 1 / q, 1 / q - 1};
  }
};

// The terms that a node finds in its own populations.
struct BeginWallUpdate : WallUpdate {
  template <class L>
  BRUIT_INLINE void on(const WallNode& item) const {
    double f[L::q];
    reader.arrivals<L>(item.node, f);
    const Moments<double> m = moments<L>(f);
    const Vec3 momentum = m.momentum + reader.force() * 0.5;
    const std::int64_t row = row_of(item.node);
    shared.write(row + density, m.density);
    each<3>([&]<int axis>() { shared.write(row + axis, momentum[axis]); });
    if (item.links == 0) {
      return;
    }
    const Reader::Site site = reader.site(item.node);
    double leak = 0;
    each_pair<L>([&]<int i, int o>() {
      if ((item.links >> i & 3) == 0) {
        return;
      }
      constexpr double w = L::w(i);
      const bool is_forward = (item.links >> i & 1) != 0;
      const double sign = is_forward ? 1 : -1;
      const auto [out, back] = reader.departures(site, is_forward ? i : o);
      const Link link = link_with(reader.mix(site, i));
      const double flux = sign * 3 * w * along<L, i>(momentum);
      const double odd = sign * (f[i] - f[o]) / 2;
      const double wanted = link.flux_weight * (flux - odd - link.fraction * flux) -
                            link.change_weight * ((out - back) / 2 - odd);
      const double before = reader.correction(site, i / 2);
      reader.set_correction(site, i / 2, before + correction_rate * (wanted - before));
      leak += out - (is_forward ? f[o] : f[i]);
    });
    const double before = reader.correction(site, L::pairs);
    shared.write(row + refill, before);
    reader.set_correction(site, L::pairs, before + refill_rate * (leak - before));
  }

  BRUIT_INLINE void operator()(std::int64_t index) const {
    with_stencil(reader.lattice(), [&]<class L>(L) { on<L>(nodes[index]); });
  }
};

// The terms that it takes from its neighbours.
struct FinishWallUpdate : WallUpdate {
  template <class L>
  BRUIT_INLINE void on(const WallNode& item) const {
    const Reader::Site site = reader.site(item.node);
    Vec3 slip;
    each<3>([&]<int axis>() { slip[axis] = reader.correction(site, L::pairs + slip_row + axis); });
    const double own = shared.read(row_of(item.node) + refill);
    double excess = 0;
    each_pair<L>([&]<int i, int o>() {
      for (const int link : {i, o}) {
        if ((reader.sharing(site) >> link & 1) != 0) {
          excess += shared.read(row_of(reader.neighbour(site, link)) + refill) - own;
        }
      }
      if ((item.links >> i & 3) != 0) {
        constexpr double w = L::w(i);
        const bool is_forward = (item.links >> i & 1) != 0;
        const Vec3 behind = momentum_of(reader.neighbour(site, is_forward ? o : i));
        const auto [q, weight, unused] = link_with(reader.mix(site, i));
        const double flux = (is_forward ? 3 : -3) * w * along<L, i>(behind * (q * q) - slip);
        reader.set_correction(site, i / 2,
                              reader.correction(site, i / 2) + correction_rate * weight / (1 + q) * flux);
      }
    });
    reader.set_correction(site, L::pairs,
                          reader.correction(site, L::pairs) + excess * reader.refill_exchange());
  }

  BRUIT_INLINE void operator()(std::int64_t index) const {
    with_stencil(reader.lattice(), [&]<class L>(L) { on<L>(nodes[index]); });
  }
};

}  // namespace bruit::lbm
