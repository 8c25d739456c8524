// An incompressible run's summary as sentences, tiles and tables.
#pragma once

#include "study/report/run_record.hpp"

namespace bruit::study {

// The outlet to which the pressure falls most. Null without outlets.
const Summary::Drop* main_drop(const Summary& summary);
// On the way to an outlet. Null if it was not looked for.
const Summary::Narrowest* narrowest_before(const Summary& summary, const std::string& outlet);
// In mm, of the circle with this area.
double diameter_of(double area);

std::vector<report::Block> headline_blocks(const RunRecord& run);
std::vector<report::Block> answer_tables(const RunRecord& run);

}  // namespace bruit::study
