// A shear-thinning fluid (Carreau; Yasuda, Armstrong and Cohen 1981):
//
//   viscosity = infinite + (zero - infinite) (1 + (time * shear rate)^exponent)^((power - 1) / exponent)
//
// The shear rate is 3 |stress| / (sqrt(2) tau), and tau depends on it in turn. That equation is solved once
// for every size of stress, and nodes look the answer up, which saves them an iteration of powers.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <vector>

#include "compute/inline.hpp"

namespace bruit::lbm {

// In any consistent units.
struct CarreauYasuda {
  double zero_shear = 0;
  double infinite_shear = 0;
  double time = 0;
  double power = 0;
  double exponent = 2;

  double viscosity(double shear_rate) const {
    const double thinning = std::pow(1 + std::pow(time * shear_rate, exponent), (power - 1) / exponent);
    return infinite_shear + (zero_shear - infinite_shear) * thinning;
  }
};

// A straight piece of the relaxation time against the size of the stress.
struct RheologyPiece {
  double intercept = 0;
  double slope = 0;
};

// The leading bits of a float number the pieces: 32 to each factor of two, from 2^-47 to 2.
inline constexpr int rheology_pieces = 48 * 32;
inline constexpr int first_rheology_code = (127 - 47) * 32;

BRUIT_INLINE double relaxation_time_of(const RheologyPiece* table, double stress) {
  const auto single = static_cast<float>(stress);
  std::int32_t bits = 0;
  std::memcpy(&bits, &single, sizeof bits);
  const int index = compute::larger((bits >> 18) - first_rheology_code, 0);
  const RheologyPiece piece = table[index < rheology_pieces ? index : rheology_pieces - 1];
  return piece.intercept + piece.slope * stress;
}

// `fluid` is in lattice units.
std::vector<RheologyPiece> rheology_table(const CarreauYasuda& fluid);

}  // namespace bruit::lbm
