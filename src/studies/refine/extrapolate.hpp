// Richardson's extrapolation from three grids at any ratios, and Roache's grid convergence index, by the
// procedure of Celik et al. (2008), J. Fluids Eng. 130, 078001. If f = limit + c h^p, with grid 1 the finest,
//
//   (f3 - f2) / (f2 - f1) = r21^p (r32^p - 1) / (r21^p - 1)
//   limit = f1 + (f1 - f2) / (r21^p - 1),     GCI = 1.25 |limit - f1| / |f1|
//
// The paper takes absolute values, and so gives an order to series that oscillate or diverge. This does not.
#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace bruit::studies {

enum class Trend { converging, within_noise, not_monotone, diverging, implausible_order };

constexpr auto names(Trend) {
  return std::to_array<std::string_view>(
      {"converging", "within_noise", "not_monotone", "diverging", "implausible_order"});
}

struct Extrapolation {
  Trend trend = Trend::within_noise;
  double spread = 0;            // of the three values
  double error_bar = 0;         // of the finest value by the ladder's rule, which suits any trend
  std::optional<double> order;  // if they are monotone
  // These three only if they are converging.
  std::optional<double> limit;
  std::optional<double> uncertainty;  // of the finest value
  std::optional<double> gci;          // the same, relative to it
};

// From coarse to fine. A difference no larger than `noise` says nothing about the grids.
Extrapolation extrapolate(const std::array<double, 3>& spacings, const std::array<double, 3>& values,
                          double noise = 0);

}  // namespace bruit::studies
