// One part of a case of any kind, planned and ready to be stepped. solve() drives it.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "blood/findings.hpp"
#include "blood/scales.hpp"
#include "case/case.hpp"
#include "geometry/voxels.hpp"
#include "io/write_text.hpp"
#include "parallel/archive.hpp"
#include "study/convergence.hpp"
#include "study/results/summary.hpp"
#include "study/timing.hpp"
#include "study/worker.hpp"

namespace bruit::study {

struct Plan {
  Case resolved;  // with every automatic choice filled in
  parallel::Team team;
  // Of all parts.
  std::int64_t fluid_nodes = 0;
  std::int64_t extension_nodes = 0;
  lbm::Method method;
  Timing timing;
  double period = 0;     // of the flow; 0 when it is driven steadily
  double developed = 0;  // when the flow can first have forgotten its start
  double expected_mach = 0;
  double cells_across_narrowest = 0;
  std::vector<std::string> warnings;

  blood::Scales scales() const { return {resolved.spacing.value(), timing.step, resolved.fluid.density}; }
};

struct CsvFile {
  std::string name;
  std::vector<io::Column> columns;
};

class Simulation {
 public:
  virtual ~Simulation() = default;

  virtual const Plan& plan() const = 0;
  virtual const geometry::Voxels& voxels() const = 0;
  // For each node, whether it is left out of results.
  virtual std::vector<bool> hidden() const = 0;
  // A vessel's openings or a box's obstacles, by their patches in the voxels.
  virtual std::map<int, std::string> patch_names() const = 0;
  // In lattice units; none where the link meets an opening.
  virtual std::optional<Vec3> wall_velocity(const geometry::Cut& cut) const = 0;

  // Takes the device's memory. Everything below needs this first.
  virtual void start(const compute::Device& device) = 0;
  // Returns when the steps are done, or early if the flow fails.
  virtual void advance(std::int64_t steps) = 0;
  virtual const lbm::Solver& solver() const = 0;
  // Of all parts.
  virtual std::size_t device_bytes() const { return solver().device_bytes(); }
  // What to add to the lattice's pressure, in SI.
  virtual double gauge() const = 0;
  virtual bool failed() const = 0;
  virtual Convergence convergence() const = 0;
  virtual void keep(parallel::Archive& archive) = 0;

  // Ends the run. give_verdict() completes the summary.
  virtual Summary finish() = 0;
  virtual std::vector<CsvFile> tables() const = 0;
  // Only a vessel has them, after finish(), and not if its flow failed.
  virtual const blood::Findings* findings() const { return nullptr; }

  std::int64_t steps() const { return solver().steps(); }
  double time() const { return static_cast<double>(steps()) * plan().timing.step; }
};

// Does every check of the input, and builds the grid. Throws ResourceError at once if the grid would not
// fit in the device's memory or the host's.
std::unique_ptr<Simulation> plan_simulation(const Case& setup, const Worker& worker);

// Takes steps until the schedule is chosen, after which a clock may be started.
void finish_tuning(Simulation& simulation);

}  // namespace bruit::study
