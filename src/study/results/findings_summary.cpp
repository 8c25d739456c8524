#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "case/text.hpp"
#include "geometry/wall/wall_mesh.hpp"
#include "lbm/rheology/smagorinsky.hpp"
#include "study/results/findings.hpp"
#include "study/results/openings.hpp"
#include "study/results/verdict.hpp"

namespace bruit::study {
namespace {

double weighted_sum(const std::vector<double>& values, const std::vector<double>& weights) {
  return std::inner_product(values.begin(), values.end(), weights.begin(), 0.0);
}

// The least value with this fraction of the weight at or below it.
double percentile(const std::vector<double>& values, const std::vector<double>& weights, double fraction) {
  std::vector<std::pair<double, double>> sorted;
  sorted.reserve(values.size());
  double left = 0;
  for (std::size_t k = 0; k < values.size(); ++k) {
    sorted.emplace_back(values[k], weights[k]);
    left += fraction * weights[k];
  }
  std::ranges::sort(sorted);
  for (const auto& [value, weight] : sorted) {
    left -= weight;
    if (left <= 0) {
      return value;
    }
  }
  return sorted.back().first;
}

// The eddy viscosity over the fluid's, where the shear stress is this. Smagorinsky's does not vanish at a
// wall.
double eddy_share(const Case& setup, double shear) {
  const double length = lbm::smagorinsky_constant * setup.spacing.value();
  const double first_guess =
      length * length * shear / setup.fluid.viscosity / setup.fluid.kinematic_viscosity();
  return setup.solver.turbulence == lbm::Turbulence::smagorinsky ? std::sqrt(0.25 + first_guess) - 0.5 : 0;
}

void add_wall(Summary& summary, const Case& setup, const blood::WallFindings& wall) {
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
  if (*summary.layer_cells < fewest_layer_cells) {
    summary.warnings.emplace_back(
        "the boundary layer is not resolved: it is under two cells thick, so wall shear may be off by tens "
        "of percent, most of all at its peaks. Use a smaller grid.spacing, and check with bruit refine");
  } else if (const double share = eddy_share(setup, summary.wall->mean_tawss); share > most_eddy_share) {
    summary.warnings.push_back(fmt::format(
        "the eddy model adds {:.0f}% to the viscosity at the wall, so friction and wall shear "
        "may be too high by that or more. Use a smaller grid.spacing, and check with bruit refine",
        100 * share));
  }
}

void add_narrowest(Summary& summary, const blood::Findings& findings, const blood::Path& path) {
  const auto least =
      std::ranges::min_element(path.sections, {}, [&](int k) { return findings.sections[k].area; });
  const blood::Section& section = findings.sections[*least];
  summary.narrowest.push_back(
      {path.outlet, section.centre, section.area, path.distances[least - path.sections.begin()]});
}

}  // namespace

void add_findings(Summary& summary, const Case& setup, const blood::Findings& findings,
                  const std::map<std::string, blood::Series>& pressures) {
  if (!findings.wall.tawss.empty()) {
    add_wall(summary, setup, findings.wall);
  }
  std::map<std::string, blood::Series> named = pressures;
  for (std::size_t k = 0; k < setup.output.sections.size(); ++k) {
    const blood::Section& section = findings.sections[k];
    summary.sections.push_back({section.name, section.centre, section.area, section.flow.over(summary.window),
                                section.pressure.over(summary.window)});
    named[section.name] = section.pressure;
    if (std::isnan(section.pressure.values[0])) {
      summary.warnings.push_back(
          fmt::format("section {} holds no node, so it has no pressure; use a smaller grid.spacing",
                      toml_string(section.name)));
    }
  }
  for (const Case::Drop& asked : setup.output.drops) {
    // A section is sampled less often than an opening, and both ends need the same times.
    const blood::Series& from = named.at(asked.from);
    const blood::Series& to = named.at(asked.to);
    const std::vector<double>& times = pressures.contains(asked.from) ? to.times : from.times;
    Summary::Drop& drop = summary.named_drops.emplace_back(
        drop_between(asked.name, from.resampled(times), to.resampled(times), summary.window));
    drop.from = asked.from;
    drop.to = asked.to;
  }
  for (const blood::Path& path : findings.paths) {
    if (path.inlet == summary.main_inlet) {
      add_narrowest(summary, findings, path);
    }
  }
  if (findings.is_partial) {
    summary.warnings.emplace_back(
        "the figures of the wall or the sections cover too little of the flow's time; run for longer");
  }
}

}  // namespace bruit::study
