// The kernels of Nita, Itu and Suciu (2013): D3Q15, BGK and FP64 on two copies of the populations.
//
// A `cell` is a node's place in the whole box, and a `slot` its place in the arrays. The basic version has a
// slot for every cell, and the indirect one only for fluid. The formulas are the product's, so that only
// the use of memory differs. Walls come from a table, where the paper works them out from a level set.
#pragma once

#include <cstdint>

#include "lbm/boundary/bouzidi.hpp"
#include "lbm/collision/bgk.hpp"
#include "lbm/node/reader.hpp"

namespace bruit::papers {

using D3Q15 = lbm::Stencil<15>;

struct WallNode {
  std::uint32_t cut = 0;  // bit i: link i meets a wall
  std::int16_t mixes[D3Q15::pairs] = {};
  float pushes[D3Q15::q] = {};
};

inline constexpr std::int32_t solid = -1;
inline constexpr std::int32_t no_wall = 0;  // a WallNode with no cuts

// One array of `slots` numbers for each population, the density and each part of the velocity.
struct Fields {
  using Populations = double[D3Q15::q];

  Int3 size;
  std::int64_t slots;
  double rate;
  double* arrived;
  double* leaving;
  double* macroscopic;
  const std::int32_t* slot_of;  // for each cell, or `solid`; only in the indirect version
  const std::int32_t* wall_of;  // for each slot, its place in `walls`, or `solid`
  const WallNode* walls;

  BRUIT_INLINE void load(std::int64_t slot, Populations& f) const {
    lbm::each<D3Q15::q>([&]<int i>() { f[i] = arrived[i * slots + slot]; });
  }

  BRUIT_INLINE void store(double* target, std::int64_t slot, const Populations& f) const {
    lbm::each<D3Q15::q>([&]<int i>() { target[i * slots + slot] = f[i]; });
  }

  BRUIT_INLINE static lbm::NodeFlow flow_of(const Populations& f) {
    const lbm::Moments<double> m = lbm::moments<D3Q15>(f);
    return {m.density, m.momentum * (1 / (1 + m.density))};
  }

  BRUIT_INLINE lbm::NodeFlow load_flow(std::int64_t slot) const {
    const double* first = macroscopic + slot;
    return {first[0], {first[slots], first[2 * slots], first[3 * slots]}};
  }

  BRUIT_INLINE void store_flow(std::int64_t slot, const lbm::NodeFlow& flow) const {
    macroscopic[slot] = flow.density;
    lbm::each<3>([&]<int axis>() { macroscopic[(axis + 1) * slots + slot] = flow.velocity[axis]; });
  }

  BRUIT_INLINE void collide(Populations& f, const lbm::NodeFlow& flow) const {
    lbm::collide_bgk<D3Q15>(f, {flow.density, flow.velocity * (1 + flow.density), flow.velocity}, rate);
  }

  // Leaves out the populations that come from a wall.
  template <bool indirect>
  BRUIT_INLINE void pull(std::int64_t cell, std::uint32_t cut, Populations& f) const {
    lbm::each<D3Q15::q>([&]<int i>() {
      constexpr Int3 c = D3Q15::c(i);
      if ((cut >> lbm::opposite(i) & 1) == 0) {
        const std::int64_t behind = cell - (c.x + size.x * (c.y + size.y * c.z));
        f[i] = leaving[i * slots + (indirect ? slot_of[behind] : behind)];
      }
    });
  }

  BRUIT_INLINE void bounce(std::int64_t slot, const WallNode& wall, Populations& f) const {
    const std::uint32_t cut = wall.cut;
    lbm::each_pair<D3Q15>([&]<int i, int o>() {
      const bool forward_is_cut = (cut >> i & 1) != 0;
      const bool backward_is_cut = (cut >> o & 1) != 0;
      if (forward_is_cut || backward_is_cut) {
        constexpr int pair = i / 2;
        const double mix = wall.mixes[pair];
        double forward = leaving[i * slots + slot] + wall.pushes[i];
        double backward = leaving[o * slots + slot] + wall.pushes[o];
        lbm::bouzidi_on_leaving(forward, backward, mix, forward_is_cut);
        f[o] = forward_is_cut ? forward : f[o];
        f[i] = backward_is_cut ? backward : f[i];
        lbm::bouzidi_on_arrival(f[i], f[o], mix, forward_is_cut);
      }
    });
  }
};

// The basic version's four kernels, each over the whole box.
struct BasicMoments : Fields {
  BRUIT_INLINE void operator()(std::int64_t cell) const {
    if (wall_of[cell] != solid) {
      Populations f;
      load(cell, f);
      store_flow(cell, flow_of(f));
    }
  }
};

struct BasicCollide : Fields {
  BRUIT_INLINE void operator()(std::int64_t cell) const {
    if (wall_of[cell] != solid) {
      Populations f;
      load(cell, f);
      collide(f, load_flow(cell));
      store(leaving, cell, f);
    }
  }
};

struct BasicStream : Fields {
  BRUIT_INLINE void operator()(std::int64_t cell) const {
    if (const std::int32_t wall = wall_of[cell]; wall != solid) {
      Populations f = {};
      pull<false>(cell, walls[wall].cut, f);
      store(arrived, cell, f);
    }
  }
};

struct BasicBounce : Fields {
  BRUIT_INLINE void operator()(std::int64_t cell) const {
    if (const std::int32_t wall = wall_of[cell]; wall != solid && wall != no_wall) {
      Populations f;
      load(cell, f);
      bounce(cell, walls[wall], f);
      store(arrived, cell, f);
    }
  }
};

// The indirect version's two kernels: the first over the fluid, and the second over the whole box.
struct IndirectCollide : Fields {
  BRUIT_INLINE void operator()(std::int64_t slot) const {
    Populations f;
    load(slot, f);
    const lbm::NodeFlow flow = flow_of(f);
    store_flow(slot, flow);
    collide(f, flow);
    store(leaving, slot, f);
  }
};

struct IndirectStream : Fields {
  BRUIT_INLINE void operator()(std::int64_t cell) const {
    if (const std::int32_t slot = slot_of[cell]; slot != solid) {
      const std::int32_t wall = wall_of[slot];
      Populations f = {};
      pull<true>(cell, walls[wall].cut, f);
      if (wall != no_wall) {
        bounce(slot, walls[wall], f);
      }
      store(arrived, slot, f);
    }
  }
};

// Lists the flow in the product's order of nodes.
struct ListFlow {
  Fields fields;
  const std::int32_t* slot_of_node;
  lbm::NodeFlow* flows;

  BRUIT_INLINE void operator()(std::int64_t node) const {
    Fields::Populations f;
    fields.load(slot_of_node[node], f);
    flows[node] = Fields::flow_of(f);
  }
};

}  // namespace bruit::papers
