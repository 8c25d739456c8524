#include "models/vessel/circulation/grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "models/vessel/circulation/extensions.hpp"

namespace bruit::vessel {
namespace {

[[noreturn]] void refuse_as_too_coarse(const Vessel& vessel, int opening, const Nesting& nesting) {
  const double cells = nesting.cells_across(nesting.tightest_before(vessel, opening));
  throw InputError(
      fmt::format("the way to \"{}\" is only {:.1f} cells across, too few to carry a flow; use a "
                  "grid.spacing of {:.2g} mm or less",
                  vessel.name(opening), cells,
                  std::ldexp(nesting.nest.grid(0).spacing, nesting.emptied_levels) * cells / 5 * 1e3));
}

void add_opening(Grid& grid, const Vessel& vessel, int index, const lbm::Method& method,
                 const parallel::Team& team) {
  Grid::Level& level = grid.levels[grid.opening_levels[index]];
  const geometry::Opening& opening = vessel.opening(index);
  const double length = grid.extensions[index];
  OpeningFinder finder(level.voxels, team, method.lattice, opening, index);
  const std::optional<Inlet>& inlet = vessel.inlet(index);
  if (inlet && inlet->profile != Profile::plug && method.walls == lbm::Walls::quadratic) {
    finder.fit_parabola();
  }
  lbm::OpeningNodes& nodes = level.openings[index];
  const auto* given = vessel.rule<GivenFlow>(index);
  nodes = inlet ? finder.inlet(inlet->profile, length,
                               given != nullptr && std::ranges::min(given->flow.values()) < 0)
                : finder.outlet(length, std::min(length, sponge_length(opening, grid.spacing_of(index))));
  if (inlet && vessel.port(index)) {
    finder.add_flow_probes(nodes);
  } else if (inlet && inlet->profile == Profile::plug && length == 0 && grid.outlets == Outlets::free) {
    finder.probe_core(nodes, opening);
  }
  for (const lbm::ZoneNode& zone : nodes.zone) {
    level.in_extension[zone.node] = length > 0;
  }
  std::erase_if(nodes.zone, [&](const lbm::ZoneNode& zone) { return !level.voxels.owns(zone.node); });
  grid.cap_links.push_back(finder.links());
  if (!team.any(!nodes.links.empty()) || !team.any(!nodes.probes.empty())) {
    refuse_as_too_coarse(vessel, index, grid);
  }
}

}  // namespace

Grid make_grid(const Vessel& vessel, const Forecast& forecast, Nesting nesting, const lbm::Method& method,
               Outlets outlets, const parallel::Team& team) {
  if (const int branch = nesting.tightest_branch(vessel);
      nesting.cells_across(nesting.tightest_before(vessel, branch)) < 1.5) {
    refuse_as_too_coarse(vessel, branch, nesting);
  }
  Grid grid = {std::move(nesting), outlets};
  std::vector<double> spacings(vessel.opening_count());
  for (int k = 0; k < vessel.opening_count(); ++k) {
    spacings[k] = grid.spacing_of(k);
  }
  grid.extensions = extension_lengths(vessel, forecast, spacings, outlets);
  const std::unique_ptr<geometry::Shape> shape = vessel.shape().extended(grid.extensions);
  if (grid.nest.levels() == 1) {
    grid.nest = geometry::Nest(geometry::grid_around(shape->bounds(), vessel.shape().bounds(), spacings[0]));
  }
  for (int index = 0; index < grid.nest.levels(); ++index) {
    Grid::Level& level = grid.levels.emplace_back(
        lbm::voxelise_slab(*shape, grid.nest.grid(index), method.lattice, team, grid.nest.clip(index)));
    level.openings.resize(vessel.opening_count());
    level.in_extension.resize(level.voxels.count());
  }
  for (int k = 0; k < vessel.opening_count(); ++k) {
    add_opening(grid, vessel, k, method, team);
  }
  return grid;
}

}  // namespace bruit::vessel
