// How the parts of one run reach each other: between threads, or between processes.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "compute/device.hpp"

namespace bruit::parallel {

// A stretch of a device's memory that goes to, or comes from, another part.
struct Parcel {
  int part = 0;
  void* data = nullptr;
  std::size_t bytes = 0;
};

// Thrown in a part that waits for another which has failed. That one reports the error.
struct Abandoned {};

// Each part has its own.
class Transport {
 public:
  virtual ~Transport() = default;

  // Every part's bytes, in order.
  virtual std::vector<std::byte> gather(std::span<const std::byte> mine) = 0;

  // The parcels leave once the work queued so far is done, and travel while that queued next runs.
  virtual void send(const compute::Device& device, std::span<const Parcel> parcels) = 0;
  // Follows each send(). Work queued after it sees these parcels, and may overwrite those that were sent.
  // Parcels between two parts arrive in the order of their sending.
  virtual void receive(const compute::Device& device, std::span<const Parcel> parcels) = 0;
};

}  // namespace bruit::parallel
