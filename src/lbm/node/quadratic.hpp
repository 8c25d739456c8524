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
// local, so a wavefront can run it. A wall that slips (slip.hpp) or moves (motion.hpp) has e(q) = E, and
// takes A E / (1 + q) off P.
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

  // 3 w c.u, along whichever link of a pair has a correction.
  template <class L, int i, class Real>
  BRUIT_INLINE Real towards_wall(const Vec<Real>& velocity) const {
    constexpr double w = L::w(i);
    return ((links >> i & 1) != 0 ? 1 : (links >> i & 2) != 0 ? -1 : 0) * Real(3 * w) * along<L, i>(velocity);
  }
};

// The wall beside a node with corrections, where it moves with one of several panels. In cells and ticks.
struct MovingNode {
  int panel = -1;
  Vec<float> per_flow;  // its velocity for a unit flow of that panel
  Vec<float> velocity = {};
};

// What both halves of an update use. It runs after an odd step.
struct WallUpdate {
  // Of a node in `shared`, after the three of its momentum.
  static constexpr int refill = 3;
  static constexpr int density = 4;
  static constexpr int shared_per_node = 5;
  // The part of its way that a correction goes in one update.
  static constexpr double correction_rate = 0.5;

  Reader reader;
  const WallNode* nodes;
  Numbers shared;
  const MovingNode* moving;  // null for a rigid wall
  double step_share;         // of damping.hpp, which scales every rate of an update

  template <class Real>
  BRUIT_INLINE Vec<Real> wall_velocity(std::int64_t index) const {
    return moving == nullptr ? Vec<Real>{} : moving[index].velocity.as<Real>() * Real(reader.pace());
  }
  BRUIT_INLINE static std::int64_t row_of(NodeId node) { return std::int64_t{shared_per_node} * node; }
  BRUIT_INLINE Vec3 momentum_of(NodeId node) const {
    return {shared.read(row_of(node)), shared.read(row_of(node) + 1), shared.read(row_of(node) + 2)};
  }

  template <class Real>
  BRUIT_INLINE Real* shared_of(NodeId node) const {
    return static_cast<Real*>(shared.data) + row_of(node);
  }

  template <class Real>
  struct Link {
    Real fraction;
    Real flux_weight;    // A
    Real change_weight;  // G
  };
  template <class Real>
  BRUIT_INLINE static Link<Real> link_with(Real mix) {
    const Real q = bouzidi_fraction(mix);
    const Real beyond = 2 * (1 + mix * Real(mix_resolution));  // 1 / q
    return mix > 0 ? Link<Real>{q, 2, 2 * q} : Link<Real>{q, beyond, beyond - 1};
  }
};

// The terms that a node finds in its own populations. Both halves read all that they need before they branch
// or write, so that a GPU waits only once.
struct BeginWallUpdate : WallUpdate {
  const std::int32_t* order;  // of the nodes in memory, so that each line of it is fetched once

  template <class L, class Real>
  BRUIT_INLINE void on(std::int64_t index) const {
    const WallNode item = nodes[index];
    const Reader::Site site = reader.site(item.node);
    Real sent_back[L::pairs];
    each_pair<L>([&]<int i, int o>() {
      sent_back[i / 2] =
          (item.links >> i & 3) == 0 ? 0 : reader.departed<Real>(site, (item.links >> i & 1) != 0 ? o : i);
    });
    const Reader::Stored<L, Real> found = reader.stored<L, Real>(site);
    Real f[L::q];
    Reader::meet_walls(site, found, f);
    reader.meet_side<L>(site, f);
    const Moments<Real> m = moments<L>(f);
    const Vec<Real> momentum = m.momentum + (reader.force() * 0.5).as<Real>();
    Real* const own = shared_of<Real>(item.node);
    own[density] = m.density;
    each<3>([&]<int axis>() { own[axis] = momentum[axis]; });
    if (item.links == 0) {
      return;
    }
    Real leak = 0;
    each_pair<L>([&]<int i, int o>() {
      if ((item.links >> i & 3) == 0) {
        return;
      }
      constexpr double w = L::w(i);
      const bool is_forward = (item.links >> i & 1) != 0;
      const Real sign = is_forward ? 1 : -1;
      // The slot of a cut link holds the mix of bouzidi_on_leaving too, which is undone here.
      const Real mixed = larger(-found.mixes[i / 2], Real(0)) * Real(mix_resolution);
      const Real back = sent_back[i / 2];
      const Real out = ((is_forward ? found.slots[o] : found.slots[i]) - mixed * back) / (1 - mixed);
      const Link<Real> link = link_with(found.mixes[i / 2]);
      const Real flux = sign * Real(3 * w) * along<L, i>(momentum);
      const Real odd = sign * (f[i] - f[o]) / 2;
      const Real wanted = link.flux_weight * (flux - odd - link.fraction * flux) -
                          link.change_weight * ((out - back) / 2 - odd);
      const Real before = found.corrections[i / 2];
      reader.correction<L, Real>(site, i / 2) =
          before + Real(correction_rate * step_share) * (wanted - before);
      leak += out - (is_forward ? f[o] : f[i]);
    });
    if (moving != nullptr) {
      const Vec<Real> velocity = wall_velocity<Real>(index);
      each_pair<L>([&]<int i, int>() { leak -= 2 * item.towards_wall<L, i>(velocity); });
    }
    const Real before = found.corrections[L::pairs + refill_row];
    own[refill] = before;
    reader.correction<L, Real>(site, L::pairs + refill_row) =
        before + Real((refill_rate + reader.refill_haste()) * step_share) * (leak - before);
  }

  BRUIT_INLINE void operator()(std::int64_t index) const {
    reader.with_types([&]<class L, class Real>() { on<L, Real>(order[index]); });
  }
};

// The terms that it takes from its neighbours.
struct FinishWallUpdate : WallUpdate {
  template <class L, class Real>
  BRUIT_INLINE void on(std::int64_t index) const {
    const WallNode item = nodes[index];
    const Reader::Site site = reader.site(item.node);
    const Reader::Stored<L, Real> found = reader.stored<L, Real>(site);
    const std::uint32_t sharing = reader.sharing(site);
    const auto shared_along = [&](int link, bool is_read) -> const Real* {
      const NodeId other = reader.neighbour(site, link);
      return shared_of<Real>(is_read ? other : item.node);
    };
    Real excess = 0;
    each<L::q - 1>([&]<int k>() {
      excess +=
          shared_along(k + 1, (sharing >> (k + 1) & 1) != 0)[refill] - shared_of<Real>(item.node)[refill];
    });
    const Real* const slip = found.corrections + L::pairs + slip_row;
    const Vec<Real> of_wall = Vec<Real>{slip[0], slip[1], slip[2]} + wall_velocity<Real>(index);
    Real corrected[L::pairs];
    each_pair<L>([&]<int i, int o>() {
      const bool is_forward = (item.links >> i & 1) != 0;
      const bool is_backward = (item.links >> o & 1) != 0;
      const Real* const behind = is_forward ? shared_along(o, true) : shared_along(i, is_backward);
      const auto [q, weight, unused] = link_with(found.mixes[i / 2]);
      const Real flux =
          Real(correction_rate * step_share) *
          item.towards_wall<L, i>(Vec<Real>{behind[0], behind[1], behind[2]} * (q * q) - of_wall);
      corrected[i / 2] = found.corrections[i / 2] + weight / (1 + q) * flux;
    });
    each<L::pairs>([&]<int pair>() { reader.correction<L, Real>(site, pair) = corrected[pair]; });
    reader.correction<L, Real>(site, L::pairs + refill_row) =
        found.corrections[L::pairs + refill_row] + excess * Real(reader.refill_exchange() * step_share);
  }

  BRUIT_INLINE void operator()(std::int64_t index) const {
    reader.with_types([&]<class L, class Real>() { on<L, Real>(index); });
  }
};

}  // namespace bruit::lbm
