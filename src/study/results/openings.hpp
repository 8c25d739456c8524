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

CsvFile openings_table(const std::vector<NamedOpening>& openings, const blood::History& history);

}  // namespace bruit::study
