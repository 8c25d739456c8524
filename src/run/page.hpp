// What the reports of all kinds of run say alike.
#pragma once

#include "case/resolved_case.hpp"
#include "report/page.hpp"
#include "run/summary.hpp"

namespace bruit {

// With at least this many significant digits, and trailing zeros that are among them.
std::string figure(double value, int digits = 3);
// Such as "11.2 ± 0.5", to the digits that the error leaves.
std::string figure_with_error(double value, double error);
std::string percent_text(double fraction);
// Such as "1,234,567".
std::string count_text(std::int64_t count);

// `settled` is such as "The flow became steady", and `length` such as "3 cycles".
report::Page start_page(const CaseFile& setup, std::string kind, const RunSummary& summary,
                        std::string_view settled, const std::string& length);

report::Check imbalance_check(double imbalance, std::optional<double> limit);

// `model` describes the fluid, the grid and the method.
report::Chapter settings_chapter(const report::Table& model, const RunSummary& summary,
                                 const ResolvedCase& resolved);

}  // namespace bruit
