// Steps a vessel's flow, and on the way gathers its findings: wall shear, sections and streamlines.
#pragma once

#include <optional>

#include "blood/cadence.hpp"
#include "blood/sections/section_meter.hpp"
#include "blood/sections/section_plan.hpp"
#include "blood/wall_record.hpp"

namespace bruit::blood {

struct Examination {
  geometry::Mesh wall;  // empty for no wall shear
  SectionPlan sections;
  int streamlines = 0;
};

class Examiner {
 public:
  // All four must outlive it.
  Examiner(VesselFlow& flow, const Vessel& vessel, const VesselGrid& grid, const Examination& asked);

  std::size_t device_bytes() const;
  // Stops early if the flow fails.
  void advance(std::int64_t steps);
  void keep(parallel::Archive& archive);
  // After the flow's own finish().
  Findings finish(const Window& window);

 private:
  void sample();
  void trace();
  std::vector<Section> sections(const Window& window) const;

  VesselFlow& flow_;
  const Vessel& vessel_;
  const VesselGrid& grid_;
  const Examination& asked_;
  Cadence cadence_;
  std::int64_t systole_ = 0;  // the sample in each cycle with the largest inflow
  std::optional<WallRecord> wall_;
  SectionMeter sections_;
  std::vector<double> streamlines_;  // for each point its line, its place and its speed
  double streamlines_time_ = 0;
};

}  // namespace bruit::blood
