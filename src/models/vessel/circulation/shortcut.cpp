#include "models/vessel/circulation/shortcut.hpp"

#include <algorithm>

namespace bruit::vessel {
namespace {

// Whether streams meet, or one opens into three times its area.
bool has_free_jets(const Vessel& vessel, const Forecast& forecast) {
  std::vector<double> narrowest;
  for (const geometry::Station& station : vessel.lines().stations) {
    narrowest.push_back(station.parent < 0 ? station.area
                                           : std::min(station.area, narrowest[station.parent]));
    if (station.area > 3 * narrowest.back()) {
      return true;
    }
  }
  return std::ranges::count_if(forecast.outflows, [](const Waveform& flow) { return flow.mean() < 0; }) > 1;
}

// The implicit equations take the outlets' circuits to be apart from each other, and know no eddy viscosity.
bool suits_equations(const Vessel& vessel, const lbm::Method& method) {
  const auto is_in_circuit = [](const Condition& condition) {
    return std::holds_alternative<Block>(condition.rule);
  };
  return vessel.is_one_lumen() && method.turbulence == lbm::Turbulence::none &&
         std::ranges::none_of(vessel.conditions(), is_in_circuit);
}

}  // namespace

// An implicit solution can hold a flow steady that in truth swings. Free jets can do so at a far lower
// Reynolds number than a flow that follows its walls, so a coarser grid must first have shown in time that
// they do not.
Shortcut choose_shortcut(const Vessel& vessel, const Forecast& forecast, const lbm::Method& method,
                         bool follows_steady_flow) {
  const double most_reynolds = !follows_steady_flow && has_free_jets(vessel, forecast) ? 150 : 700;
  return forecast.peak_reynolds < most_reynolds && suits_equations(vessel, method) ? Shortcut::implicit
         : follows_steady_flow                                                     ? Shortcut::calmed
                                                                                   : Shortcut::none;
}

}  // namespace bruit::vessel
