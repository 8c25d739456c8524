// How the lattice is driven and read at openings. All of it is in lattice units, along the grid's axes.
#pragma once

#include <cstdint>
#include <vector>

#include "compute/tally.hpp"
#include "core/vec.hpp"
#include "geometry/voxels.hpp"
#include "lbm/boundary/zou_he.hpp"

namespace bruit::lbm {

using geometry::NodeId;

// Steps between two calls of a hook, and so between two changes of a Drive.
inline constexpr int hook_interval = 4;

// A cut link whose population gains `push` times its opening's flow as it bounces back.
struct OpenLink {
  NodeId node = 0;
  int link = 0;
  float push = 0;
  bool halfway = true;  // or else at the cut's own fraction, as a moving wall is
};

// A node on a side with the rule of Zou and He. Its velocity or density is multiplied by its opening's flow.
struct SideNode {
  NodeId node = 0;
  std::uint32_t unknown = 0;  // bit i: population i would arrive from outside
  Vec3 velocity;              // or the inward normal, if the density is held
  double density = 0;
  bool holds_density = false;
  int opening = 0;  // filled in by the solver

  template <class T>
  BRUIT_INLINE SideValues<T> values(double flow) const {
    return {(velocity * (holds_density ? 1 : flow)).as<T>(), T(density * flow), T(holds_density ? 1 : 0)};
  }
};

// A node on a Neumann outlet.
struct CopiedNode {
  NodeId node = 0;
  NodeId inner = 0;
  std::uint32_t unknown = 0;
  double density = 0;
  int opening = 0;  // filled in by the solver
};

// A node near an opening, with a raised viscosity and perhaps the opening's acceleration.
struct ZoneNode {
  NodeId node = 0;
  float sponge = 0;  // from 0 to 1, of Physics::sponge_viscosity
  bool accelerated = false;
};

// One term of an opening's reading.
struct ProbeNode {
  NodeId node = 0;
  std::uint32_t arrivals = 0;  // bit i: population i counts towards the flow
  double flow_weight = 0;
  double density_weight = 0;
};

// An inlet, an outlet or a set of moving walls. No node is in the links or zones of two of them.
struct OpeningNodes {
  std::vector<OpenLink> links;
  std::vector<ZoneNode> zone;
  std::vector<ProbeNode> probes;
  std::vector<SideNode> sides = {};
  std::vector<CopiedNode> copied = {};
};

// What an opening imposes until it is changed.
struct Drive {
  // For even and for odd steps. A flow that only ever changed on even steps would pump the lattice's
  // odd-even momentum mode, so the two differ by one step's worth of its trend.
  double flow[2] = {};
  Vec3 acceleration;
  double sponge = 1;  // a factor on that of its zone

  // For a flow that goes from `start` to `end` over one hook_interval of the coarsest level. The opening's
  // own level takes `substeps` to each step of that one.
  BRUIT_INLINE static Drive ramp(double start, double end, int substeps = 1) {
    const double half_step = (end - start) / (2 * hook_interval * substeps);
    return {{(start + end) / 2 - half_step, (start + end) / 2 + half_step}, {}};
  }
};

// The sums of a Tally that hold an opening's reading.
enum Reading { density_reading, flow_reading };

// The openings' state in device memory, one element for each.
struct Ports {
  Drive* drives = nullptr;
  compute::Tally* readings = nullptr;  // whoever reads them clears them
};

}  // namespace bruit::lbm
