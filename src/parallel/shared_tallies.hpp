// Tallies to which several parts add, on their devices.
#pragma once

#include <vector>

#include "compute/buffer.hpp"
#include "compute/tally.hpp"
#include "parallel/team.hpp"

namespace bruit::parallel {

class SharedTallies {
 public:
  // `adds` says whether this part ever adds to them. Only those that do send anything.
  SharedTallies(const compute::Device& device, const Team& team, std::size_t count, bool adds);

  compute::Tally* data() const { return own_.data(); }
  void clear() { own_.clear(); }

  // Queues the work that leaves the totals over all parts in data(), with no trip to the host between GPUs
  // of one process.
  void queue_totals();
  // The totals. It waits for the device, and clears the tallies.
  std::vector<compute::Tally> take();

 private:
  compute::Device device_;
  Team team_;
  compute::Buffer<compute::Tally> own_;
  compute::Buffer<compute::Tally> others_;
  std::vector<Parcel> outgoing_;
  std::vector<Parcel> incoming_;
};

}  // namespace bruit::parallel
