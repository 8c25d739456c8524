// The highest speed across each station of the centre lines, by which the next grid's levels follow the jets.
#pragma once

#include "lattice/flow/flow.hpp"
#include "models/vessel/circulation/vessel.hpp"
#include "models/vessel/findings/sample_schedule.hpp"
#include "run/model.hpp"

namespace bruit::vessel {

class PeakSpeeds : public Monitor {
 public:
  PeakSpeeds(const lattice::Flow& flow, const Vessel& vessel);

  std::int64_t next_sample(std::int64_t step) const override;
  void sample() override { peaks_ = read(); }
  void keep(parallel::Archive& archive) override;

  // Over all cycles so far, or now in a flow without them.
  std::vector<double> read() const;

 private:
  bool is_periodic_;
  SampleSchedule schedule_;
  lattice::PointReader reader_;
  std::vector<double> peaks_;
};

}  // namespace bruit::vessel
