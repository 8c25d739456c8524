#include "models/vessel/circulation/vessel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <tuple>

namespace bruit::vessel {

Vessel::Vessel(std::shared_ptr<const geometry::Shape> shape, const lattice::Fluid& fluid,
               std::vector<Condition> conditions)
    : shape_(std::move(shape)), fluid_(fluid), conditions_(std::move(conditions)) {
  std::vector<int> order(conditions_.size());
  std::iota(order.begin(), order.end(), 0);
  const auto rank = [&](int index) {
    const Inflow* in = inflow(index);
    return in == nullptr ? std::tuple(false, 0.0, 0.0) : std::tuple(true, in->flow.mean(), in->flow.peak());
  };
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return rank(a) > rank(b); });
  main_inlet_ = order[0];
  for (const int index : order) {
    period_ = std::max(period_, inflow(index) == nullptr ? 0 : inflow(index)->flow.period());
  }
  simplify_outlets();
  lines_ = geometry::trace_centre_lines(*shape_, order);
  check_ways_out();
}

void Vessel::simplify_outlets() {
  bool any_holds_pressure = false;
  int largest_share = -1;
  for (int k = 0; k < opening_count(); ++k) {
    if (const Windkessel* outlet = windkessel(k)) {
      any_holds_pressure = true;
      if (period_ == 0) {
        conditions_[k].rule = Windkessel{outlet->proximal + outlet->distal, 0, 0, outlet->distal_pressure};
      }
    } else if (share(k) != nullptr &&
               (largest_share < 0 || opening(k).area > opening(largest_share).area * (1 + 1e-6))) {
      largest_share = k;
    }
  }
  if (!any_holds_pressure && largest_share >= 0) {
    conditions_[largest_share].rule = Windkessel{};
  }
}

void Vessel::check_ways_out() const {
  for (int k = 0; k < opening_count(); ++k) {
    bool drains = false;
    bool alone = true;
    for (int other = 0; other < opening_count(); ++other) {
      if (lines_.root_of(other) == lines_.root_of(k)) {
        drains = drains || windkessel(other) != nullptr;
        alone = alone && other == k;
      }
    }
    if (alone) {
      throw InputError(
          fmt::format("opening \"{}\" is not joined to any other; the vessel is blocked or in "
                      "pieces, so mend the geometry or remove that piece",
                      name(k)));
    }
    if (!drains) {
      throw InputError(
          fmt::format("opening \"{}\" is in a separate lumen where no outlet has a pressure, "
                      "resistance or rcr; give one to an outlet there",
                      name(k)));
    }
  }
}

double Vessel::total_inflow(double time) const {
  double total = 0;
  for (int k = 0; k < opening_count(); ++k) {
    total += inflow(k) == nullptr ? 0 : inflow(k)->flow.at(time);
  }
  return total;
}

bool Vessel::is_one_lumen() const {
  return std::count_if(lines_.stations.begin(), lines_.stations.end(),
                       [](const geometry::Station& station) { return station.parent < 0; }) == 1;
}

}  // namespace bruit::vessel
