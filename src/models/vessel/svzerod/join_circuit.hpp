// The table [circuit], which joins openings to the blocks in a file of svZeroDSolver's.
#pragma once

#include "case/cycle.hpp"
#include "models/vessel/circulation/conditions.hpp"

namespace bruit::vessel {

struct CircuitFile {
  std::filesystem::path file;
  std::string units;
  std::string checksum;  // which ties a checkpoint to its contents
  std::shared_ptr<Circuit> circuit = nullptr;
};

// A condition, and the key that gave its rule.
struct Ruled {
  Value source;
  Condition* condition = nullptr;
};

// Gives each Block its circuit and its node. One that meets nothing but a flow becomes that flow.
//
// A block is a coupling block, or a vessel that the 3D vessel replaces, or a boundary condition of such a
// vessel. What is then joined to no opening is left out.
std::optional<CircuitFile> join_circuit(const Table& root, const std::vector<Ruled>& rules);

}  // namespace bruit::vessel
