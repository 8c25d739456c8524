// A flow from which a vessel's solver starts, in place of rest.
#pragma once

#include "lattice/flow/coarse_flow.hpp"
#include "models/vessel/circulation/terminals.hpp"

namespace bruit::vessel {

struct Start {
  lattice::FlowField flow;
  TerminalsState terminals;
};

// The lumped model's steady flow, spread over each section as a developed one would be.
Start lumped_start(const Vessel& vessel);

}  // namespace bruit::vessel
