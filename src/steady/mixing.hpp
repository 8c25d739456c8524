// Anderson's mixing (1965) of the last few rounds. It takes out the few modes that a round gets wrong.
#pragma once

#include <span>
#include <vector>

#include "parallel/archive.hpp"
#include "parallel/team.hpp"

namespace bruit::steady {

class Mixing {
 public:
  // A round gives so many errors, and so many values that it aims for.
  Mixing(std::size_t errors, std::size_t aims) : errors_(errors), row_(errors + aims) {}

  // The blend of the aims whose blend of errors is least.
  std::vector<double> mix(std::span<const double> errors, std::span<const double> aims);

  void keep(parallel::Archive& archive, const parallel::Team& team);

 private:
  std::size_t errors_;
  std::size_t row_;
  std::vector<float> rows_;  // the errors and then the aims of each earlier round
};

}  // namespace bruit::steady
