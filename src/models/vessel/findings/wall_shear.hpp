// A vessel's wall shear, summed over the stretch of time that is under way and the one before.
#pragma once

#include "models/vessel/findings/findings.hpp"
#include "models/vessel/findings/sample_schedule.hpp"
#include "run/model.hpp"

namespace bruit::vessel {

class WallShear : public Monitor {
 public:
  // The wall must outlive it.
  WallShear(const lattice::Flow& flow, const geometry::Mesh& wall, double period);

  std::int64_t next_sample(std::int64_t step) const override { return schedule_.first_after(step); }
  void sample() override;
  // Sums at other places than these, or none, are passed over.
  void keep(parallel::Archive& archive) override;

  std::size_t device_bytes() const { return reader_.device_bytes() + 2 * running_.values.bytes(); }
  void add_to(Findings& findings, const Window& window);

 private:
  lattice::Flow flow_;
  bool is_periodic_;
  SampleSchedule schedule_;
  lattice::WallReader reader_;
  lattice::WallReader::Sums running_;
  lattice::WallReader::Sums whole_;
};

}  // namespace bruit::vessel
