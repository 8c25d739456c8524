// A Womersley inlet's tables on the device. On a cap that is not round, points with the same laminar
// speed count as being at the same radius.
#pragma once

#include "models/vessel/circulation/opening_nodes.hpp"
#include "models/vessel/circulation/shape_inlet.hpp"
#include "models/vessel/circulation/vessel.hpp"

namespace bruit::vessel {

class WomersleyInlet {
 public:
  // Its departure from a parabola is that of `flow`. `links` are those that the solver of the inlet's level
  // was given, in the same order. The scales are of level 0.
  WomersleyInlet(const Vessel& vessel, int opening, const Waveform& flow, const std::vector<CapLink>& links,
                 const lattice::Scales& scales, const lbm::Solver& solver);

  // After `coupling` has been queued.
  void queue(const compute::Device& device, const Coupling& coupling) const;

 private:
  int opening_;
  float* pushes_;
  double phases_per_update_;
  compute::Buffer<ShapedLink> links_;
  compute::Buffer<float> table_;
  compute::Buffer<float> excess_;
};

}  // namespace bruit::vessel
