// Takes steps by the fastest schedule that the method allows.
//
// All schedules give the same bits, so they are timed on the run's own first steps and tuning wastes none.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "lbm/schedule/wavefront.hpp"

namespace bruit::lbm {

class Stepper {
 public:
  // Queues work that must follow every step, given the parity of the next. It rules a wavefront out.
  using AfterStep = std::function<void(bool odd)>;

  Stepper(const compute::Device& device, const State& state, const LayoutTables& tables,
          AfterStep after_step);

  // Queues `count` steps, of which the first is step number `first`.
  void advance(std::int64_t first, std::int64_t count);

  // The best so far.
  Schedule schedule() const { return best_.wavefront ? Schedule::wavefront : Schedule::plain; }
  std::size_t bytes() const { return best_.wavefront ? best_.wavefront->bytes() : 0; }

 private:
  struct Candidate {
    int stages = 0;  // none for the plain schedule
    int slack = 0;
  };
  // A way to take hook_interval steps from an even one.
  struct Way {
    std::shared_ptr<Wavefront> wavefront;
    std::function<void()> queue;
    double seconds = 0;
    int timings = 0;
  };

  Way make_way(const Candidate& candidate) const;
  void queue_interval();

  compute::Device device_;
  State state_;
  AfterStep after_step_;
  Tiling tiling_;
  std::vector<Candidate> untried_;
  Way trial_;
  Way best_;
};

}  // namespace bruit::lbm
