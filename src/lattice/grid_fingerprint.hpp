// What a geometry came to on its grid, so that a run is resumed only on the same one.
#pragma once

#include <map>

#include "case/case_file.hpp"
#include "lbm/solver.hpp"

namespace bruit::lattice {

class GridFingerprint {
 public:
  // `patches` has the names of those that may not trade places.
  GridFingerprint(const lbm::Solver& solver, const std::map<int, std::string>& patches);

  // Throws InputError if a checkpoint's is another.
  void keep(parallel::Archive& archive, const CaseFile& setup) const;

 private:
  std::vector<double> whole_;
  std::map<std::string, std::vector<double>> patches_;
};

}  // namespace bruit::lattice
