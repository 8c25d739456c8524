// For Womersley's exact solution.
#pragma once

#include <complex>

namespace bruit::study {

// Of order 0 or 1, by its power series, which serves to a size of about 30.
inline std::complex<double> bessel_j(int order, std::complex<double> z) {
  std::complex<double> term = order == 0 ? 1 : z / 2.0;
  std::complex<double> sum = term;
  for (int k = 1; k < 60; ++k) {
    term *= -z * z / (4.0 * k * (k + order));
    sum += term;
  }
  return sum;
}

}  // namespace bruit::study
