#include "models/vessel/circulation/extensions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "geometry/extension.hpp"
#include "models/vessel/circulation/opening_nodes.hpp"

namespace bruit::vessel {

double sponge_length(const geometry::Opening& outlet, double spacing) {
  return std::max(2 * outlet.radius(), 8 * spacing + geometry::Cap(outlet).raggedness());
}

// A sponge is felt for about a diameter upstream, so a fast flow runs free for that long before it. A slow
// one is even already, and a longer extension would only ring for longer.
double wanted_extension(const Vessel& vessel, const Forecast& forecast, int index, double spacing,
                        Outlets outlets) {
  const geometry::Opening& opening = vessel.opening(index);
  const std::optional<Inlet>& inlet = vessel.inlet(index);
  if (outlets == Outlets::sponge_at_cap) {
    return inlet ? 0 : sponge_length(opening, spacing);
  }
  const double width = 2 * opening.radius();
  const double fastness = std::clamp(std::floor(forecast.opening_reynolds[index] / 50) - 1, 0.0, 2.0) / 2;
  const double stroke = forecast.return_strokes[index];
  if (!inlet) {
    // What has been in the sponge must not come back into the vessel. The core goes farther than the mean.
    return fastness * std::clamp(1.3 * stroke, width, 8 * width) + sponge_length(opening, spacing);
  }
  // An inlet has a sponge while its flow turns back. Womersley's profile is the same all along a pipe, so it
  // can be imposed farther out, which keeps that sponge out of the vessel.
  const double sponge = inlet_sponge_length(geometry::Cap(opening), spacing);
  const double for_profile =
      inlet->profile == Profile::womersley && stroke > 0 ? fastness * width + sponge : 0;
  // Steering needs a piston, as at an outlet.
  const double for_steering = vessel.port(index) ? sponge_length(opening, spacing) : 0;
  return std::max({for_profile, for_steering, inlet->extension > 0 ? std::max(inlet->extension, sponge) : 0});
}

std::vector<double> extension_lengths(const Vessel& vessel, const Forecast& forecast,
                                      std::span<const double> spacings, Outlets outlets) {
  std::vector<double> wanted;
  wanted.reserve(vessel.opening_count());
  for (int k = 0; k < vessel.opening_count(); ++k) {
    wanted.push_back(wanted_extension(vessel, forecast, k, spacings[k], outlets));
  }
  const auto is_optional = [&](std::size_t k) {
    const Condition& condition = vessel.conditions()[k];
    return condition.inlet && condition.inlet->extension == 0 && !is_wired(condition.rule);
  };
  std::vector<double> lengths =
      geometry::clear_lengths(vessel.shape(), wanted, std::ranges::min(spacings), is_optional);
  for (int k = 0; k < vessel.opening_count(); ++k) {
    if (vessel.inlet(k) && lengths[k] < vessel.inlet(k)->extension) {
      throw InputError(
          fmt::format("the extension of inlet \"{}\" runs into another part of the vessel after {:.2g} mm; "
                      "make it shorter",
                      vessel.name(k), lengths[k] * 1e3));
    }
    if (lengths[k] >= 4 * spacings[k]) {
      continue;
    }
    lengths[k] = 0;
    if (!is_optional(k)) {
      throw InputError(
          fmt::format("{} \"{}\" opens straight onto another part of the vessel; cut it further "
                      "back, or use a smaller grid.spacing",
                      vessel.inlet(k) ? "inlet" : "outlet", vessel.name(k)));
    }
  }
  return lengths;
}

double extension_volume(const Vessel& vessel, const Forecast& forecast, double spacing, Outlets outlets) {
  double volume = 0;
  for (int k = 0; k < vessel.opening_count(); ++k) {
    volume += vessel.opening(k).area * wanted_extension(vessel, forecast, k, spacing, outlets);
  }
  return volume;
}

}  // namespace bruit::vessel
