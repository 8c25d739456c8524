// The flow's mean over time, from output.average_from on.
#pragma once

#include <algorithm>
#include <cmath>

#include "lattice/flow/flow.hpp"
#include "lattice/plan.hpp"
#include "run/model.hpp"

namespace bruit::lattice {

// The steps at which probes are read and means are added to. Samples from 1 on make the means. Those of a
// periodic flow are at evenly spaced phases.
class Sampling {
 public:
  Sampling(const Case& setup, const Plan& plan) {
    if (!setup.output.average_from) {
      return;
    }
    const double first = *setup.output.average_from / plan.timing.step;
    origin_ = plan.period > 0 ? first : (std::ceil(first / interval_) - 1) * interval_;
    if (const double cycle = plan.period / plan.timing.step; cycle > 0) {
      per_cycle_ = std::llround(std::ceil(cycle / interval_));
      interval_ = std::max(1.0, cycle / static_cast<double>(per_cycle_));
    }
  }

  std::int64_t step_of(std::int64_t sample) const {
    return std::llround(origin_ + static_cast<double>(sample) * interval_);
  }
  std::int64_t first_after(std::int64_t step) const {
    std::int64_t sample = std::llround((static_cast<double>(step) - origin_) / interval_) - 1;
    while (step_of(sample) <= step) {
      ++sample;
    }
    return sample;
  }
  bool ends_cycle(std::int64_t sample) const { return per_cycle_ > 0 && sample % per_cycle_ == 0; }

 private:
  double origin_ = 0;
  double interval_ = 32;
  std::int64_t per_cycle_ = 0;
};

class Means : public Monitor {
 public:
  Means(const Flow& flow, const Case& setup, const Plan& plan)
      : flow_(flow), setup_(setup), sampling_(setup, plan), is_periodic_(plan.period > 0) {}

  std::int64_t next_sample(std::int64_t step) const override;
  void sample() override;
  // Throws InputError if a mean is asked for that was not kept.
  void keep(parallel::Archive& archive) override;

  // Of whole cycles, if the flow has any. Null until there is one.
  const MeanFlow* mean() const {
    const std::optional<MeanFlow>& found = is_periodic_ ? whole_cycles_ : running_;
    return found ? &*found : nullptr;
  }

 private:
  MeanFlow& started(std::optional<MeanFlow>& mean) const {
    return mean ? *mean : mean.emplace(flow_.start_mean());
  }

  Flow flow_;
  const Case& setup_;
  Sampling sampling_;
  bool is_periodic_;
  std::optional<MeanFlow> running_;
  std::optional<MeanFlow> whole_cycles_;  // as running_ was when a cycle last ended
};

}  // namespace bruit::lattice
