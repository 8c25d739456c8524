// A vessel's flow as a Simulation.
#pragma once

#include "blood/vessel_flow.hpp"
#include "study/vessel/vessel_plan.hpp"

namespace bruit::study {

class VesselSimulation : public Simulation {
 public:
  explicit VesselSimulation(VesselPlan plan) : planned_(std::move(plan)) {}

  const Plan& plan() const override { return planned_.plan; }
  const geometry::Voxels& voxels() const override { return planned_.grid.voxels; }
  std::vector<bool> hidden() const override { return planned_.grid.in_extension(); }

  void start(const compute::Device& device) override;
  void advance(std::int64_t steps) override { flow_->advance(steps); }
  std::int64_t steps() const override { return flow_->solver().steps(); }
  bool failed() const override { return flow_->failure().has_value(); }
  blood::Convergence convergence() const override;
  std::vector<io::Field> fields() override;
  Summary finish() override;
  std::vector<CsvFile> tables() override;

  blood::VesselFlow& flow() { return *flow_; }

 private:
  void add_openings(Summary& summary) const;
  void add_mass_balance(Summary& summary) const;

  VesselPlan planned_;
  std::unique_ptr<blood::VesselFlow> flow_;
};

}  // namespace bruit::study
