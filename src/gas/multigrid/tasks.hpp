// Ni's multigrid. A coarse cell takes the change of the finer grid's node at its centre as its own, and
// distributes it as a fine cell would, with its own longer time step. The changes of all grids are then
// interpolated and added.
//
// The finest change holds the smoothing and the boundaries, so every correction vanishes with it, and the
// answer is that of the single grid.
#pragma once

#include "gas/scheme/limit.hpp"
#include "gas/scheme/ni.hpp"
#include "gas/sweep/view.hpp"

namespace bruit::gas {

// That of the second-order term, which damps the long waves. From about 1.35 on it is unstable.
inline constexpr double coarse_courant = 1.12;
// How much of the finer grid's change a coarse one takes. Transonic flows stall from about 1.3 on.
inline constexpr double inviscid_relaxation = 1.1;
// Coarse grids know no shear, and at full strength they set a separated layer flapping.
inline constexpr double viscous_relaxation = 0.8;

template <class Real>
struct CoarseCell {
  Cell<Real> shape;
  // Its centre's place on the finest grid, and on the next finer.
  std::int32_t centre;
  std::int32_t finer;
};

// What a coarse cell gives one corner.
template <class Real>
struct WeightedShare {
  Conserved<Real> change;
  Real weight;
};

struct CoarseNode {
  std::int32_t first_share = 0;
  std::int32_t end_share = 0;
  std::int32_t finest = 0;
  std::int32_t rule = -1;
};

// The four coarser nodes whose mean a node takes, some of them the same.
struct alignas(16) Parents {
  std::int32_t nodes[4];
};

// A Field with each node's quantities together, since coarse nodes are read by lists.
template <class Real>
struct CoarseField {
  Conserved<Real>* nodes;
  std::int64_t stride;

  BRUIT_INLINE CoarseField of_case(int index) const { return {nodes + stride * index, stride}; }
  BRUIT_INLINE Conserved<Real> operator[](int place) const { return nodes[place]; }
  BRUIT_INLINE void set(int place, const Conserved<Real>& u) const { nodes[place] = u; }
};

// What the tasks share. Each is called for an active case and an item of its grid.
template <class Real>
struct Cycle {
  Scheme<Real> scheme;
  const Freestream<Real>* freestreams;
  const Rule<Real>* rules;
  Field<Real> state;  // after the finest grid's iteration

  // As much of a change as the boundary allows.
  BRUIT_INLINE Conserved<Real> allowed(const Conserved<Real>& change, int which_case, int place,
                                       int rule) const {
    const Conserved<Real> u = state.of_case(which_case)[place];
    return rules[rule].applied(u + limited(u, change), freestreams[which_case], scheme.gamma) -
           rules[rule].applied(u, freestreams[which_case], scheme.gamma);
  }
};

template <class Real, class Finer>
struct DistributeChanges {
  Cycle<Real> cycle;
  const CoarseCell<Real>* cells;
  Finer finer;
  WeightedShare<Real>* shares;  // [case][cell][corner]
  std::int64_t case_stride;

  BRUIT_INLINE void operator()(int which, int item) const {
    const Freestream<Real>& freestream = cycle.freestreams[which];
    const CoarseCell<Real>& cell = cells[item];
    const Real gamma = cycle.scheme.gamma;
    const Centre<Real> flow(point_of(cycle.state.of_case(which)[cell.centre], {0, 0}, gamma), gamma);
    const Real weight = pace_of<false>(cell.shape, flow, cycle.scheme, freestream).weight;
    // Where a dual time step rules a cell, the finer grid has already done all that there is to do.
    const Real kept = 1 - cell.shape.volume() * freestream.time_rate * quick_inverse(weight);
    const Conserved<Real> change = finer.of_case(which)[cell.finer] * kept;
    const Real passed_on = cycle.scheme.viscous ? Real(viscous_relaxation) : Real(inviscid_relaxation);
    const Shares<Real> found = distribute(change * (passed_on * weight / 4),
                                          change * (Real(coarse_courant / 2) * cycle.scheme.inverse_courant),
                                          cell.shape, flow, gamma, cycle.scheme.axisymmetric);
    each<4>([&]<int k>() { shares[which * case_stride + 4 * item + k] = {found.corner[k], weight}; });
  }
};

template <class Real>
struct GatherChanges {
  Cycle<Real> cycle;
  const CoarseNode* nodes;
  const std::int32_t* listed;
  const WeightedShare<Real>* shares;
  std::int64_t case_stride;
  CoarseField<Real> changes;

  BRUIT_INLINE void operator()(int which, int item) const {
    const CoarseNode node = nodes[item];
    WeightedShare<Real> sum = {Conserved<Real>::zero(), 0};
    for (int k = node.first_share; k < node.end_share; ++k) {
      const WeightedShare<Real>& share = shares[which * case_stride + listed[k]];
      sum = {sum.change + share.change, sum.weight + share.weight};
    }
    const Conserved<Real> change = sum.change * (4 * quick_inverse(sum.weight));
    changes.of_case(which).set(item,
                               node.rule < 0 ? change : cycle.allowed(change, which, node.finest, node.rule));
  }
};

template <class Real, class Finer>
struct InterpolateChanges {
  Cycle<Real> cycle;
  const Parents* parents;
  CoarseField<Real> coarser;
  Finer target;
  int first;                  // the place of the first item
  const std::int32_t* rules;  // for each item, on the finest grid only

  BRUIT_INLINE void operator()(int which, int item) const {
    const auto [from] = parents[item];
    const CoarseField<Real> changes = coarser.of_case(which);
    // In pairs, so that the copies of a node agree whichever way their blocks run.
    Conserved<Real> change =
        ((changes[from[0]] + changes[from[1]]) + (changes[from[2]] + changes[from[3]])) * Real(0.25);
    if (std::is_same_v<Finer, Field<Real>> && rules[item] >= 0) {
      change = cycle.allowed(change, which, first + item, rules[item]);
    }
    const Conserved<Real> now = target.of_case(which)[first + item];
    if (std::is_same_v<Finer, Field<Real>> && headroom(now, now + change, Real(1 - largest_fall)) < 0) {
      change = limited(now, change);
    }
    target.of_case(which).set(first + item, now + change);
  }
};

}  // namespace bruit::gas
