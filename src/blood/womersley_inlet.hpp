// A Womersley inlet's tables on the device. On a cap that is not round, points with the same laminar
// speed count as being at the same radius.
#pragma once

#include "blood/opening_nodes.hpp"
#include "blood/scales.hpp"
#include "blood/shape_inlet.hpp"
#include "blood/vessel.hpp"

namespace bruit::blood {

class WomersleyInlet {
 public:
  // `links` are those that the solver was given for this opening, in the same order.
  WomersleyInlet(const Vessel& vessel, int opening, const std::vector<CapLink>& links, const Scales& scales,
                 const lbm::Solver& solver);

  // After `couple` has been queued.
  void queue(const compute::Device& device, const Couple& couple) const;

 private:
  int opening_;
  double phases_per_update_;
  compute::Buffer<ShapedLink> links_;
  compute::Buffer<float> table_;
  compute::Buffer<float> excess_;
};

}  // namespace bruit::blood
