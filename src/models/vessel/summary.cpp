#include "models/vessel/summary.hpp"

#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <map>
#include <numeric>

#include "case/text.hpp"
#include "core/percentile.hpp"
#include "core/short_list.hpp"
#include "geometry/wall/wall_mesh.hpp"
#include "models/vessel/findings/wall_motion_output.hpp"
#include "models/vessel/measures_output.hpp"
#include "run/json.hpp"

namespace bruit::vessel {
namespace {

constexpr double most_eddy_share = 0.05;  // of the viscosity, at the mean wall shear, past which a run warns

double weighted_sum(const std::vector<double>& values, const std::vector<double>& weights) {
  return std::inner_product(values.begin(), values.end(), weights.begin(), 0.0);
}

// The eddy viscosity over the fluid's, where the shear stress is this. Smagorinsky's does not vanish at a
// wall.
double eddy_share(const Case& setup, double shear) {
  const double length = lbm::smagorinsky_constant * setup.spacing.value();
  const double first_guess =
      length * length * shear / setup.fluid.viscosity / setup.fluid.kinematic_viscosity();
  return setup.solver.turbulence == lbm::Turbulence::smagorinsky ? std::sqrt(0.25 + first_guess) - 0.5 : 0;
}

void add_wall(Summary& summary, const Case& setup, const lattice::WallValues& wall) {
  std::vector<double> weights = geometry::point_areas(wall.mesh);
  const double area = std::reduce(weights.begin(), weights.end());
  summary.wall = {area, weighted_sum(wall.tawss, weights) / area, percentile(wall.tawss, weights, 0.99),
                  weighted_sum(wall.osi, weights) / area};
  if (summary.wall->mean_tawss == 0) {
    return;
  }
  // Where the shear is near zero any layer seems thin, and it does not matter.
  std::ranges::transform(weights, wall.tawss, weights.begin(), std::multiplies());
  summary.layer_cells = percentile(wall.layer_cells, weights, 0.25);
  if (setup.ladder) {
    return;
  }
  if (*summary.layer_cells < lattice::fewest_layer_cells) {
    summary.warnings.emplace_back(
        "the boundary layer is not resolved: it is under two cells thick, so wall shear may be off by tens "
        "of percent, most of all at its peaks. Remove grid.spacing, and the run finds the grid that it "
        "needs");
  } else if (const double share = eddy_share(setup, summary.wall->mean_tawss); share > most_eddy_share) {
    summary.warnings.push_back(fmt::format(
        "the eddy model adds {:.0f}% to the viscosity at the wall, so friction "
        "may be too high by that or more. Remove grid.spacing, and the run finds the grid that it needs",
        100 * share));
  }
}

// A given inflow cannot be negative, but one that pressures or a circuit drive can.
void warn_of_backward_flow(Summary& summary) {
  double mean = 0;
  double peak = 0;
  for (const Summary::Opening& opening : summary.openings) {
    mean += opening.is_inlet ? opening.flow.mean : 0;
    peak = std::max({peak, opening.flow.max, -opening.flow.min});
  }
  if (mean < -0.05 * peak) {
    summary.warnings.emplace_back(
        "the mean flow goes backwards, from the outlets to the inlets; check their pressures, or whether "
        "their blocks are swapped");
  }
}

void add_narrowest(Summary& summary, const Findings& findings, const Path& path) {
  const auto least =
      std::ranges::min_element(path.sections, {}, [&](int k) { return findings.sections[k].area; });
  const Section& section = findings.sections[*least];
  summary.narrowest.push_back(
      {path.outlet, section.centre, section.area, path.distances[least - path.sections.begin()]});
}

// At two openings or named sections. A section is sampled less often, and both need the same times.
std::pair<Series, Series> pressures_of(const std::string& from, const std::string& to,
                                       const Findings& findings, const lattice::History& history) {
  const auto opening = [&](const std::string& name) -> const Series* {
    const std::size_t index = history.index_of(name);
    return index < history.openings.size() ? &history.pressures[index] : nullptr;
  };
  const auto series = [&](const std::string& name) -> const Series& {
    return opening(name) != nullptr ? *opening(name)
                                    : std::ranges::find(findings.sections, name, &Section::name)->pressure;
  };
  const std::vector<double>& times = series(opening(from) != nullptr ? to : from).times;
  return {series(from).resampled(times), series(to).resampled(times)};
}

std::string wall_line(const Summary& summary, const Summary::Wall& wall) {
  const std::string osi = summary.rung.error ? summary.text({"wall", "osi", "mean"}, wall.mean_osi)
                                             : fmt::format("{:.3f}", wall.mean_osi);
  return fmt::format("\nWall shear {}{} Pa on average, and under {} Pa on 99% of the wall{}\n",
                     summary.plan.period > 0 ? "(TAWSS) " : "",
                     summary.text({"wall", "tawss_pa", "mean"}, wall.mean_tawss),
                     summary.text({"wall", "tawss_pa", "p99"}, wall.p99_tawss),
                     summary.plan.period > 0 ? "; mean OSI " + osi : "");
}

}  // namespace

void add_findings(Summary& summary, const Case& setup, const Findings& findings,
                  const lattice::History& history) {
  if (!findings.wall.tawss.empty()) {
    add_wall(summary, setup, findings.wall_pieces);
  }
  warn_of_backward_flow(summary);
  std::vector<std::string> empty;
  for (std::size_t k = 0; k < setup.sections.size(); ++k) {
    const Section& section = findings.sections[k];
    summary.sections.push_back({section.name, section.centre, section.area, section.flow.over(summary.window),
                                section.pressure.over(summary.window)});
    if (std::isnan(section.pressure.values[0])) {
      empty.push_back(toml_string(section.name));
    }
  }
  if (!empty.empty()) {
    summary.warnings.push_back(
        fmt::format("a section that holds no node has no pressure: {}; use a smaller grid.{}",
                    short_list(empty), setup.ladder ? "tolerance" : "spacing"));
  }
  for (const Case::Drop& asked : setup.drops) {
    const auto [from, to] = pressures_of(asked.from, asked.to, findings, history);
    Summary::Drop& drop =
        summary.named_drops.emplace_back(lattice::drop_between(asked.name, from, to, summary.window));
    drop.from = asked.from;
    drop.to = asked.to;
  }
  for (const Path& path : findings.paths) {
    if (path.inlet == summary.main_inlet) {
      add_narrowest(summary, findings, path);
    }
  }
  if (findings.is_partial) {
    summary.warnings.emplace_back(
        "the figures of the wall or the sections cover too little of the flow's time; run for longer");
  }
}

void list_figures(lattice::FigureList& list, const Summary& summary, const Findings& findings,
                  const lattice::History& history) {
  for (std::size_t k = 0; k < summary.sections.size(); ++k) {
    const Section& section = findings.sections[k];
    if (!std::isnan(section.pressure.values[0])) {
      list.add_plane({"sections", section.name}, section.flow, section.pressure, false);
    }
  }
  for (const Summary::Drop& drop : summary.named_drops) {
    if (const auto [from, to] = pressures_of(drop.from, drop.to, findings, history); !std::isnan(drop.mean)) {
      list.add_drop({"drops", drop.name}, drop, from, to);
    }
  }
  for (const Summary::Group& group : summary.groups) {
    list.add_mean({"groups", group.name, "flow_m3_s", "mean"}, lattice::Figure::Kind::flow,
                  flow_of(group, history), std::nullopt);
  }
  for (const Artery& artery : summary.arteries) {
    list.add_ratio({"ffr", artery.outlet, "lowest"}, artery.lowest);
  }
  if (summary.motion) {
    list_figures(list, *summary.motion, summary.window);
  }
  if (summary.wall) {
    constexpr auto shear = lattice::Figure::Kind::shear;
    list.add({"wall", "tawss_pa", "mean"}, shear, summary.wall->mean_tawss, true);
    list.add({"wall", "tawss_pa", "p99"}, shear, summary.wall->p99_tawss, false);
    list.add({"wall", "osi", "mean"}, shear, summary.wall->mean_osi, false);
  }
  list_measures(list, summary.tables);
}

std::string summary_json(const Summary& summary) {
  Json json = circulation_json(summary);
  for (const Summary::Section& section : summary.sections) {
    json["sections"][section.name] = {{"centre_m", json_of(section.centre)},
                                      {"area_m2", section.area},
                                      {"flow_m3_s", json_of(section.flow)},
                                      {"pressure_pa", json_of(section.pressure)}};
  }
  for (const Summary::Drop& drop : summary.named_drops) {
    json["drops"][drop.name] = {{"from", drop.from}, {"to", drop.to}};
    json["drops"][drop.name].update(lattice::json_of(drop));
  }
  for (const Summary::Narrowest& place : summary.narrowest) {
    json["narrowest"][place.outlet] = {
        {"centre_m", json_of(place.centre)}, {"area_m2", place.area}, {"distance_m", place.distance}};
  }
  if (summary.wall) {
    json["wall"] = {{"area_m2", summary.wall->area},
                    {"tawss_pa", {{"mean", summary.wall->mean_tawss}, {"p99", summary.wall->p99_tawss}}},
                    {"osi", {{"mean", summary.wall->mean_osi}}}};
  }
  if (summary.motion) {
    json["wall_motion"] = motion_json(*summary.motion, summary.window);
  }
  add_measures(json, summary.tables);
  json["forces"] = Json::object();
  return json_text(lattice::summary_json(summary, json));
}

std::string summary_text(const Summary& summary) {
  const std::string drops = summary.named_drops.empty()
                                ? ""
                                : lattice::drops_text(summary, summary.named_drops, "The case's own drops");
  return lattice::summary_text(summary, drops + circulation_text(summary) +
                                            (summary.wall ? wall_line(summary, *summary.wall) : "") +
                                            (summary.motion ? motion_text(summary, *summary.motion) : "") +
                                            measures_text(summary, summary.tables));
}

}  // namespace bruit::vessel
