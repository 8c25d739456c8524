// The tasks with which the flow is measured on its device.
#pragma once

#include "lbm/node/reader.hpp"

namespace bruit::lbm {

struct ReadProbes {
  Reader reader;
  const ProbeNode* probes;
  const int* openings;  // for each run of probes

  BRUIT_INLINE int total(std::int64_t run) const { return openings[run]; }
  BRUIT_INLINE compute::Tally operator()(std::int64_t i) const {
    const ProbeNode probe = probes[i];
    double arrived = 0;
    compute::Tally tally;
    const NodeFlow flow = reader.in_ticks(reader.flow(probe.node, probe.arrivals, arrived));
    tally.set(density_reading, probe.density_weight * flow.density);
    tally.set(flow_reading, probe.flow_weight * arrived * reader.per_tick());
    return tally;
  }
};

struct SurveyNodes {
  enum Sum { density, squared_speed, first_velocity };
  // Spreads the atomic additions.
  static constexpr int totals = 64;

  Reader reader;
  NodeId first;
  double weight;

  BRUIT_INLINE int total(std::int64_t run) const { return static_cast<int>(run / 64 % totals); }
  BRUIT_INLINE compute::Tally operator()(std::int64_t i) const {
    const auto node = static_cast<NodeId>(first + i);
    const NodeFlow flow = reader.flow(node);
    const Vec3 velocity = flow.velocity * reader.per_tick();
    const double squared = dot(velocity, velocity);
    compute::Tally tally;
    tally.set(density, weight * flow.density);
    tally.set(squared_speed, weight * squared);
    each<3>([&]<int axis>() { tally.set(first_velocity + axis, weight * velocity[axis]); });
    tally.set_peak(static_cast<float>(squared), node);
    return tally;
  }
};

// A runaway soon spreads to other parts. This tells in which it began.
struct CountSoundIntervals {
  Controls* controls;

  BRUIT_INLINE void operator()(std::int64_t) const {
    controls->sound_intervals += controls->first_runaway == 0 ? 1 : 0;
  }
};

// Adds the flow of listed nodes, or with no list of those from `first` on, to `flows`.
struct AddFlow {
  Reader reader;
  const NodeId* nodes;
  NodeId first;
  double keep;  // the weight of what was in `flows`; the new flow has the rest
  NodeFlow* flows;

  BRUIT_INLINE void operator()(std::int64_t i) const {
    const NodeFlow now =
        reader.in_ticks(reader.flow(nodes == nullptr ? static_cast<NodeId>(first + i) : nodes[i]));
    const NodeFlow before = keep == 0 ? NodeFlow{} : flows[i];
    flows[i] = {before.density * keep + now.density * (1 - keep),
                before.velocity * keep + now.velocity * (1 - keep)};
  }
};

// A node's links to one body.
struct ExchangeNode {
  NodeId node = 0;
  std::uint32_t links = 0;
  Vec3 lever;  // the moment of a unit force along each axis
  double weight = 1;
};

// Momentum exchange (Ladd 1994; Mei, Yu, Shyy and Luo 2002): a link gives the body c (f*_i + f_o).
struct ReadForces {
  enum Sum { moment = 3 };

  Reader reader;
  const ExchangeNode* nodes;
  const int* bodies;  // for each run of nodes
  double force_weight;
  double moment_weight;

  BRUIT_INLINE int total(std::int64_t run) const { return bodies[run]; }
  BRUIT_INLINE compute::Tally operator()(std::int64_t index) const {
    const ExchangeNode item = nodes[index];
    const Reader::Site site = reader.site(item.node);
    Vec3 force;
    with_stencil(reader.lattice(), [&]<class L>(L) {
      double f[L::q];
      reader.arrivals<L>(item.node, f);
      each<L::q - 1>([&]<int k>() {
        constexpr int i = k + 1;
        constexpr Vec3 c = L::c(i).template as<double>();
        if ((item.links >> i & 1) != 0) {
          force += c * (item.weight * (reader.departures(site, i).out + f[opposite(i)]));
        }
      });
    });
    compute::Tally tally;
    each<3>([&]<int axis>() { tally.set(axis, force_weight * force[axis]); });
    tally.set(moment, moment_weight * dot(item.lever, force));
    return tally;
  }
};

}  // namespace bruit::lbm
