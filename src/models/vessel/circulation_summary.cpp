// The part of a vessel's summary that comes from its circulation: groups of outlets, FFR, and a heart.
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "io/write_text.hpp"
#include "models/vessel/summary.hpp"
#include "run/json.hpp"

namespace bruit::vessel {

Series flow_of(const Summary::Group& group, const lattice::History& history) {
  Series total = {history.flows[0].times, std::vector<double>(history.flows[0].times.size())};
  for (const std::string& outlet : group.outlets) {
    std::ranges::transform(total.values, history.flows[history.index_of(outlet)].values, total.values.begin(),
                           std::plus());
  }
  return total;
}

void add_circulation(Summary& summary, const Case& setup, const Vessel& vessel, Findings& findings,
                     const lattice::History& history, const CircuitHistory& circuit) {
  std::map<std::string, std::vector<std::string>> members;
  for (const Condition& condition : vessel.conditions()) {
    if (!condition.group.empty() && condition.group != "others") {
      members[condition.group].push_back(condition.name);
    }
  }
  for (const auto& [name, outlets] : members) {
    Summary::Group& group = summary.groups.emplace_back(Summary::Group{name, outlets});
    group.flow = flow_of(group, history).over(summary.window);
  }
  if (const double aortic = summary.opening(summary.main_inlet).pressure.mean; setup.heart.hyperaemia) {
    if (aortic > lattice::least_ffr_pressures[0]) {
      findings.aortic_pressure = aortic;
      summary.arteries = arteries_of(vessel, summary, findings);
    } else {
      summary.warnings.push_back(fmt::format(
          "there is no FFR, since the inlet's mean pressure is only {:.3g} mmHg; give it the aorta's",
          aortic / mmhg));
    }
  }
  if (!circuit.volume.times.empty()) {
    for (const CircuitHistory::Chamber& chamber : circuit.chambers) {
      summary.chambers.push_back(
          {chamber.name, chamber.pressure.over(summary.window), chamber.volume.over(summary.window)});
    }
    const double highest = std::ranges::max(summary.chambers, {}, [](const Summary::Chamber& chamber) {
                             return chamber.pressure.max;
                           }).pressure.max;
    if (highest < 2 * mmhg || highest > 500 * mmhg) {
      summary.warnings.push_back(
          fmt::format("the heart's highest pressure is {:.3g} mmHg, which no heart has; check circuit.units",
                      highest / mmhg));
    }
    summary.blood = circuit.volume.over({0, summary.window.to});
  }
}

std::string lowest_ffr_text(const Summary& summary, const Artery& artery) {
  return summary.rung.error ? summary.text({"ffr", artery.outlet, "lowest"}, artery.lowest)
                            : fmt::format("{:.3f}", artery.lowest);
}

Json circulation_json(const Summary& summary) {
  Json json = Json::object();
  for (const Summary::Group& group : summary.groups) {
    json["groups"][group.name] = {{"outlets", group.outlets}, {"flow_m3_s", json_of(group.flow)}};
  }
  for (const Artery& artery : summary.arteries) {
    json["ffr"][artery.outlet] = {{"lowest", artery.lowest},
                                  {"centre_m", json_of(artery.centre)},
                                  {"distance_m", json_of(artery.distance)},
                                  {"at_outlet", artery.at_outlet}};
  }
  for (const Summary::Chamber& chamber : summary.chambers) {
    json["circuit"]["volume_m3"] = json_of(summary.blood);
    json["circuit"]["chambers"][chamber.name] = {{"pressure_pa", json_of(chamber.pressure)},
                                                 {"volume_m3", json_of(chamber.volume)}};
  }
  return json;
}

std::string circulation_text(const Summary& summary) {
  std::string text;
  for (const Summary::Group& group : summary.groups) {
    const std::string share = lattice::share_text(summary, group.flow.mean);
    text += fmt::format("Group {} takes {} mL/s{}\n", group.name,
                        summary.text({"groups", group.name, "flow_m3_s", "mean"}, group.flow.mean, 1e-6),
                        share.empty() ? "" : fmt::format(", or {} of the inflow", share));
  }
  for (const Artery& artery : summary.arteries) {
    text += fmt::format("Lowest FFR on the way to {}: {}\n", artery.outlet, lowest_ffr_text(summary, artery));
  }
  for (const Summary::Chamber& chamber : summary.chambers) {
    text += fmt::format("Chamber {}: {:.1f} to {:.1f} mmHg, {:.1f} to {:.1f} mL\n", chamber.name,
                        chamber.pressure.min / mmhg, chamber.pressure.max / mmhg, chamber.volume.min * 1e6,
                        chamber.volume.max * 1e6);
  }
  return text.empty() ? text : '\n' + text;
}

std::string circuit_table(const CircuitHistory& circuit) {
  std::vector<io::Column> columns = {{"time_s", circuit.volume.times}, {"volume_m3", circuit.volume.values}};
  for (const CircuitHistory::Chamber& chamber : circuit.chambers) {
    columns.push_back({chamber.name + "_pressure_pa", chamber.pressure.values});
    columns.push_back({chamber.name + "_volume_m3", chamber.volume.values});
  }
  return io::csv_text(columns);
}

}  // namespace bruit::vessel
