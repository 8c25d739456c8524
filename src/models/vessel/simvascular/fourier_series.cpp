#include "models/vessel/simvascular/fourier_series.hpp"

#include <algorithm>
#include <complex>
#include <numbers>

#include "case/text.hpp"
#include "core/error.hpp"
#include "models/vessel/case/case.hpp"

namespace bruit::vessel::simvascular {

void check_samples(const std::string& origin, const Series& samples) {
  const auto stalls = [](double before, double after) { return after - before < 1e-12; };
  if (samples.times.size() < 2 || std::ranges::adjacent_find(samples.times, stalls) != samples.times.end()) {
    throw InputError(
        origin + ": there are fewer than two samples, or their times do not rise; give one cycle in order");
  }
}

Waveform fourier_series(const Series& samples, int modes, double period, int intervals) {
  constexpr int parts = 8192;  // of the midpoint rule
  constexpr double turn = 2 * std::numbers::pi;
  const Window span = {samples.times.front(), samples.times.back()};
  const Statistics range = samples.over(span);
  if (modes == 1 || range.min == range.max) {
    return range.mean;
  }
  std::vector<std::complex<double>> terms(modes);
  for (int k = 0; k < parts; ++k) {
    const double phase = (k + 0.5) / parts;
    const double value = samples.at(std::lerp(span.from, span.to, phase));
    for (int n = 1; n < modes; ++n) {
      terms[n] += std::polar(2.0 / parts, -turn * n * phase) * value;
    }
  }
  return Waveform::sampled(period, intervals, [&](double time) {
    double sum = range.mean;
    for (int n = 1; n < modes; ++n) {
      sum += std::real(terms[n] * std::polar(1.0, turn * n * time / period));
    }
    return sum;
  });
}

void PrescribedFlow::apply(const Series& samples, const JobUnits& units, Face& face) const {
  const auto* const found = std::ranges::find(profile_names, lower_case(shape.text));
  if (found == profile_names.end()) {
    shape.refuse("this is not a known profile; give plug, parabolic or womersley");
  }
  face.profile = static_cast<Profile>(found - profile_names.begin());
  const Waveform outflow =
      fourier_series(samples, modes.count(1, most_modes), period.positive(), points.count(2, 100000) - 1);
  face.rule = GivenFlow{units.flow(outflow.scaled(is_flipped ? 1 : -1))};
}

}  // namespace bruit::vessel::simvascular
