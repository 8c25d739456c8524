#include "study/studies/batch/device_queue.hpp"

#include <omp.h>

#include <future>
#include <mutex>
#include <shared_mutex>

#include "core/error.hpp"
#include "study/stop_signals.hpp"

namespace bruit::study {
namespace {

struct Desk {
  int in_hand = 0;  // guarded by the queue
  std::mutex stepping;
  std::shared_mutex memory;
};

class Queue {
 public:
  Queue(std::size_t jobs, std::size_t devices, const Job& job) : jobs_(jobs), devices_(devices), job_(job) {}

  void work(Desk& desk, const Worker& worker, bool shares_device) {
    try {
      for (std::optional<std::size_t> next = take(desk, false); next; next = take(desk, true)) {
        carry_out(*next, desk, worker, shares_device);
      }
    } catch (const Stopped&) {
      return;
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      next_ = jobs_;
      throw;
    }
  }

 private:
  // A busy device takes another job only if that leaves one for each of the others.
  std::optional<std::size_t> take(Desk& desk, bool has_finished_one) {
    const std::scoped_lock lock(mutex_);
    desk.in_hand -= has_finished_one ? 1 : 0;
    if (has_stop_signal() || jobs_ - next_ < (desk.in_hand > 0 ? devices_ : 1)) {
      return std::nullopt;
    }
    ++desk.in_hand;
    return next_++;
  }

  void carry_out(std::size_t job, Desk& desk, const Worker& worker, bool shares_device) const {
    const auto take_turn = [&]() -> std::shared_ptr<void> {
      auto turn = std::make_shared<std::scoped_lock<std::mutex>>(desk.stepping);
      if (has_stop_signal()) {
        throw Stopped();
      }
      return turn;
    };
    if (shares_device) {
      try {
        const std::shared_lock lock(desk.memory);
        return job_(job, worker, take_turn, false);
      } catch (const ResourceError&) {
        // The other job may hold what this one lacked.
      }
    }
    const std::scoped_lock lock(desk.memory);
    job_(job, worker, take_turn, true);
  }

  std::size_t jobs_;
  std::size_t devices_;
  const Job& job_;
  std::mutex mutex_;
  std::size_t next_ = 0;
};

}  // namespace

void share_out(std::size_t jobs, const Crew& crew, std::optional<bool> overlaps, const Job& job) {
  Queue queue(jobs, crew.parts(), job);
  crew.run([&](Worker worker) {
    worker.team = {};
    const bool has_two = overlaps.value_or(worker.device.is_gpu());
    Desk desk;
    std::future<void> second;
    if (has_two) {
      second = std::async(std::launch::async, [&, own = worker, threads = omp_get_max_threads()]() mutable {
        omp_set_num_threads(threads);
        // With a stream of its own.
        own.device = own.device.is_gpu() ? compute::Device::gpu(own.device.index()) : own.device;
        queue.work(desk, own, true);
      });
    }
    queue.work(desk, worker, has_two);
    if (has_two) {
      second.get();
    }
  });
}

}  // namespace bruit::study
