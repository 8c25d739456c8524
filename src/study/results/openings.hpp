// The results at openings, from their histories.
#pragma once

#include "blood/history.hpp"
#include "study/simulation.hpp"

namespace bruit::study {

struct NamedOpening {
  std::string name;
  bool is_inlet = false;
};

// Fills in the openings, pressure drops and mass imbalance over the summary's window. Gives the flow to which
// the imbalance is relative.
double add_openings(Summary& summary, const std::vector<NamedOpening>& openings,
                    const blood::History& history);

// Before and after a drop: 30 and 7.5 mmHg. A ratio of pressures that are only relative to an outlet's would
// mean nothing.
inline constexpr std::array least_ffr_pressures = {4000.0, 1000.0};

// Of two pressures with the same times.
Summary::Drop drop_between(const std::string& name, const blood::Series& from, const blood::Series& to,
                           const blood::Window& window);

CsvFile openings_table(const std::vector<NamedOpening>& openings, const blood::History& history);

}  // namespace bruit::study
