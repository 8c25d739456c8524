// The tasks that read a lattice's flow into blocks, and change it as they say. They run after an even number
// of steps.
#pragma once

#include "lbm/node/border.hpp"

namespace bruit::steady {

struct Member {
  lbm::NodeId node = 0;
  int block = 0;
  Vec<float> offset;  // from the block's centre, in cells of level 0
};

// A part's members of one block, which lie side by side in their list.
struct Stretch {
  int block = 0;
  int first = 0;
  int end = 0;
  float weight = 0;  // of each in the block's means
};

struct SumBlocks {
  using L = lbm::Stencil<27>;
  enum Sum { density = 3, viscosity };

  lbm::Reader reader;
  const Member* members;
  const Stretch* stretches;
  bool reads_viscosity;
  compute::Tally* means;

  BRUIT_INLINE void operator()(std::int64_t index) const {
    const Stretch stretch = stretches[index];
    compute::Tally sum;
    for (int k = stretch.first; k < stretch.end; ++k) {
      const lbm::DonorFlow::Value flow = reader.with_type<L>(
          [&]<class, class Real>() { return lbm::value_at<L, Real>(reader, reader.site(members[k].node)); });
      compute::Tally term;
      compute::each<3>([&]<int axis>() { term.set(axis, double{stretch.weight} * flow.velocity[axis]); });
      term.set(density, double{stretch.weight} * flow.density);
      term.set(viscosity, reads_viscosity ? stretch.weight * reader.viscosity<L>(members[k].node) : 0);
      sum.add(term);
    }
    means[stretch.block] = sum;
  }
};

// It is linear across the block.
struct BlockChange {
  float density = 0;
  Vec<float> velocity;
  Vec<float> density_slope;
  Vec<float> slopes[3];  // of the velocity, along each axis
};

// The viscous stress changes with the velocity's slopes, or the difference would ring.
struct ChangeBlocks {
  using L = lbm::Stencil<27>;

  lbm::Reader reader;
  const Member* members;
  const BlockChange* changes;
  float stress;  // the relaxation time, times the size of a cell

  template <class Real>
  BRUIT_INLINE void on(const Member& member) const {
    const BlockChange change = changes[member.block];
    const lbm::Reader::Site site = reader.site(member.node);
    const lbm::DonorFlow::Value now = lbm::value_at<L, Real>(reader, site);
    const float density = change.density + dot(change.density_slope, member.offset);
    Vec<float> more = change.velocity;
    compute::each<3>([&]<int axis>() { more += change.slopes[axis] * member.offset[axis]; });
    const Vec<float> sum = now.velocity * 2 + more;
    const float isotropic = density - 1.5F * dot(more, sum) +
                            stress * (change.slopes[0].x + change.slopes[1].y + change.slopes[2].z);
    compute::each<L::q>([&]<int i>() {
      constexpr auto w = static_cast<float>(L::w(i));
      const Vec<float> shear = {lbm::along<L, i>(change.slopes[0]), lbm::along<L, i>(change.slopes[1]),
                                lbm::along<L, i>(change.slopes[2])};
      reader.arriving<Real>(site, i) +=
          w * (isotropic + lbm::along<L, i>(more) * (3 + 4.5F * lbm::along<L, i>(sum)) -
               3 * stress * lbm::along<L, i>(shear));
    });
  }

  BRUIT_INLINE void operator()(std::int64_t index) const {
    reader.with_type<L>([&]<class, class Real>() { on<Real>(members[index]); });
  }
};

}  // namespace bruit::steady
