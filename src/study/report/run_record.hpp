// What an incompressible run's report is made from.
#pragma once

#include "report/page.hpp"
#include "study/simulation.hpp"

namespace bruit::study {

// A unit to show, and its size in SI.
struct ShownUnit {
  std::string name;
  double size = 1;
};

struct RunRecord {
  const Simulation& simulation;  // after finish()
  const Summary& summary;
  const std::vector<CsvFile>& tables;

  const Case& setup() const { return simulation.plan().resolved; }
  bool varies() const { return summary.window.to > summary.window.from; }
  ShownUnit pressure_unit() const;
  ShownUnit flow_unit() const;
  ShownUnit force_unit() const { return {setup().dimensions() == 2 ? "N/m" : "N"}; }

  // Null if the run has none of that name.
  const CsvFile* table(std::string_view name) const;
  // The columns whose names end so, against the first.
  std::vector<report::Curve> curves(std::string_view table_name, std::string_view ending, double unit) const;
  // Over the whole run, with the window shaded.
  report::Chart history(std::string title, const ShownUnit& unit, std::vector<report::Curve> shown) const;
  // Probes, and the place of a failure.
  std::vector<report::Mark> marks() const;
};

}  // namespace bruit::study
