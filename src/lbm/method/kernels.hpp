// The step kernels that are compiled, and the one place where a run's options become template arguments.
#pragma once

#include <algorithm>

#include "core/error.hpp"
#include "lbm/method/stencil.hpp"

namespace bruit::lbm {

// Each collision's lattices, by their links. A pair is compiled in both precisions, for every device.
inline constexpr std::pair<Collision, std::array<int, 4>> kernels[] = {
    {Collision::central, {9, 27}},
    {Collision::cumulant, {27}},
    {Collision::bgk, {9, 15, 19, 27}},
    {Collision::trt, {9, 15, 19, 27}},
    {Collision::regularised, {9, 15, 19, 27}}};

inline bool has_kernel(const Method& method) {
  return std::ranges::any_of(kernels, [&](const auto& row) {
    return row.first == method.collision && std::ranges::count(row.second, link_count(method.lattice)) > 0;
  });
}

template <class Result>
Result unlisted_kernel() {
  throw InputError("this build lacks that collision on that lattice; see src/lbm/method/kernels.hpp");
}

// Gives body<collision, Real>() for a method whose lattice is L.
template <class L, class Result = void, std::size_t row = 0, class Body>
auto with_kernel(const Method& method, Body body) {
  constexpr Collision collision = kernels[row].first;
  if constexpr (std::ranges::count(kernels[row].second, L::q) > 0) {
    if (method.collision == collision) {
      return method.precision == Precision::f32 ? body.template operator()<collision, float>()
                                                : body.template operator()<collision, double>();
    }
  }
  if constexpr (row + 1 < std::size(kernels)) {
    return with_kernel<L, Result, row + 1>(method, body);
  } else {
    return unlisted_kernel<Result>();
  }
}

}  // namespace bruit::lbm
