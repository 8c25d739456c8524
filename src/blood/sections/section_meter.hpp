// The flow and pressure at a vessel's sections, over its latest samples.
#pragma once

#include "blood/findings.hpp"
#include "blood/vessel_flow.hpp"

namespace bruit::blood {

class SectionMeter {
 public:
  // The flow must outlive it. A figure too small to hold a node reads NaN.
  SectionMeter(VesselFlow& flow, const geometry::Voxels& voxels,
               const std::vector<geometry::Opening>& figures);

  std::size_t device_bytes() const { return probes_.bytes(); }
  // Adds the present values, if they are new, and forgets those that no window from `kept_from` on needs.
  void sample(double kept_from);
  // The samples of other sections than these are passed over.
  void keep(parallel::Archive& archive);

  const std::vector<double>& times() const { return times_; }
  std::vector<Section> sections() const;

 private:
  VesselFlow& flow_;
  std::vector<geometry::Opening> figures_;
  std::vector<bool> is_read_;
  compute::Grouped<lbm::ProbeNode> probes_;
  parallel::SharedTallies readings_;
  std::vector<double> times_;
  std::vector<double> values_;  // for each time, each section's flow and pressure
};

}  // namespace bruit::blood
