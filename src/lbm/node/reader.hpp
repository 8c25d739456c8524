// Looks at the flow between two steps. Tasks built on this run seldom or on few nodes, so each is
// compiled once and finds its lattice and precision as it runs.
#pragma once

#include "compute/launch.hpp"
#include "lbm/boundary/bouzidi.hpp"
#include "lbm/boundary/zou_he.hpp"
#include "lbm/collision/moments.hpp"
#include "lbm/layout/state.hpp"

namespace bruit::lbm {

struct NodeFlow {
  double density = 0;  // less 1
  Vec3 velocity;
};

class Reader {
 public:
  // A node's entries in the layout.
  struct Site {
    NodeId node;
    std::uint32_t record;
    std::uint32_t flags;
    const std::int32_t* segment;
  };

  // `odd` is the parity of the next step.
  Reader(const State& state, bool odd) : state_(state), q_(link_count(state.method.lattice)), odd_(odd) {}

  BRUIT_INLINE Lattice lattice() const { return state_.method.lattice; }
  BRUIT_INLINE double drive(int opening) const { return state_.drives[opening].flow[odd_ ? 1 : 0]; }

  BRUIT_INLINE Site site(NodeId node) const {
    const LayoutView& layout = state_.layout;
    const Group group = layout.groups[node / group_size];
    const int lane = node % group_size;
    return {node, group.record(lane), group.has_record(lane) ? layout.flags[group.record(lane)] : 0,
            layout.segments + std::size_t{group.segment(lane)} * segment_length(q_)};
  }

  // A link's slot in the next step, or in the last one.
  BRUIT_INLINE std::int64_t slot(const Site& site, int link, bool last = false) const {
    const bool moved = odd_ != last && (site.flags >> link & 1) == 0;
    return state_.layout.pair_start(link) + site.node +
           (moved ? site.segment[link - 1] : state_.layout.own_offset(link));
  }
  BRUIT_INLINE double read(std::int64_t index) const {
    return single() ? static_cast<const float*>(state_.populations)[index]
                    : static_cast<const double*>(state_.populations)[index];
  }
  BRUIT_INLINE void write(std::int64_t index, double value) const {
    if (single()) {
      static_cast<float*>(state_.populations)[index] = static_cast<float>(value);
    } else {
      static_cast<double*>(state_.populations)[index] = value;
    }
  }

  // These two only for a site with cuts. The push is that of the last step.
  BRUIT_INLINE double mix(const Site& site, int link) const {
    const int pair = (link - 1) / 2;
    return state_.layout.mixes[std::size_t{state_.layout.records} * pair + site.record];
  }
  BRUIT_INLINE double push(const Site& site, int link) const {
    const Role role = state_.layout.roles[site.record];
    return role.push_row < 0 ? 0
                             : state_.drives[role.opening].flow[odd_ ? 0 : 1] *
                                   state_.layout.pushes[push_slot(role.push_row, q_, link, !odd_)];
  }

  // The populations as the next collision will see them.
  template <class L>
  BRUIT_INLINE void arrivals(NodeId node, double (&f)[L::q]) const {
    const Site here = site(node);
    f[0] = read(node);
    each<L::q - 1>([&]<int k>() { f[opposite(k + 1)] = read(slot(here, k + 1)); });
    if (here.flags <= role_flag) {
      return;
    }
    each_pair<L>(
        [&]<int i, int o>() { bouzidi_on_arrival(f[i], f[o], mix(here, i), (here.flags >> i & 1) != 0); });
    if ((here.flags & role_flag) != 0 && state_.layout.roles[here.record].side_row >= 0) {
      const SideNode& side = state_.layout.sides[state_.layout.roles[here.record].side_row];
      zou_he<L>(
          f, [&](int link) { return static_cast<double>(side.unknown >> link & 1); },
          side.values<double>(drive(side.opening)), standard());
    }
  }

  // Also adds up the populations whose bits are set in `chosen`.
  BRUIT_INLINE NodeFlow flow(NodeId node, std::uint32_t chosen, double& chosen_sum) const {
    return with_stencil(lattice(), [&]<class L>(L) {
      double f[L::q];
      arrivals<L>(node, f);
      if (chosen != 0) {
        each<L::q>([&]<int i>() { chosen_sum += (chosen >> i & 1) != 0 ? f[i] : 0; });
      }
      const Moments<double> m = moments<L>(f);
      const Vec3 momentum = m.momentum + state_.controls->force * 0.5;
      return NodeFlow{m.density, standard() ? momentum / (1 + m.density) : momentum};
    });
  }

  BRUIT_INLINE NodeFlow flow(NodeId node) const {
    double unused = 0;
    return flow(node, 0, unused);
  }

 private:
  BRUIT_INLINE bool single() const { return state_.method.precision == Precision::f32; }
  BRUIT_INLINE bool standard() const { return state_.method.equilibrium == Equilibrium::standard; }

  State state_;
  int q_;
  bool odd_;
};

}  // namespace bruit::lbm
