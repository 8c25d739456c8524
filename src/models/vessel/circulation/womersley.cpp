#include "models/vessel/circulation/womersley.hpp"

#include <cmath>
#include <complex>
#include <numbers>

namespace bruit::vessel {
namespace {

using Complex = std::complex<double>;

constexpr int refinement = 8;
constexpr int intervals = (WomersleyTable::radii - 1) * refinement;

// With a mean of 1 over the section. Finite volumes, eliminated from the axis outwards.
std::vector<Complex> harmonic_profile(double alpha_squared) {
  const double h = 1.0 / intervals;
  const auto ring = [&](int k) { return (k == 0 ? 0.125 : k) * h * h; };
  std::vector<Complex> slope(intervals);
  std::vector<Complex> speed(intervals + 1);
  for (int k = 0; k < intervals; ++k) {
    const double inner = k == 0 ? 0 : k - 0.5;
    const double outer = k + 0.5;
    const Complex pivot =
        Complex(inner + outer, alpha_squared * ring(k)) - (k == 0 ? 0 : inner * slope[k - 1]);
    slope[k] = outer / pivot;
    speed[k] = (ring(k) + (k == 0 ? 0 : inner * speed[k - 1])) / pivot;
  }
  Complex mean = 0;
  for (int k = intervals - 1; k >= 0; --k) {
    speed[k] += slope[k] * speed[k + 1];
    mean += 2 * ring(k) * speed[k];
  }
  for (Complex& value : speed) {
    value /= mean;
  }
  return speed;
}

}  // namespace

WomersleyTable womersley_table(const Waveform& flow, double alpha) {
  constexpr int phases = WomersleyTable::phases;
  constexpr int radii = WomersleyTable::radii;
  constexpr int harmonics = 64;
  const auto turn = [](int harmonic, int phase) {
    return std::polar(1.0, 2 * std::numbers::pi * harmonic * phase / phases);
  };
  WomersleyTable table = {std::vector<float>(phases * radii)};
  for (int harmonic = 1; harmonic <= harmonics; ++harmonic) {
    Complex amplitude = 0;
    for (int phase = 0; phase < phases; ++phase) {
      amplitude += flow.at(flow.period() * phase / phases) * turn(-harmonic, phase) * (2.0 / phases);
    }
    const std::vector<Complex> profile = harmonic_profile(alpha * alpha * harmonic);
    for (int phase = 0; phase < phases; ++phase) {
      const Complex now = amplitude * turn(harmonic, phase);
      for (int k = 0; k < radii; ++k) {
        const double parabola = 2 * (1 - std::pow(k / (radii - 1.0), 2));
        table.values[phase * radii + k] +=
            static_cast<float>((now * (profile[k * refinement] - parabola)).real());
      }
    }
  }
  return table;
}

}  // namespace bruit::vessel
