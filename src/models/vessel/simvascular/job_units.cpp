#include "models/vessel/simvascular/job_units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "case/text.hpp"
#include "core/error.hpp"

namespace bruit::vessel::simvascular {
namespace {

constexpr int digits_kept = 7;

JobUnits system_of(const std::string& name, double length, double mass) {
  const double pressure = mass / length;
  const double volume = length * length * length;
  const auto in = [](double size, const Dimension& measure) {
    return Conversion{size, unit_in_si(measure.spoken[0], measure)};
  };
  return {name,
          in(mass / volume, dimension::density),
          in(pressure, dimension::viscosity),
          {pressure, 1},
          in(volume, dimension::flow),
          in(length, dimension::speed),
          in(pressure / volume, dimension::resistance),
          in(volume / pressure, dimension::compliance)};
}

void refuse_negative(const std::string& origin, const std::vector<double>& values) {
  if (std::ranges::min(values) < 0) {
    throw InputError(origin + ": a resistance or a compliance is negative; give zero or more");
  }
}

}  // namespace

double Conversion::operator()(double value) const {
  return rounded(value * size / written, digits_kept) * written;
}

Waveform Conversion::operator()(const Waveform& wave) const {
  if (std::ranges::min(wave.values()) == std::ranges::max(wave.values()) || wave.peak() < 1e-30) {
    return (*this)(wave.values()[0]);
  }
  const double step = std::pow(10, std::ceil(std::log10(wave.peak())) - digits_kept);
  Series cycle;
  for (std::size_t k = 0; k < wave.times().size(); ++k) {
    cycle.add(rounded(wave.times()[k], 12), (*this)(std::round(wave.values()[k] / step) * step));
  }
  return {cycle.times, cycle.values};
}

Windkessel JobUnits::windkessel(const std::string& origin, const std::vector<double>& values,
                                const Waveform& distal_pressure) const {
  refuse_negative(origin, values);
  return {resistance(values[0]), compliance(values[1]), resistance(values[2]), pressure(distal_pressure)};
}

Coronary JobUnits::coronary(const std::string& origin, const std::vector<double>& values,
                            const Waveform& myocardial_pressure, double distal_pressure) const {
  refuse_negative(origin, values);
  return {resistance(values[0]),    compliance(values[1]), resistance(values[2]),
          compliance(values[3]),    resistance(values[4]), pressure(myocardial_pressure),
          pressure(distal_pressure)};
}

std::optional<JobUnits> units_for(double metres) {
  for (const JobUnits& units :
       {system_of("cgs", 0.01, 1e-3), system_of("mm-g-s", 1e-3, 1e-3), system_of("si", 1, 1)}) {
    if (std::abs(metres / units.speed.size - 1) < 1e-6) {
      return units;
    }
  }
  return std::nullopt;
}

JobUnits units_of(const std::filesystem::path& job, double metres) {
  const std::optional<JobUnits> units = units_for(metres);
  if (!units) {
    throw InputError(fmt::format(
        "{}: a job's values follow its unit of length, which must be cm, mm or m, and here is {:.4g} m; "
        "check --unit",
        job.string(), metres));
  }
  return *units;
}

}  // namespace bruit::vessel::simvascular
