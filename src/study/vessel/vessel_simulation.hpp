// A vessel's flow as a Simulation.
#pragma once

#include "blood/vessel_flow.hpp"
#include "study/results/openings.hpp"
#include "study/vessel/vessel_plan.hpp"

namespace bruit::study {

class VesselSimulation : public Simulation {
 public:
  explicit VesselSimulation(VesselPlan plan) : planned_(std::move(plan)) {}

  const Plan& plan() const override { return planned_.plan; }
  const geometry::Voxels& voxels() const override { return planned_.grid.voxels; }
  std::vector<bool> hidden() const override { return planned_.grid.in_extension; }
  std::map<int, std::string> patch_names() const override;
  std::optional<Vec3> wall_velocity(const geometry::Cut& cut) const override {
    return cut.patch == geometry::wall_patch ? std::optional(Vec3{}) : std::nullopt;
  }

  void start(const compute::Device& device) override;
  void advance(std::int64_t steps) override { examiner_->advance(steps); }
  const lbm::Solver& solver() const override { return flow_->solver(); }
  double gauge() const override { return flow_->gauge(); }
  bool failed() const override { return flow_->failure().has_value(); }
  Convergence convergence() const override;
  void keep(parallel::Archive& archive) override;
  Summary finish() override;
  std::vector<CsvFile> tables() const override;
  const blood::Findings* findings() const override { return findings_ ? &*findings_ : nullptr; }
  std::size_t device_bytes() const override { return solver().device_bytes() + examiner_->device_bytes(); }

  const blood::Vessel& vessel() const { return planned_.vessel; }
  blood::VesselFlow& flow() { return *flow_; }

 private:
  std::vector<NamedOpening> names() const;

  VesselPlan planned_;
  std::unique_ptr<blood::VesselFlow> flow_;
  std::unique_ptr<blood::Examiner> examiner_;
  std::optional<blood::Findings> findings_;
};

}  // namespace bruit::study
