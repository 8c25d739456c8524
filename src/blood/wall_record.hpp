// A vessel's wall shear, summed over the stretch of time that is under way and the one before.
#pragma once

#include "blood/findings.hpp"
#include "blood/vessel_flow.hpp"
#include "lbm/wall/wall_meter.hpp"

namespace bruit::blood {

class WallRecord {
 public:
  // The flow and the grid must outlive it.
  WallRecord(VesselFlow& flow, const VesselGrid& grid, geometry::Mesh wall);

  std::size_t device_bytes() const { return meter_.device_bytes() + 2 * running_.sums.bytes(); }
  // The present flow stands for this many steps.
  void sample(double steps);
  void end_stretch();
  // Sums at other sites than these, or none, are passed over.
  void keep(parallel::Archive& archive);

  enum class Span { instant, last_cycle, both_stretches };
  double steps_in(Span span) const;
  WallFindings findings(Span span);

 private:
  struct Stretch {
    lbm::WallMeter::Sums sums;
    double steps = 0;
    double gauge = 0;
  };

  std::vector<const Stretch*> stretches_of(Span span) const;

  VesselFlow& flow_;
  const geometry::Grid& grid_;
  geometry::Mesh wall_;
  lbm::WallMeter meter_;
  Stretch running_;
  Stretch whole_;
};

}  // namespace bruit::blood
