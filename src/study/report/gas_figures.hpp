// A compressible flow as a picture, and as charts along its walls.
#pragma once

#include "report/page.hpp"
#include "study/gas/gas_output.hpp"
#include "study/gas/gas_summary.hpp"

namespace bruit::study {

// Without `fields`, only the grid's shape.
report::Picture gas_picture(const GasPlan& plan, const GasSummary& summary, std::vector<io::Field> fields);
std::vector<report::Block> surface_charts(const GasSimulation& simulation);

const std::vector<double>& column_of(const std::vector<io::Column>& table, std::string_view name);

}  // namespace bruit::study
