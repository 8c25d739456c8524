// How far a vessel's openings are drawn out.
#pragma once

#include "models/vessel/circulation/forecast.hpp"

namespace bruit::vessel {

// At the far end of an outlet's extension. `spacing` is that of the opening's level, here and below.
double sponge_length(const geometry::Opening& outlet, double spacing);

// If nothing is in its way.
double wanted_extension(const Vessel& vessel, const Forecast& forecast, int index, double spacing,
                        Outlets outlets);
double extension_volume(const Vessel& vessel, const Forecast& forecast, double spacing, Outlets outlets);

// For each opening. Throws InputError if an outlet has no room for one.
std::vector<double> extension_lengths(const Vessel& vessel, const Forecast& forecast,
                                      std::span<const double> spacings, Outlets outlets);

}  // namespace bruit::vessel
