// The devices that --device and --threads name, one for each part of a run.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "study/worker.hpp"

namespace bruit::study {

class Crew {
 public:
  // `choice` is "auto", "gpu", or a list of "cpu" or GPUs' numbers. `threads` is for each part, and 0 shares
  // out the cores. With several `ranks`, each is one part, and those on a machine take the devices in turn.
  Crew(const std::string& choice, int threads, parallel::Team ranks = {});

  // The same devices, taken in turn by this many parts of one process.
  Crew with_parts(int parts) const;
  int parts() const { return is_one_process() ? parts_ : ranks_.parts(); }
  bool is_one_process() const { return ranks_.parts() == 1; }

  // Calls work() for each of this process's parts at once.
  void run(const std::function<void(const Worker&)>& work) const;

 private:
  Worker worker_for(const parallel::Team& team) const;

  std::vector<int> gpus_;  // -1 stands for the CPU
  int parts_ = 1;
  int threads_;
  parallel::Team ranks_;
};

}  // namespace bruit::study
