// A vessel's findings in the summary and as files.
#pragma once

#include "study/simulation.hpp"

namespace bruit::study {

// After add_openings(). `pressures` are those of the summary's openings.
void add_findings(Summary& summary, const Case& setup, const blood::Findings& findings,
                  const std::map<std::string, blood::Series>& pressures);

// sections.csv and paths/NAME.csv.
std::vector<CsvFile> findings_tables(const blood::Findings& findings);
// wall.vtp and streamlines.vtp, in the geometry's unit.
void write_findings(const std::filesystem::path& folder, const blood::Findings& findings,
                    const LengthUnit& unit);

}  // namespace bruit::study
