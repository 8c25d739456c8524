// What the reports of all kinds of run say alike.
#pragma once

#include "case/case.hpp"
#include "report/page.hpp"
#include "study/results/summary.hpp"

namespace bruit::study {

// With at least this many significant digits, and trailing zeros that are among them.
std::string figure(double value, int digits = 3);
std::string percent_text(double fraction);
// Such as "1,234,567".
std::string count_text(std::int64_t count);

// `settled` is such as "The flow became steady", and `length` such as "3 cycles".
report::Page start_page(const CaseFile& setup, std::string kind, Status status, std::string_view settled,
                        const std::string& length, const std::vector<std::string>& warnings);

report::Check imbalance_check(double imbalance, std::optional<double> limit);

template <class AnySummary>
report::Table effort_table(const AnySummary& summary) {
  report::Table table = {"The run", {}};
  table.rows = {{"Device", device_text(summary.device, summary.parts)},
                {"Steps", count_text(summary.steps)},
                {"Setting up", figure(summary.setup_seconds, 2) + " s"},
                {"Solving", figure(summary.solve_seconds) + " s"},
                {"Memory", figure(static_cast<double>(summary.device_bytes) / 1e6) + " MB"}};
  if (summary.resumed_at > 0) {
    table.about =
        "It was resumed at step " + count_text(summary.resumed_at) + ", and times count from there.";
  }
  return table;
}

report::Chapter settings_chapter(const std::vector<report::Table>& tables, std::string resolved_case);

}  // namespace bruit::study
