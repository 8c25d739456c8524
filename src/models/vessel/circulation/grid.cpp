#include "models/vessel/circulation/grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "geometry/extension.hpp"

namespace bruit::vessel {
namespace {

[[noreturn]] void refuse_as_too_coarse(const Vessel& vessel, int opening, double spacing) {
  const double width = vessel.lines().narrowest_before(opening).width;
  throw InputError(
      fmt::format("the way to \"{}\" is only {:.1f} cells across, too few to carry a flow; use a "
                  "grid.spacing of {:.2g} mm or less",
                  vessel.name(opening), width / spacing, width / 5 * 1e3));
}

double sponge_length(const geometry::Opening& outlet, double spacing) {
  return std::max(2 * outlet.radius(), 8 * spacing + geometry::Cap(outlet).raggedness());
}

// A sponge is felt for about a diameter upstream, so a fast flow runs free for that long before it. A slow
// one is even already, and a longer extension would only ring for longer.
double wanted_extension(const Vessel& vessel, const Forecast& forecast, int index, double spacing,
                        Outlets outlets) {
  const geometry::Opening& opening = vessel.opening(index);
  const Inflow* inflow = vessel.inflow(index);
  if (outlets == Outlets::sponge_at_cap) {
    return inflow == nullptr ? sponge_length(opening, spacing) : 0;
  }
  const double width = 2 * opening.radius();
  const double fastness = std::clamp(std::floor(forecast.opening_reynolds[index] / 50) - 1, 0.0, 2.0) / 2;
  const double stroke = forecast.return_strokes[index];
  if (inflow == nullptr) {
    // What has been in the sponge must not come back into the vessel. The core goes farther than the mean.
    return fastness * std::clamp(1.3 * stroke, width, 8 * width) + sponge_length(opening, spacing);
  }
  // An inlet has a sponge while its flow turns back. Womersley's profile is the same all along a pipe, so it
  // can be imposed farther out, which keeps that sponge out of the vessel.
  return inflow->profile == Profile::womersley && stroke > 0
             ? fastness * width + inlet_sponge_length(geometry::Cap(opening), spacing)
             : 0;
}

std::vector<double> extension_lengths(const Vessel& vessel, const Forecast& forecast, double spacing,
                                      Outlets outlets) {
  std::vector<double> wanted;
  wanted.reserve(vessel.opening_count());
  for (int k = 0; k < vessel.opening_count(); ++k) {
    wanted.push_back(wanted_extension(vessel, forecast, k, spacing, outlets));
  }
  std::vector<double> lengths = geometry::clear_lengths(vessel.shape(), wanted, spacing, [&](std::size_t k) {
    return vessel.inflow(static_cast<int>(k)) != nullptr;
  });
  for (int k = 0; k < vessel.opening_count(); ++k) {
    if (lengths[k] >= 4 * spacing) {
      continue;
    }
    lengths[k] = 0;
    if (vessel.inflow(k) == nullptr) {
      throw InputError(
          fmt::format("outlet \"{}\" opens straight onto another part of the vessel; cut it further "
                      "back, or use a smaller grid.spacing",
                      vessel.name(k)));
    }
  }
  return lengths;
}

}  // namespace

double extension_volume(const Vessel& vessel, const Forecast& forecast, double spacing, Outlets outlets) {
  double volume = 0;
  for (int k = 0; k < vessel.opening_count(); ++k) {
    volume += vessel.opening(k).area * wanted_extension(vessel, forecast, k, spacing, outlets);
  }
  return volume;
}

Grid make_grid(const Vessel& vessel, const Forecast& forecast, double spacing, const lbm::Method& method,
               Outlets outlets, const parallel::Team& team) {
  if (const int branch = narrowest_branch(vessel);
      vessel.lines().narrowest_before(branch).width < 1.5 * spacing) {
    refuse_as_too_coarse(vessel, branch, spacing);
  }
  const std::vector<double> lengths = extension_lengths(vessel, forecast, spacing, outlets);
  const std::unique_ptr<geometry::Shape> shape = vessel.shape().extended(lengths);
  const geometry::Grid grid = geometry::grid_around(shape->bounds(), vessel.shape().bounds(), spacing);
  Grid result = {lbm::voxelise_slab(*shape, grid, method.lattice, team), outlets, lengths, {}, {}, {}};
  result.in_extension.resize(result.voxels.count());
  for (int k = 0; k < vessel.opening_count(); ++k) {
    OpeningFinder finder(result.voxels, team, method.lattice, vessel.opening(k), k);
    const Inflow* inflow = vessel.inflow(k);
    if (inflow != nullptr && inflow->profile != Profile::plug && method.walls == lbm::Walls::quadratic) {
      finder.fit_parabola();
    }
    lbm::OpeningNodes& nodes = result.openings.emplace_back(
        inflow == nullptr
            ? finder.outlet(lengths[k], std::min(lengths[k], sponge_length(vessel.opening(k), spacing)))
            : finder.inlet(*inflow, lengths[k]));
    if (inflow != nullptr && inflow->profile == Profile::plug && outlets == Outlets::free) {
      finder.probe_core(nodes, vessel.opening(k));
    }
    for (const lbm::ZoneNode& zone : nodes.zone) {
      result.in_extension[zone.node] = lengths[k] > 0;
    }
    std::erase_if(nodes.zone, [&](const lbm::ZoneNode& zone) { return !result.voxels.owns(zone.node); });
    result.cap_links.push_back(finder.links());
    if (!team.any(!nodes.links.empty()) || !team.any(!nodes.probes.empty())) {
      refuse_as_too_coarse(vessel, k, spacing);
    }
  }
  return result;
}

}  // namespace bruit::vessel
