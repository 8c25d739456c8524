// Tasks that look at the flow between two steps. They run seldom or on few nodes, so one form with
// run-time loops serves every lattice and precision.
#pragma once

#include "compute/launch.hpp"
#include "lbm/boundary/bouzidi.hpp"
#include "lbm/state.hpp"

namespace bruit::lbm {

struct NodeFlow {
  double density = 0;  // less 1
  Vec3 velocity;
};

// Gives the populations that have arrived at a node, as the next step will see them.
class Reader {
 public:
  Reader(const State& state, bool odd)
      : layout_(state.layout),
        populations_(state.populations),
        single_(state.method.precision == Precision::f32),
        odd_(odd),
        q_(link_count(state.method.lattice)) {
    with_stencil(state.method.lattice, [&]<class L>(L) {
      each_pair<L>([&]<int i, int>() { forward_[i / 2] = L::c(i).template as<double>(); });
    });
  }

  // Also adds up the populations whose bits are set in `chosen`.
  BRUIT_INLINE NodeFlow flow(NodeId node, std::uint32_t chosen, double& chosen_sum) const {
    const Group group = layout_.groups[node / group_size];
    const int lane = node % group_size;
    const std::uint32_t record = group.record(lane);
    const std::uint32_t cuts = group.has_record(lane) ? layout_.flags[record] : 0;
    const std::int32_t* segment = layout_.segments + std::size_t{group.segment(lane)} * segment_length(q_);
    const auto in_slot = [&](int link) {
      const bool moved = odd_ && (cuts >> link & 1) == 0;
      return at(layout_.pair_start(link) + node + (moved ? segment[link - 1] : layout_.own_offset(link)));
    };
    NodeFlow flow = {at(node), {}};
    for (int i = 1; i < q_; i += 2) {
      double forward = in_slot(i + 1);
      double backward = in_slot(i);
      if ((cuts >> i & 3) != 0) {
        const double mix = layout_.mixes[std::size_t{layout_.records} * (i / 2) + record];
        bouzidi_on_arrival(forward, backward, mix, (cuts >> i & 1) != 0);
      }
      flow.density += forward + backward;
      flow.velocity += forward_[i / 2] * (forward - backward);
      chosen_sum += (chosen >> i & 1) * forward + (chosen >> (i + 1) & 1) * backward;
    }
    return flow;
  }

  BRUIT_INLINE NodeFlow flow(NodeId node) const {
    double unused = 0;
    return flow(node, 0, unused);
  }

 private:
  BRUIT_INLINE double at(std::int64_t index) const {
    return single_ ? static_cast<const float*>(populations_)[index]
                   : static_cast<const double*>(populations_)[index];
  }

  LayoutView layout_;
  const void* populations_;
  bool single_;
  bool odd_;
  int q_;
  Vec3 forward_[most_links / 2];
};

struct ReadProbes {
  Reader reader;
  const ProbeNode* probes;
  const int* openings;  // for each run of probes

  BRUIT_INLINE int total(std::int64_t run) const { return openings[run]; }
  BRUIT_INLINE compute::Tally operator()(std::int64_t i) const {
    const ProbeNode probe = probes[i];
    double arrived = 0;
    compute::Tally tally;
    tally.set(density_reading,
              probe.density_weight * reader.flow(probe.node, probe.arrivals, arrived).density);
    tally.set(flow_reading, probe.flow_weight * arrived);
    return tally;
  }
};

struct SurveyNodes {
  enum Sum { density, squared_speed };
  // Spreads the atomic additions.
  static constexpr int totals = 64;

  Reader reader;
  NodeId first;
  double weight;

  BRUIT_INLINE int total(std::int64_t run) const { return static_cast<int>(run / 64 % totals); }
  BRUIT_INLINE compute::Tally operator()(std::int64_t i) const {
    const auto node = static_cast<NodeId>(first + i);
    const NodeFlow flow = reader.flow(node);
    const double squared = dot(flow.velocity, flow.velocity);
    compute::Tally tally;
    tally.set(density, weight * flow.density);
    tally.set(squared_speed, weight * squared);
    tally.set_peak(static_cast<float>(squared), node);
    return tally;
  }
};

struct CopyFlow {
  Reader reader;
  NodeId first;
  NodeFlow* flows;

  BRUIT_INLINE void operator()(std::int64_t i) const {
    flows[i] = reader.flow(static_cast<NodeId>(first + i));
  }
};

}  // namespace bruit::lbm
