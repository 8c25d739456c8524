// Figures as the JSON that web/data.js reads. It can stand inside a script element, whatever its names are.
#pragma once

#include "report/figures.hpp"

namespace bruit::report {

std::string figure_json(const Chart& chart);
std::string figure_json(const Scene& scene);
std::string figure_json(const Pictures& pictures);
std::string figure_json(const Paths& paths);

}  // namespace bruit::report
