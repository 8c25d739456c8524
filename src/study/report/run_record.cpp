#include "study/report/run_record.hpp"

#include <algorithm>

namespace bruit::study {

ShownUnit RunRecord::pressure_unit() const {
  return setup().box ? ShownUnit{"Pa", 1} : ShownUnit{"mmHg", mmhg};
}

ShownUnit RunRecord::flow_unit() const {
  if (setup().dimensions() == 2) {
    return {"m\u00b2/s", 1};
  }
  return setup().box && setup().geometry.unit.metres >= 1 ? ShownUnit{"m\u00b3/s", 1}
                                                          : ShownUnit{"mL/s", 1e-6};
}

const CsvFile* RunRecord::table(std::string_view name) const {
  const auto found = std::ranges::find(tables, name, &CsvFile::name);
  return found == tables.end() ? nullptr : &*found;
}

std::vector<report::Curve> RunRecord::curves(std::string_view table_name, std::string_view ending,
                                             double unit) const {
  std::vector<report::Curve> found;
  const CsvFile* file = table(table_name);
  for (std::size_t k = 1; file != nullptr && k < file->columns.size(); ++k) {
    const auto& [name, values] = file->columns[k];
    if (name.ends_with(ending)) {
      found.push_back({name.substr(0, name.size() - ending.size()), file->columns[0].values, values});
      for (double& value : found.back().y) {
        value /= unit;
      }
    }
  }
  return found;
}

report::Chart RunRecord::history(std::string title, const ShownUnit& unit,
                                 std::vector<report::Curve> shown) const {
  report::Chart chart = {std::move(title), unit.name, "Time, s", std::move(shown)};
  if (has_answer(summary.status)) {
    chart.fitted_from = std::min(summary.window.from, summary.window.to / 10);
    if (varies()) {
      chart.shaded = summary.window;
      chart.about = "The answer describes the shaded stretch.";
    }
  }
  return chart;
}

std::vector<report::Mark> RunRecord::marks() const {
  const double metres = setup().geometry.unit.metres;
  std::vector<report::Mark> found;
  if (summary.failure) {
    found.push_back({report::Mark::Kind::failure, "It failed here", summary.failure->place / metres});
  }
  for (const Case::Probe& probe : setup().output.probes) {
    found.push_back({report::Mark::Kind::probe, probe.name, probe.at / metres});
  }
  return found;
}

}  // namespace bruit::study
