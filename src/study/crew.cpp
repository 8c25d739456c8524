#include "study/crew.hpp"

#include <fmt/format.h>
#include <omp.h>
#include <sched.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <sstream>

#include "case/text.hpp"
#include "core/error.hpp"
#include "parallel/threads.hpp"

namespace bruit::study {
namespace {

constexpr int cpu = -1;
constexpr int most_parts = 256;

std::vector<int> read_list(const std::string& choice) {
  std::vector<int> gpus;
  std::istringstream items(choice + ',');
  for (std::string item; std::getline(items, item, ',');) {
    const std::string word(trimmed(item));
    int index = cpu;
    const std::from_chars_result read = std::from_chars(word.data(), word.data() + word.size(), index);
    if (word != "cpu" && (read.ptr != word.data() + word.size() || index < 0)) {
      throw InputError(fmt::format(
          "--device {}: this must be auto, cpu, gpu, a GPU's number, or a list such as 0,1,2", choice));
    }
    gpus.push_back(index);
  }
  if (gpus.size() > most_parts) {
    throw InputError(fmt::format("--device: the limit is {} parts in one process", most_parts));
  }
  if (const auto cpus = std::ranges::count(gpus, cpu); cpus > 0 && cpus < std::ssize(gpus)) {
    throw InputError(fmt::format(
        "--device {}: the parts of a run are of equal size, so name only GPUs or only the CPU", choice));
  }
  return gpus;
}

struct Seat {
  std::array<char, 256> host{};
  cpu_set_t cores{};
};

Seat own_seat() {
  Seat seat;
  gethostname(seat.host.data(), seat.host.size() - 1);
  sched_getaffinity(0, sizeof seat.cores, &seat.cores);
  return seat;
}

}  // namespace

Crew::Crew(const std::string& choice, int threads, parallel::Team ranks)
    : threads_(threads), ranks_(std::move(ranks)) {
  if (choice == "auto" && compute::gpu_count() == 0) {
    gpus_ = {cpu};
  } else if (choice == "auto" || choice == "gpu") {
    gpus_.resize(is_one_process() ? 1 : std::max(compute::gpu_count(), 1));
    std::iota(gpus_.begin(), gpus_.end(), 0);
  } else {
    gpus_ = read_list(choice);
    parts_ = static_cast<int>(gpus_.size());
  }
  if (ranks_.any(gpus_[0] == cpu) && ranks_.any(gpus_[0] != cpu)) {
    throw InputError("only some ranks have a GPU; use --device cpu, or machines that all have one");
  }
}

Crew Crew::with_parts(int parts) const {
  Crew crew = *this;
  crew.parts_ = parts;
  return crew;
}

Worker Crew::worker_for(const parallel::Team& team) const {
  Seat mine = own_seat();
  std::vector<Seat> seats = team.each(mine);
  std::vector<int> local_gpus;
  int gpu = cpu;
  int on_cores = 0;
  for (int part = 0; part < team.parts(); ++part) {
    if (seats[part].host == mine.host) {
      local_gpus.push_back(gpus_[local_gpus.size() % gpus_.size()]);
      gpu = part == team.part() ? local_gpus.back() : gpu;
      CPU_AND(&seats[part].cores, &seats[part].cores, &mine.cores);
      on_cores += CPU_COUNT(&seats[part].cores) > 0 ? 1 : 0;
    }
  }
  if (threads_ > 0 || on_cores > 1) {
    omp_set_num_threads(
        threads_ > 0 ? threads_ : std::clamp(CPU_COUNT(&mine.cores) / on_cores, 1, omp_get_max_threads()));
  }
  Worker worker = {gpu == cpu ? compute::Device::cpu() : compute::Device::gpu(gpu), team,
                   static_cast<int>(std::ranges::count(local_gpus, gpu)),
                   static_cast<int>(local_gpus.size())};
  // By now every part has found its GPU.
  team.wait_for_all();
  for (const int other : is_one_process() ? local_gpus : std::vector<int>()) {
    worker.device.reach(other);
  }
  return worker;
}

void Crew::run(const std::function<void(const Worker&)>& work) const {
  if (!is_one_process()) {
    return work(worker_for(ranks_));
  }
  parallel::run_as_threads(parts_, [&](const parallel::Team& team) { work(worker_for(team)); });
}

}  // namespace bruit::study
