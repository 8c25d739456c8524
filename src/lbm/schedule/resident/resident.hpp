// The resident schedule: a mesh of cores, each of which keeps one block of the lattice in its local memory
// for many steps and trades only the block's edges with its neighbours. docs/resident.md says where the
// design comes from, and how each device departs from it.
#pragma once

#include <memory>
#include <vector>

#include "compute/device.hpp"
#include "lbm/layout/state.hpp"
#include "lbm/layout/tables.hpp"

namespace bruit::lbm {

class Resident {
 public:
  virtual ~Resident() = default;

  // Queues an even number of steps from an even one, and then the copy of the lattice back to the state.
  virtual void advance(std::int64_t steps) = 0;
  virtual std::size_t bytes() const = 0;
};

}  // namespace bruit::lbm
