// How the lattice is driven and read at openings. All of it is in lattice units, along the grid's axes.
#pragma once

#include <cstdint>
#include <vector>

#include "compute/tally.hpp"
#include "core/vec.hpp"
#include "geometry/voxels.hpp"

namespace bruit::lbm {

using geometry::NodeId;

// A cut link that bounces back halfway, and gains `push` times its opening's flow on the way.
struct OpenLink {
  NodeId node = 0;
  int link = 0;
  float push = 0;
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

// No node belongs to the links or zones of two openings.
struct OpeningNodes {
  std::vector<OpenLink> links;
  std::vector<ZoneNode> zone;
  std::vector<ProbeNode> probes;
};

// What an opening imposes until it is changed.
struct Drive {
  double flow = 0;
  Vec3 acceleration;
};

// The sums of a Tally that hold an opening's reading.
enum Reading { density_reading, flow_reading };

// The openings' state in device memory, one element for each.
struct Ports {
  Drive* drives = nullptr;
  compute::Tally* readings = nullptr;  // whoever reads them clears them
  float* pushes = nullptr;             // see Layout::push_slots
};

}  // namespace bruit::lbm
