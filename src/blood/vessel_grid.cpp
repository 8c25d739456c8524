#include "blood/vessel_grid.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "blood/choices.hpp"
#include "core/error.hpp"
#include "geometry/extension.hpp"
#include "lbm/stencil.hpp"

namespace bruit::blood {
namespace {

[[noreturn]] void refuse_as_too_coarse(const Vessel& vessel, int opening, double spacing) {
  const double width = vessel.lines().narrowest_before(opening).width;
  throw InputError(
      fmt::format("the way to \"{}\" is only {:.1f} cells across, too few to carry a flow; use a "
                  "grid.spacing of {:.2g} mm or less",
                  vessel.name(opening), width / spacing, width / 5 * 1e3));
}

std::vector<double> extension_lengths(const Vessel& vessel, double spacing) {
  std::vector<double> wanted;
  for (int k = 0; k < vessel.opening_count(); ++k) {
    const double length =
        std::max(2 * vessel.opening(k).radius(), 8 * spacing + geometry::Cap(vessel.opening(k)).raggedness());
    wanted.push_back(vessel.inflow(k) == nullptr ? length : 0);
  }
  std::vector<double> lengths = geometry::clear_lengths(vessel.shape(), wanted, spacing);
  for (int k = 0; k < vessel.opening_count(); ++k) {
    if (lengths[k] < wanted[k] / 2 && lengths[k] < 4 * spacing) {
      throw InputError(
          fmt::format("outlet \"{}\" opens straight onto another part of the vessel; cut it further "
                      "back, or use a smaller grid.spacing",
                      vessel.name(k)));
    }
  }
  return lengths;
}

}  // namespace

std::vector<bool> VesselGrid::in_extension() const {
  std::vector<bool> flags(voxels.count());
  for (std::size_t k = 0; k < openings.size(); ++k) {
    for (const lbm::ZoneNode& zone : openings[k].zone) {
      flags[zone.node] = extensions[k] > 0;
    }
  }
  return flags;
}

geometry::NodeId VesselGrid::extension_nodes() const {
  return static_cast<geometry::NodeId>(std::ranges::count(in_extension(), true));
}

VesselGrid make_grid(const Vessel& vessel, double spacing, lbm::Lattice lattice) {
  if (const int branch = narrowest_branch(vessel);
      vessel.lines().narrowest_before(branch).width < 1.5 * spacing) {
    refuse_as_too_coarse(vessel, branch, spacing);
  }
  const std::vector<double> lengths = extension_lengths(vessel, spacing);
  const std::unique_ptr<geometry::Shape> shape = vessel.shape().extended(lengths);
  const geometry::Grid grid = geometry::grid_around(shape->bounds(), vessel.shape().bounds(), spacing);
  VesselGrid result = {geometry::Voxels(*shape, grid, lbm::links_of(lattice)), lengths, {}, {}};
  for (int k = 0; k < vessel.opening_count(); ++k) {
    const OpeningFinder finder(result.voxels, lattice, vessel.opening(k), k);
    const Inflow* inflow = vessel.inflow(k);
    result.openings.push_back(inflow == nullptr ? finder.outlet(lengths[k]) : finder.inlet(*inflow));
    result.cap_links.push_back(finder.links());
    if (result.openings[k].links.empty() || result.openings[k].probes.empty()) {
      refuse_as_too_coarse(vessel, k, spacing);
    }
  }
  return result;
}

}  // namespace bruit::blood
