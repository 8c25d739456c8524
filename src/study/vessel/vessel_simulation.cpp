#include "study/vessel/vessel_simulation.hpp"

#include <algorithm>
#include <cmath>

#include "blood/choices.hpp"

namespace bruit::study {

void VesselSimulation::start(const compute::Device& device) {
  flow_.reset();
  flow_ = std::make_unique<blood::VesselFlow>(planned_.vessel, planned_.forecast, planned_.grid,
                                              plan().method, plan().timing.step, device);
}

blood::Convergence VesselSimulation::convergence() const {
  return blood::judge_convergence(planned_.vessel, flow_->history(), plan().developed);
}

std::vector<io::Field> VesselSimulation::fields() {
  const std::vector<lbm::NodeFlow> flows = flow_->solver().flow(0, voxels().count());
  std::vector<io::Field> fields = {{"velocity_m_s", 3, {}}, {"pressure_pa", 1, {}}};
  for (const lbm::NodeFlow& flow : flows) {
    const Vec3 velocity = voxels().grid().along_space(flow.velocity) * flow_->scales().velocity();
    fields[0].values.insert(fields[0].values.end(), {velocity.x, velocity.y, velocity.z});
    fields[1].values.push_back(flow_->gauge() + flow.density / 3 * flow_->scales().pressure());
  }
  return fields;
}

Summary VesselSimulation::finish() {
  flow_->finish();
  const blood::Convergence state = convergence();
  const blood::Series& speed = flow_->history().peak_speed;
  Summary summary;
  summary.failure = flow_->failure();
  summary.extension_nodes = planned_.grid.extension_nodes();
  summary.device_bytes = flow_->solver().device_bytes();
  summary.window = state.window;
  summary.last_change = state.change;
  summary.peak_mach =
      speed.over(state.window).max / blood::sound_speed(flow_->scales().spacing, flow_->scales().step);
  if (!summary.failure) {
    add_openings(summary);
    add_mass_balance(summary);
  }
  if (state.window.from < flow_->start_time() && !summary.failure) {
    summary.warnings.emplace_back("the results include the start from rest; run for longer");
  }
  return summary;
}

void VesselSimulation::add_openings(Summary& summary) const {
  const blood::Vessel& vessel = planned_.vessel;
  const blood::History& history = flow_->history();
  const blood::Series& inlet = history.pressures[vessel.main_inlet()];
  summary.main_inlet = vessel.name(vessel.main_inlet());
  for (const bool inlets : {true, false}) {
    for (int k = 0; k < vessel.opening_count(); ++k) {
      if ((vessel.inflow(k) != nullptr) != inlets) {
        continue;
      }
      const blood::Statistics pressure = history.pressures[k].over(summary.window);
      summary.openings.push_back({vessel.name(k), inlets, history.flows[k].over(summary.window), pressure});
      if (!inlets) {
        const blood::Statistics drop = (inlet - history.pressures[k]).over(summary.window);
        summary.drops.push_back(
            {vessel.name(k), drop.mean, drop.max, inlet.over(summary.window).max - pressure.max});
      }
    }
  }
}

void VesselSimulation::add_mass_balance(Summary& summary) const {
  double inflow = 0;
  double outflow = 0;
  double swing = 0;
  for (const Summary::Opening& opening : summary.openings) {
    (opening.is_inlet ? inflow : outflow) += opening.flow.mean;
    swing = std::max({swing, opening.flow.max, -opening.flow.min});
  }
  // A flow that only sloshes has no mean to compare with.
  const double scale = inflow > swing / 20 ? inflow : swing / 2;
  const blood::Series& leaked = flow_->history().leaked;
  const double to = leaked.times.back();
  const double from =
      std::max(0.0, to - std::max(summary.window.to - summary.window.from, plan().period > 0 ? 0 : to / 4));
  summary.mass_imbalance = scale > 0 ? (outflow - inflow) / scale : 0;
  if (scale > 0 && to > from) {
    summary.wall_leak = (leaked.at(to) - leaked.at(from)) / (to - from) / scale;
  }
}

std::vector<CsvFile> VesselSimulation::tables() {
  const blood::History& history = flow_->history();
  std::vector<io::Column> columns = {{"time_s", history.flows[0].times}};
  for (const bool inlets : {true, false}) {
    for (int k = 0; k < planned_.vessel.opening_count(); ++k) {
      if ((planned_.vessel.inflow(k) != nullptr) == inlets) {
        columns.push_back({planned_.vessel.name(k) + "_flow_m3_s", history.flows[k].values});
        columns.push_back({planned_.vessel.name(k) + "_pressure_pa", history.pressures[k].values});
      }
    }
  }
  return {{"openings.csv", columns}};
}

}  // namespace bruit::study
