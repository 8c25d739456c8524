// report.html of an incompressible run.
#pragma once

#include "study/report/run_record.hpp"

namespace bruit::study {

// Every part calls it, and the leading one gets the page.
std::string run_report(const RunRecord& run);

}  // namespace bruit::study
