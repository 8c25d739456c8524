// The flow in a box as a Simulation.
#pragma once

#include <array>

#include "blood/history.hpp"
#include "lbm/measure/forces.hpp"
#include "study/box/box_plan.hpp"
#include "study/box/box_sides.hpp"
#include "study/results/openings.hpp"

namespace bruit::study {

class BoxSimulation : public Simulation {
 public:
  explicit BoxSimulation(BoxPlan plan)
      : planned_(std::move(plan)), sides_(box(), planned_.voxels, planned_.plan.team) {}

  const Plan& plan() const override { return planned_.plan; }
  const geometry::Voxels& voxels() const override { return planned_.voxels; }
  std::vector<bool> hidden() const override { return std::vector<bool>(voxels().count()); }
  std::map<int, std::string> patch_names() const override;
  std::optional<Vec3> wall_velocity(const geometry::Cut& cut) const override;

  void start(const compute::Device& device) override;
  void advance(std::int64_t steps) override;
  const lbm::Solver& solver() const override { return *solver_; }
  double gauge() const override { return base_pressure_; }
  bool failed() const override { return failure_.has_value(); }
  Convergence convergence() const override;
  void keep(parallel::Archive& archive) override;
  Summary finish() override;
  std::vector<CsvFile> tables() const override;

 private:
  // Force along x, y and z, and moment about z.
  struct Body {
    std::string name;
    std::array<blood::Series, 4> loads;
  };

  const Box& box() const { return *planned_.plan.resolved.box; }
  void set_drives();
  void record();
  void watch();
  Summary::Force force_on(const Body& body, const blood::Window& window) const;

  BoxPlan planned_;
  BoxSides sides_;
  double base_pressure_ = 0;
  std::vector<int> openings_;  // among the box's boundaries
  std::vector<NamedOpening> names_;
  std::vector<double> areas_;    // of each boundary, in cells
  std::vector<double> carried_;  // into each boundary by moving walls, in lattice units
  std::unique_ptr<lbm::Solver> solver_;
  std::unique_ptr<lbm::ForceGauge> gauge_;
  blood::History history_;
  // Through all openings, in lattice units: the flow at step `recorded_`, and the volume until then.
  std::int64_t recorded_ = 0;
  double net_inflow_ = 0;
  double entered_ = 0;
  blood::Series put_back_;  // the flow that makes up for leaks
  std::array<blood::Series, 3> mean_velocity_;
  std::vector<Body> bodies_;  // as BoxSides::bodies(), but the last is the total
  std::optional<lbm::Failure> failure_;
};

}  // namespace bruit::study
