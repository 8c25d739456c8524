// What a vessel's run finds beyond its openings, over the window of its summary. Everything is in SI.
#pragma once

#include <string>
#include <vector>

#include "blood/series.hpp"
#include "geometry/surface.hpp"

namespace bruit::blood {

// The wall without its caps, with values at its points.
struct WallFindings {
  geometry::Mesh mesh;
  std::vector<Vec3> shear;  // at the end
  std::vector<Vec3> mean_shear;
  std::vector<double> tawss;
  std::vector<double> osi;
  std::vector<double> rrt;
  std::vector<double> mean_pressure;
  std::vector<double> layer_cells = {};  // the depth over which the shear stress changes by its own size
};

// One connected cut through the lumen. All sections of a run have the same times.
struct Section {
  std::string name;
  Vec3 centre;
  Vec3 normal;  // the direction in which flow counts as positive
  double area = 0;
  Series flow;
  Series pressure;
};

// The sections along the centre line from an inlet to an outlet.
struct Path {
  std::string inlet;
  std::string outlet;
  std::vector<int> sections;      // into Findings::sections; paths share those of a common trunk
  std::vector<double> distances;  // from the inlet
};

struct Streamline {
  std::vector<Vec3> points;
  std::vector<double> speeds;
};

struct Findings {
  WallFindings wall;              // empty if the case asks for none
  std::vector<Section> sections;  // the case's own, then those of the paths
  std::vector<Path> paths;
  std::vector<Streamline> streamlines;
  double streamlines_time = 0;
  // Whether the wall's sums and the sections' samples are too few for the window, as after a resume that
  // changed them.
  bool is_partial = false;
};

}  // namespace bruit::blood
