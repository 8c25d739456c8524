// A part's slab of a vessel on a grid, with its openings drawn out into short straight extensions.
#pragma once

#include "models/vessel/circulation/nesting.hpp"
#include "models/vessel/circulation/opening_nodes.hpp"
#include "models/vessel/circulation/vessel.hpp"

namespace bruit::vessel {

struct Grid : Nesting {
  struct Level {
    geometry::Voxels voxels;
    std::vector<lbm::OpeningNodes> openings = {};  // empty for those on other levels
    // For each node and ghost. The extensions are no part of the vessel, and appear in no result.
    std::vector<bool> in_extension = {};
  };

  Outlets outlets = Outlets::free;
  std::vector<double> extensions = {};  // each opening's length, zero for most inlets
  std::vector<Level> levels = {};
  std::vector<std::vector<CapLink>> cap_links = {};
};

// Throws InputError if the grid is too coarse for a branch, or an outlet has no room for its extension.
Grid make_grid(const Vessel& vessel, const Forecast& forecast, Nesting nesting, const lbm::Method& method,
               Outlets outlets = Outlets::free, const parallel::Team& team = {});

}  // namespace bruit::vessel
