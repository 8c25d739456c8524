#include "models/vessel/circulation/lumped.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace bruit::vessel {

using geometry::Station;

namespace {

double inertance_at(const Vessel& vessel, const Station& station) {
  return vessel.fluid().density * station.length / station.area;
}

}  // namespace

LumpedModel::LumpedModel(const Vessel& vessel)
    : vessel_(vessel),
      elements_(vessel.lines().stations.size()),
      flows_(elements_.size()),
      pressures_(elements_.size()),
      capacitors_(vessel.opening_count()) {
  for (std::size_t k = 0; k < elements_.size(); ++k) {
    const Station& station = vessel.lines().stations[k];
    elements_[k].resistance =
        32 * vessel.fluid().viscosity * station.length / (station.area * station.width * station.width);
    elements_[k].inertance = inertance_at(vessel, station);
  }
  place_losses();
}

void LumpedModel::place_losses() {
  const std::vector<Station>& stations = vessel_.lines().stations;
  std::vector<int> children(stations.size());
  for (const Station& station : stations) {
    if (station.parent >= 0) {
      ++children[station.parent];
    }
  }
  for (int last = 0; last < std::ssize(stations); ++last) {
    if (children[last] == 1 || stations[last].parent < 0) {
      continue;
    }
    int throat = last;
    double widest = stations[last].area;
    double widest_beyond_throat = widest;
    for (int k = last; stations[k].parent >= 0 && (k == last || children[k] == 1); k = stations[k].parent) {
      widest = std::max(widest, stations[k].area);
      if (stations[k].area < stations[throat].area) {
        throat = k;
        widest_beyond_throat = widest;
      }
    }
    const double slowing = 1 / stations[throat].area - 1 / widest_beyond_throat;
    // At an opening, the pressure is lower by the kinetic energy that leaves with the fluid.
    const double leaving = children[last] == 0 ? 1 / stations[last].area : 0;
    elements_[throat].loss = vessel_.fluid().density / 2 * (slowing * slowing + leaving * leaving);
  }
}

LumpedModel::Load LumpedModel::load_of(int opening, double time, double step) const {
  if (const Inflow* inflow = vessel_.inflow(opening)) {
    return {0, inflow->flow.at(time)};
  }
  if (const Share* share = vessel_.share(opening)) {
    return {0, -share->fraction * vessel_.total_inflow(time)};
  }
  const Windkessel& outlet = *vessel_.windkessel(opening);
  const double decay = outlet.decay_over(step);
  // A fixed pressure gets a resistance far below the vessel's own, to keep the conductance finite.
  const double least = 1e-3 * vessel_.fluid().viscosity / std::pow(vessel_.opening(opening).area, 1.5);
  const double resistance = outlet.proximal + (1 - decay) * outlet.distal + least;
  return {1 / resistance, (outlet.distal_pressure + decay * capacitors_[opening]) / resistance};
}

void LumpedModel::advance(double time, double step) {
  const std::vector<Station>& stations = vessel_.lines().stations;
  const std::vector<int>& ends = vessel_.lines().ends;
  std::vector<Load> loads(stations.size());
  std::vector<Load> terminals;
  for (int opening = 0; opening < vessel_.opening_count(); ++opening) {
    terminals.push_back(load_of(opening, time, step));
    loads[ends[opening]] = terminals.back();
  }
  // Each element is linearised about its last flow as: p_up - p_down = impedance * q - head.
  const auto impedance = [&](int k) {
    return elements_[k].resistance + elements_[k].inertance / step +
           2 * elements_[k].loss * std::abs(flows_[k]);
  };
  const auto head = [&](int k) {
    return (elements_[k].inertance / step + elements_[k].loss * std::abs(flows_[k])) * flows_[k];
  };
  for (int k = static_cast<int>(stations.size()) - 1; k >= 0; --k) {
    if (const int parent = stations[k].parent; parent >= 0) {
      const double damping = 1 + loads[k].conductance * impedance(k);
      loads[k] = {loads[k].conductance / damping,
                  (loads[k].source - loads[k].conductance * head(k)) / damping};
      loads[parent].conductance += loads[k].conductance;
      loads[parent].source += loads[k].source;
    }
  }
  for (int k = 0; k < std::ssize(stations); ++k) {
    if (const int parent = stations[k].parent; parent >= 0) {
      const double flow = loads[k].conductance * pressures_[parent] - loads[k].source;
      pressures_[k] = pressures_[parent] - impedance(k) * flow + head(k);
      flows_[k] = flow;
    } else {
      pressures_[k] = loads[k].source / loads[k].conductance;
    }
  }
  for (int opening = 0; opening < vessel_.opening_count(); ++opening) {
    const int end = ends[opening];
    if (stations[end].parent < 0) {
      flows_[end] = terminals[opening].source - terminals[opening].conductance * pressures_[end];
    }
    if (const Windkessel* outlet = vessel_.windkessel(opening)) {
      const double outflow = stations[end].parent < 0 ? -flows_[end] : flows_[end];
      capacitors_[opening] =
          std::lerp(outlet->distal * outflow, capacitors_[opening], outlet->decay_over(step));
    }
  }
}

void LumpedModel::settle() {
  for (int iteration = 0; iteration < 50; ++iteration) {
    advance(0, std::numeric_limits<double>::infinity());
  }
}

double inertance_of(const Vessel& vessel, std::span<const double> weights) {
  const std::vector<Station>& stations = vessel.lines().stations;
  std::vector<double> inverse_beyond(stations.size());
  for (int k = static_cast<int>(stations.size()) - 1; k >= 0; --k) {
    if (stations[k].parent >= 0) {
      const double beyond = inverse_beyond[k] > 0 ? 1 / inverse_beyond[k] : 0;
      inverse_beyond[stations[k].parent] += 1 / (weights[k] * inertance_at(vessel, stations[k]) + beyond);
    }
  }
  return 1 / inverse_beyond[vessel.lines().ends[vessel.main_inlet()]];
}

}  // namespace bruit::vessel
