// The lattice Boltzmann solver on one part of a domain. It works in lattice units, along the grid's axes.
//
// With several parts, all must make the same calls, except for those that only look at their own nodes.
//
// A solver may have finer levels inside it, each a solver of its own with half the spacing and half the step.
// The coarsest steps them all, and speaks for them all unless a call is about its own nodes.
//
// Time is counted in ticks. A step is one tick, unless the pace has been changed. Whatever the pace, the flow
// is read in cells and ticks, but it is driven in cells and steps.
//
// In lockstep, a finer level takes one step and not two for each of the coarser one's. Its time then passes
// half as fast, which leaves a steady flow as it is.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "compute/buffer.hpp"
#include "compute/grouped.hpp"
#include "lbm/layout/layout.hpp"
#include "lbm/node/changes.hpp"
#include "lbm/node/tasks.hpp"
#include "lbm/quadratic_walls.hpp"
#include "lbm/stepper.hpp"
#include "parallel/archive.hpp"
#include "parallel/shared_tallies.hpp"

namespace bruit::lbm {

class Border;

// Queues work on the solver's device.
using Hook = std::function<void()>;

struct Physics {
  double viscosity = 1.0 / 6;
  double sponge_viscosity = 0;
  double peak_speed = 0.1;  // that is expected
  bool forced = false;      // whether set_force() will be used
  std::optional<CarreauYasuda> thinning = std::nullopt;
  bool in_lockstep = false;
};

struct Survey {
  double mean_density = 0;  // less 1, as it is at the present pace
  Vec3 mean_velocity;
  double rms_speed = 0;
  double peak_speed = 0;
  Vec3 fastest;  // in space
};

struct LevelNodes {
  const geometry::Voxels& voxels;
  std::span<const OpeningNodes> openings;  // all of them, with no nodes for those on other levels
  geometry::Clip clip;
};

class Solver {
 public:
  // The fluid starts at rest. The voxels must outlive the solver. Throws ResourceError if the device is too
  // small.
  Solver(const compute::Device& device, const geometry::Voxels& voxels,
         std::span<const OpeningNodes> openings, const Method& method, const Physics& physics,
         const parallel::Team& team = {});
  // From the coarsest level on. More than one needs D3Q27 and the plain schedule.
  Solver(const compute::Device& device, std::span<const LevelNodes> levels, const Method& method,
         const Physics& physics, const parallel::Team& team);
  ~Solver();
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  int levels() const { return 1 + static_cast<int>(finer_.size()); }
  const Solver& level(int index) const { return index == 0 ? *this : *finer_[index - 1]; }
  Solver& level(int index) { return index == 0 ? *this : *finer_[index - 1]; }

  int steps_on(int level) const { return physics_.in_lockstep ? 1 : 1 << level; }  // to one of this level

  const geometry::Voxels& voxels() const { return voxels_; }
  const compute::Device& device() const { return device_; }
  const parallel::Team& team() const { return team_; }
  const Layout& layout() const { return layout_; }
  Ports ports() const { return {drives_.data(), readings_.data()}; }
  const State& state() const { return state_; }
  Reader reader() const { return {state_, steps_ % 2 == 1}; }
  std::int64_t steps() const { return steps_; }
  std::int64_t ticks() const { return steps_ * pace() + tick_offset_; }
  int pace() const { return state_.pace; }
  std::int64_t steps_before_resuming() const { return resumed_at_; }
  NodeId nodes() const { return layout_.view().end - layout_.view().first; }
  std::int64_t all_nodes() const { return all_nodes_; }  // of all parts
  // Of all levels, in cells of this one. Fluid whose time passes slower holds as much as a larger volume.
  double volume() const;
  std::size_t halo_bytes() const;
  // Of all parts.
  std::size_t device_bytes() const;
  Schedule schedule() const { return stepper_.schedule(); }
  bool is_tuning() const { return stepper_.is_tuning(); }

  // Queues the steps, and the hook after each one that brings steps() to a multiple of hook_interval.
  void advance(std::int64_t count, const Hook& hook = {});
  // Only in a hook, and with no force. Gives the shift in every density that is read.
  double set_pace(int ticks);
  // Queues each opening's reading into ports().readings, which are clear.
  void queue_readings();
  // The same for other probes among this level's own nodes, with a total for each list.
  void queue_readings(const compute::Grouped<ProbeNode>& probes, compute::Tally* totals) const;

  // This level's own nodes beside a quadratic wall, and how the wall moves at each.
  std::vector<WallNode> corrected_nodes() const { return walls_.corrected(); }
  void let_walls_move(const std::vector<MovingNode>& moving) { walls_.let_move(device_, moving); }
  // Only in a hook. The panels' flows are on the device, in cells and ticks.
  void queue_wall_motion(const double* flows);

  void set_drives(std::span<const Drive> drives) { drives_.write(drives); }
  // For each unit of volume.
  void set_force(const Vec3& force);
  // This much density is added each tick, spread over the nodes away from walls and openings. Gives what was
  // taken up.
  double set_source(double total);
  // The walls put their leaks back at this rate, where that is quicker than their own.
  void hasten_refills(double rate);
  // Puts the nodes from `first` on in equilibrium with these flows. Only after an even number of steps.
  void set_flow(NodeId first, std::span<const NodeFlow> flows);
  // To the part's own nodes, each listed once. Only after an even number of steps.
  void add_momentum(const std::vector<Nudge>& nudges);

  // To those on the device, for each level's own nodes. Only in a hook.
  void change_flow(std::span<const NodeFlow* const> flows);

  void keep(parallel::Archive& archive);

  // These wait for the queued work.
  std::optional<Vec3> first_runaway() const;
  Survey survey();
  std::vector<compute::Tally> read_openings();
  std::vector<NodeFlow> flow(NodeId first, NodeId count) const;
  std::vector<NodeFlow> flow() const { return flow(layout_.view().first, nodes()); }

 private:
  Solver(const compute::Device& device, const geometry::Voxels& voxels,
         std::span<const OpeningNodes> openings, const Method& method, const Physics& physics,
         const parallel::Team& team, const LayoutTables& tables, const Drive* drives);

  double cell_volume(int level) const;
  void step_levels(std::int64_t most);
  void step_level(int index);
  void finish_step();
  void take_up_pace(int ticks);
  void renew_borders(double ratio);
  void keep_level(parallel::Archive& archive, const std::string& prefix);
  Survey survey_level(double weight);

  compute::Device device_;
  // For the steps. Each level of a single part has its own, so that small levels can share a GPU.
  compute::Device queue_;
  parallel::Team team_;
  const geometry::Voxels& voxels_;
  Physics physics_;
  Layout layout_;
  compute::Buffer<std::byte> populations_;
  compute::Buffer<Drive> drives_;
  compute::Buffer<Controls> controls_;
  compute::Buffer<RheologyPiece> rheology_;
  compute::Buffer<CopiedNode> copied_;
  compute::Grouped<ProbeNode> probes_;
  parallel::SharedTallies readings_;
  compute::Buffer<compute::Tally> survey_totals_;
  Seams seams_;
  QuadraticWalls walls_;
  State state_;
  Stepper stepper_;
  std::int64_t all_nodes_;
  std::int64_t source_nodes_;
  std::int64_t steps_ = 0;
  std::int64_t tick_offset_ = 0;
  std::int64_t resumed_at_ = 0;
  std::vector<std::unique_ptr<Solver>> finer_;
  // For each pace, and each hook_interval in the cycle of the walls' updates, its steps on all levels.
  std::map<std::pair<int, std::int64_t>, std::function<void()>> recorded_;
  std::vector<Border> borders_;  // between each level and the next
};

// With which the names of a level's state begin in an archive.
std::string level_prefix(int level);

// About what a solver of this many nodes takes on its device.
double estimated_bytes(const Method& method, double nodes);

}  // namespace bruit::lbm
