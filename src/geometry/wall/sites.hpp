// The points of a wall at which its values are measured, and how the rest take theirs from them.
#pragma once

#include <vector>

#include "geometry/nest.hpp"
#include "geometry/surface.hpp"

namespace bruit::geometry {

struct Site {
  Vec3 position;
  Vec3 normal;  // outwards
};

// The least distance between each level's sites: a cell, or more if they would take much memory beside a
// large grid.
std::vector<double> site_pitches(const Mesh& wall, const Nest& nest);

// Those of each level. They are among the wall's points, in the order of the grid's layers, and do not depend
// on the mesh's order.
std::vector<std::vector<Site>> choose_sites(const Mesh& wall, const Nest& nest);

struct SiteShare {
  int site = 0;
  float weight = 0;
};

// For each point of the wall, the sites around it on its own side of any flap, with weights that sum to 1
// (Shepard 1968). A point that is a site has only that one. The sites of all levels are numbered in a row.
std::vector<std::vector<SiteShare>> share_sites(const Mesh& wall, const Nest& nest,
                                                const std::vector<std::vector<Site>>& sites);

}  // namespace bruit::geometry
