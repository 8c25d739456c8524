// Why a run was stopped.
#pragma once

#include <string>

#include "core/vec.hpp"

namespace bruit::lbm {

struct Failure {
  bool diverged = false;  // or else still finite, but not to be believed
  std::string what;
  Vec3 place;
  double time = 0;
};

}  // namespace bruit::lbm
