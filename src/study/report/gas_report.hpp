// report.html of a compressible run.
#pragma once

#include "study/gas/gas_summary.hpp"

namespace bruit::study {

// Every part calls it, and the leading one gets the page.
std::string gas_report(const GasSimulation& simulation, const GasSummary& summary,
                       const parallel::Team& team);

}  // namespace bruit::study
