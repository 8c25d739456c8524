#include "study/results/openings.hpp"

#include <algorithm>
#include <numeric>

namespace bruit::study {
namespace {

std::vector<std::size_t> inlets_first(const std::vector<NamedOpening>& openings) {
  std::vector<std::size_t> order(openings.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_partition(order.begin(), order.end(), [&](std::size_t k) { return openings[k].is_inlet; });
  return order;
}

}  // namespace

Summary::Drop drop_between(const std::string& name, const blood::Series& from, const blood::Series& to,
                           const blood::Window& window) {
  const blood::Statistics before = from.over(window);
  const blood::Statistics after = to.over(window);
  const blood::Statistics difference = (from - to).over(window);
  Summary::Drop drop = {name, difference.mean, difference.max, before.max - after.max};
  if (before.mean > least_ffr_pressures[0] && after.mean > least_ffr_pressures[1]) {
    drop.ffr = after.mean / before.mean;
  }
  return drop;
}

double add_openings(Summary& summary, const std::vector<NamedOpening>& openings,
                    const blood::History& history) {
  double inflow = 0;
  double outflow = 0;
  double swing = 0;
  std::optional<std::size_t> main_inlet;
  for (const std::size_t k : inlets_first(openings)) {
    const blood::Statistics flow = history.flows[k].over(summary.window);
    const blood::Statistics pressure = history.pressures[k].over(summary.window);
    summary.openings.push_back({openings[k].name, openings[k].is_inlet, flow, pressure});
    (openings[k].is_inlet ? inflow : outflow) += flow.mean;
    swing = std::max({swing, flow.max, -flow.min});
    if (!openings[k].is_inlet) {
      summary.drops.push_back(drop_between(openings[k].name, history.pressures[main_inlet.value()],
                                           history.pressures[k], summary.window));
    } else if (!main_inlet || flow.mean > history.flows[*main_inlet].over(summary.window).mean) {
      main_inlet = k;
      summary.main_inlet = openings[k].name;
    }
  }
  // A flow that only sloshes has no mean to compare with.
  const double scale = inflow > swing / 20 ? inflow : swing / 2;
  if (!openings.empty()) {
    summary.mass_imbalance = scale > 0 ? (outflow - inflow) / scale : 0;
  }
  return scale;
}

CsvFile openings_table(const std::vector<NamedOpening>& openings, const blood::History& history) {
  CsvFile file = {"openings.csv", {{"time_s", history.flows[0].times}}};
  for (const std::size_t k : inlets_first(openings)) {
    file.columns.push_back({openings[k].name + "_flow_m3_s", history.flows[k].values});
    file.columns.push_back({openings[k].name + "_pressure_pa", history.pressures[k].values});
  }
  return file;
}

}  // namespace bruit::study
