// Finer levels for the thin boundary layers that a coarser grid has found. docs/levels.md gives the rule.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "geometry/centre_lines.hpp"

namespace bruit::vessel {

// What the layer on a piece of wall leaves unknown, as a part of the whole wall's mean shear.
struct Layer {
  double largest = 0;     // however coarse the grid is
  double coarseness = 0;  // it falls with the square of the spacing, and counts as at most 1

  // On a grid that is so many times finer.
  double error(double ratio = 1) const { return largest * std::min(coarseness / (ratio * ratio), 1.0); }
  void add(const Layer& other);
};

double error_of(std::span<const Layer> layers, double ratio = 1);

// In proportion to the node updates in a step of level 0, for these levels of the stations.
double step_work(std::span<const geometry::Station> stations, std::span<const int> levels, bool in_lockstep);

struct NextGrid {
  double error = 0;  // that the layers may leave in the end
  double ratio = 1;  // by which all levels will be finer at least
  bool in_lockstep = false;
};

// The stations at which one more level is a cheaper way to that error than finer grids alone.
std::vector<bool> layers_to_refine(std::span<const geometry::Station> stations, std::span<const int> levels,
                                   std::span<const Layer> layers, const NextGrid& next);

}  // namespace bruit::vessel
