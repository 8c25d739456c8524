// Womersley's exact profile, from the power series of the Bessel functions.
#pragma once

#include <cmath>
#include <complex>

namespace bruit::test {

// One harmonic's speed at `r`, a fraction of the radius, for a mean speed of exp(i omega t).
inline std::complex<double> womersley_profile(double alpha, double r) {
  using Wide = std::complex<long double>;
  // J_n(z) / (z/2)^n, at z = i^(3/2) x.
  const auto bessel = [](int order, long double x) {
    Wide term = 1;
    Wide sum = 1;
    for (int k = 1; k < 120; ++k) {
      term *= Wide(0, x * x / (4 * k * (k + order)));
      sum += term;
    }
    return sum;
  };
  const Wide at_wall = bessel(0, alpha);
  return std::complex<double>((at_wall - bessel(0, alpha * r)) / (at_wall - bessel(1, alpha)));
}

}  // namespace bruit::test
