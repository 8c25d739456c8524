// Interpolated bounce-back (Bouzidi, Firdaouss and Lallemand 2001) in a form that needs no neighbour.
//
// With the wall a fraction q along link i, and * marking values after the collision:
//
//   q < 1/2:  f_o = f*_i + (1 - 2q) (f_i - f*_i)        f_i has just arrived from the node behind
//   q > 1/2:  f_o = f*_i + (1 - 1/(2q)) (f*_o - f*_i)
//
// So one signed `mix` for each pair of links says it all: positive for the first rule, applied on
// arrival, and negative for the second, applied on leaving. With walls on both sides it is zero.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "compute/quick.hpp"
#include "lbm/method/stencil.hpp"

namespace bruit::lbm {

inline constexpr double mix_resolution = 1.0 / 32768;

inline std::int16_t bouzidi_mix(double fraction) {
  const double mix = fraction < 0.5 ? 1 - 2 * fraction : 0.5 / fraction - 1;
  return static_cast<std::int16_t>(std::min(std::round(mix / mix_resolution), 32767.0));
}

template <class Real>
BRUIT_INLINE Real bouzidi_fraction(Real mix) {
  return mix > 0 ? (1 - mix * Real(mix_resolution)) / 2 : Real(0.5) / (1 + mix * Real(mix_resolution));
}

// `mix` is in steps of mix_resolution. `forward_is_cut` says which of the pair meets the wall.
template <class T, class Mask>
BRUIT_INLINE void bouzidi_on_arrival(T& forward, T& backward, const T& mix, Mask forward_is_cut) {
  const T change = compute::positive_part(mix * T(mix_resolution)) * (forward - backward);
  backward = select(forward_is_cut, backward + change, backward);
  forward = select(forward_is_cut, forward, forward - change);
}

template <class T, class Mask>
BRUIT_INLINE void bouzidi_on_leaving(T& forward, T& backward, const T& mix, Mask forward_is_cut) {
  const T change = compute::positive_part(mix * T(-mix_resolution)) * (backward - forward);
  forward = select(forward_is_cut, forward + change, forward);
  backward = select(forward_is_cut, backward, backward - change);
}

// The part of its way to a node's leak that its refill goes in one update. A faster one spreads less far, and
// makes the wall rougher.
inline constexpr double refill_rate = 0.02;

// Those of quadratic.hpp: one for the population that comes off the wall in each pair, and then the refill.
template <class L, class T, class Correction, class IsCut>
BRUIT_INLINE void add_corrections(T (&f)[L::q], Correction correction, IsCut is_cut) {
  each_pair<L>([&]<int i, int o>() {
    const T added = correction(i / 2);
    f[o] = select(is_cut(i), f[o] + added, f[o]);
    f[i] = select(is_cut(i), f[i], f[i] + added);
  });
  f[0] += correction(L::pairs);
}

}  // namespace bruit::lbm
