// Takes steps by the fastest schedule that the method allows.
//
// All schedules give the same bits, so they are timed on the run's own first steps and tuning wastes none.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "lbm/schedule/resident/resident.hpp"
#include "lbm/schedule/wavefront.hpp"

namespace bruit::lbm {

// Whether a wavefront can hold the copies of a Neumann outlet.
inline bool can_copy_in_wave(const compute::Device& device, const parallel::Team& team) {
  return device.is_gpu() && team.parts() == 1;
}

class Stepper {
 public:
  // `copied` is State::copied on the host.
  Stepper(const compute::Device& device, const parallel::Team& team, const State& state,
          const geometry::Voxels& voxels, const LayoutTables& tables, const Seams& seams,
          std::span<const CopiedNode> copied);

  // Queues `count` steps, of which the first is step number `first`.
  void advance(std::int64_t first, std::int64_t count);

  // One plain step. Only a single part without Neumann outlets may use another queue than its own.
  void queue_step(const compute::Device& queue, std::int64_t step) { queue_plain(queue, step, 1); }

  // The new state differs only in its numbers.
  void set_state(const State& state);

  // Brings the ghosts up to date with the slots of their owners.
  void refresh_ghosts() { exchange(false); }
  // The other way, after an even step.
  void return_ghosts() { exchange(true); }

  // Whether stretches of steps without a hook still have a schedule to try.
  bool is_tuning() const { return !untried_.empty() || stretches_.size() > 1; }
  // The best so far.
  Schedule schedule() const;
  std::size_t bytes() const;
  // What this part sends after each step.
  std::size_t halo_bytes() const { return halos_.empty() ? 0 : halos_[0].sent_bytes(); }

 private:
  struct Candidate {
    int stages = 0;  // none for the plain schedule
    int slack = 0;   // on a GPU
    int slabs = 0;   // on a CPU
  };
  // A way to take hook_interval steps from an even one.
  struct Way {
    std::shared_ptr<Wavefront> wavefront;
    std::function<void()> work;
    std::function<void()> queue = {};  // the same, recorded
    double seconds = 0;
    int timings = 0;
  };

  // A way to take a longer stretch of steps, with no hook in it.
  struct Stretch {
    std::shared_ptr<Resident> resident;  // or else one interval after another
    double seconds = 0;                  // a step
    int timings = 0;
  };

  static std::vector<Candidate> wavefronts_for(const compute::Device& device);
  void exchange(bool odd);
  void copy_outflow(bool odd);
  void queue_outside(NodeRange inner, std::int64_t step);
  void queue_plain(const compute::Device& queue, std::int64_t first, int count);
  void queue_wave(Wavefront& wavefront, const std::vector<TileRange>& ranges);
  void record(Way& way) const;
  Way make_way(const Candidate& candidate);
  double time(const std::function<void()>& queue) const;
  void queue_interval();
  void queue_stretch(std::int64_t steps);

  compute::Device device_;
  parallel::Team team_;
  State state_;
  NodeRange inner_;
  std::vector<parallel::Halo> halos_;  // after even and after odd steps; none with one part
  std::int64_t copied_;
  Tiling tiling_;
  std::vector<Candidate> untried_;
  Way trial_;
  Way best_;
  std::vector<Stretch> stretches_;  // the best, then those still to be timed
};

}  // namespace bruit::lbm
