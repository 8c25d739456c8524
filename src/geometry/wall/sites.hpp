// The points of a wall at which its values are measured, and how the rest take theirs from them.
#pragma once

#include <vector>

#include "geometry/grid.hpp"
#include "geometry/surface.hpp"

namespace bruit::geometry {

struct Site {
  Vec3 position;
  Vec3 normal;  // outwards
};

// The least distance between sites: a cell, or more if they would take much memory beside a large grid.
double site_pitch(const Mesh& wall, const Grid& grid);

// They are among the wall's points, in the order of the grid's layers, and do not depend on the mesh's order.
std::vector<Site> choose_sites(const Mesh& wall, const Grid& grid);

struct SiteShare {
  int site = 0;
  float weight = 0;
};

// For each point of the wall, the sites around it on its own side of any flap, with weights that sum to 1
// (Shepard 1968). A point that is a site has only that one.
std::vector<std::vector<SiteShare>> share_sites(const Mesh& wall, const Grid& grid,
                                                const std::vector<Site>& sites);

}  // namespace bruit::geometry
