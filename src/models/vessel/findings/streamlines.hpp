// Streamlines from a vessel's inlets: at the latest peak of its inflow, or else at the end.
#pragma once

#include "models/vessel/circulation/forecast.hpp"
#include "models/vessel/findings/findings.hpp"
#include "models/vessel/findings/sample_schedule.hpp"
#include "run/model.hpp"

namespace bruit::vessel {

class Streamlines : public Monitor {
 public:
  Streamlines(const lattice::Flow& flow, const Vessel& vessel, const Forecast& forecast, int count);

  std::int64_t next_sample(std::int64_t step) const override;
  void sample() override;
  void keep(parallel::Archive& archive) override;

  void add_to(Findings& findings);

 private:
  lattice::Flow flow_;
  const Vessel& vessel_;
  int count_;
  SampleSchedule schedule_;
  std::int64_t systole_ = 0;  // the sample in each cycle with the largest inflow
  std::vector<lattice::Streamline> lines_;
  double time_ = 0;
};

}  // namespace bruit::vessel
