// The order in which a solver steps its levels.
#include "lbm/border/border.hpp"
#include "lbm/node/slip.hpp"
#include "lbm/solver.hpp"

namespace bruit::lbm {

// Takes one step, or a whole hook_interval. Small levels have many short kernels, which a graph launches
// sooner.
void Solver::step_levels(std::int64_t most) {
  const std::int64_t first = steps_;
  const auto go_to = [this](std::int64_t steps) {
    for (int index = 0; index < levels(); ++index) {
      level(index).steps_ = steps * steps_on(index);
    }
  };
  const auto take = [this, go_to, first](int count) {
    go_to(first);
    for (const std::unique_ptr<Solver>& finer : finer_) {
      finer->queue_.follow(queue_.mark());
    }
    for (int step = 0; step < count; ++step) {
      step_level(0);
      finish_step();
    }
    for (const std::unique_ptr<Solver>& finer : finer_) {
      queue_.follow(finer->queue_.mark());
    }
  };
  if (most < hook_interval || first % hook_interval != 0 || first == 0 || team_.parts() > 1) {
    return take(1);
  }
  std::function<void()>& interval = recorded_[{pace(), first % UpdateSlip::interval}];
  if (!interval) {
    interval = device_.record([take] { take(hook_interval); });
  }
  interval();
  go_to(first + hook_interval);
}

// One step of a level, and those of the next. That leaves the level's edge to the border with the coarser
// one.
void Solver::step_level(int index) {
  const auto side = [this](int which) { return BorderSide{level(which).queue_, level(which).reader()}; };
  Solver& coarser = level(index);
  const bool is_finest = index + 1 == levels();
  if (!is_finest && coarser.steps_ == 0) {
    borders_[index].read_coarser(side(index), level(index + 1).queue_);
  }
  coarser.stepper_.queue_step(coarser.queue_, coarser.steps_++);
  if (is_finest) {
    return;
  }
  Solver& finer = level(index + 1);
  borders_[index].read_coarser(side(index), level(index + 1).queue_);
  if (!physics_.in_lockstep) {
    step_level(index + 1);
    borders_[index].fill_halfway(side(index + 1));
    finer.finish_step();
  }
  step_level(index + 1);
  borders_[index].fill_both(side(index), side(index + 1));
  finer.finish_step();
}

}  // namespace bruit::lbm
