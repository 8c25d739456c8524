// The compressible solver on the grids of its paper, and the time to an airfoil's forces.
#pragma once

#include <string>
#include <vector>

#include "study/worker.hpp"

namespace bruit::study {

struct GasRow {
  std::string name;
  std::string size;  // in nodes
  std::string setting;
  std::string device;
  double seconds = 0;  // for each iteration, or for an airfoil in all
  double speed = 0;    // point-iterations a second
  std::int64_t halo_bytes = 0;
};

inline constexpr std::array<std::string_view, 3> gas_benchmarks = {"nozzle", "gas-cylinder", "airfoil"};

// With `nodes`, the first two run at about that size only.
std::vector<GasRow> time_gas(const std::string& name, double nodes, const std::vector<std::string>& overrides,
                             const Worker& worker);
std::string gas_text(const std::vector<GasRow>& rows);

}  // namespace bruit::study
