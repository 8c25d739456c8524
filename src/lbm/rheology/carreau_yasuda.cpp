#include "lbm/rheology/carreau_yasuda.hpp"

#include <bit>
#include <numbers>

namespace bruit::lbm {
namespace {

// The stress rises with the shear rate, so there is one root, which bisection finds.
double solve_relaxation_time(const CarreauYasuda& fluid, double stress) {
  double low = 0.5 + 3 * fluid.infinite_shear;
  double high = 0.5 + 3 * fluid.zero_shear;
  for (int halving = 0; halving < 60; ++halving) {
    const double tau = (low + high) / 2;
    (0.5 + 3 * fluid.viscosity(3 * stress / (std::numbers::sqrt2 * tau)) > tau ? low : high) = tau;
  }
  return low;
}

}  // namespace

std::vector<RheologyPiece> rheology_table(const CarreauYasuda& fluid) {
  const auto start_of = [](int index) {
    return double{std::bit_cast<float>((first_rheology_code + index) << 18)};
  };
  std::vector<RheologyPiece> table;
  double tau = solve_relaxation_time(fluid, start_of(0));
  for (int index = 0; index < rheology_pieces; ++index) {
    const double next = solve_relaxation_time(fluid, start_of(index + 1));
    const double slope = (next - tau) / (start_of(index + 1) - start_of(index));
    table.push_back({tau - slope * start_of(index), slope});
    tau = next;
  }
  return table;
}

}  // namespace bruit::lbm
