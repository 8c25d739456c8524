#include <omp.h>

#include <future>
#include <memory>
#include <mutex>
#include <shared_mutex>

#include "run/stop_signals.hpp"
#include "studies/batch/batch.hpp"

namespace bruit::studies {
namespace {

struct DeviceLoad {
  int in_hand = 0;  // guarded by the queue
  std::mutex stepping;
  std::shared_mutex memory;
};

class Queue {
 public:
  Queue(std::size_t jobs, std::size_t devices, const Job& job) : jobs_(jobs), devices_(devices), job_(job) {}

  void work(DeviceLoad& load, const Context& context, bool shares_device) {
    try {
      for (std::optional<std::size_t> next = take(load, false); next; next = take(load, true)) {
        carry_out(*next, load, context, shares_device);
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
  std::optional<std::size_t> take(DeviceLoad& load, bool has_finished_one) {
    const std::scoped_lock lock(mutex_);
    load.in_hand -= has_finished_one ? 1 : 0;
    if (has_stop_signal() || jobs_ - next_ < (load.in_hand > 0 ? devices_ : 1)) {
      return std::nullopt;
    }
    ++load.in_hand;
    return next_++;
  }

  void carry_out(std::size_t job, DeviceLoad& load, const Context& context, bool shares_device) const {
    const auto take_turn = [&]() -> std::shared_ptr<void> {
      auto turn = std::make_shared<std::scoped_lock<std::mutex>>(load.stepping);
      if (has_stop_signal()) {
        throw Stopped();
      }
      return turn;
    };
    if (shares_device) {
      try {
        const std::shared_lock lock(load.memory);
        return job_(job, context, take_turn, false);
      } catch (const ResourceError&) {
        // The other job may hold what this one lacked.
      }
    }
    const std::scoped_lock lock(load.memory);
    job_(job, context, take_turn, true);
  }

  std::size_t jobs_;
  std::size_t devices_;
  const Job& job_;
  std::mutex mutex_;
  std::size_t next_ = 0;
};

}  // namespace

void share_out(std::size_t jobs, const Devices& devices, std::optional<bool> overlaps, const Job& job) {
  Queue queue(jobs, devices.parts(), job);
  devices.run([&](Context context) {
    context.team = {};
    const bool has_two = overlaps.value_or(context.device.is_gpu());
    DeviceLoad load;
    std::future<void> second;
    if (has_two) {
      second = std::async(std::launch::async, [&, own = context, threads = omp_get_max_threads()]() mutable {
        omp_set_num_threads(threads);
        // With a stream of its own.
        own.device = own.device.is_gpu() ? compute::Device::gpu(own.device.index()) : own.device;
        queue.work(load, own, true);
      });
    }
    queue.work(load, context, has_two);
    if (has_two) {
      second.get();
    }
  });
}

}  // namespace bruit::studies
