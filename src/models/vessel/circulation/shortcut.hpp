// How a steady laminar flow on the ladder is helped towards its limit.
#pragma once

#include "lbm/method/method.hpp"
#include "models/vessel/circulation/forecast.hpp"

namespace bruit::vessel {

enum class Shortcut { none, calmed, implicit };

// `follows_steady_flow` says whether it starts from a coarser grid's, which did not fluctuate.
Shortcut choose_shortcut(const Vessel& vessel, const Forecast& forecast, const lbm::Method& method,
                         bool follows_steady_flow);

}  // namespace bruit::vessel
