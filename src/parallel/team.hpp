// The parts that solve one case together, as one of them sees them.
//
// Every part runs the same code, and all must make the calls below in the same order.
#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <numeric>
#include <type_traits>
#include <vector>

#include <cstddef>
#include <span>
#include "compute/device.hpp"

namespace bruit::parallel {

// How the parts of one run reach each other: between threads, or between processes.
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

class Team {
 public:
  // A part that is the whole.
  Team() = default;
  Team(int part, int parts, std::shared_ptr<Transport> transport)
      : part_(part), parts_(parts), transport_(std::move(transport)) {}

  int part() const { return part_; }
  int parts() const { return parts_; }
  // The part that speaks for all, and writes what they share.
  bool leads() const { return part_ == 0; }
  // Only with more than one part.
  Transport& transport() const { return *transport_; }

  // All parts' items, in order. Parts are in the order of their nodes, so a list that follows the nodes
  // comes out as a single part would have made it, and so does any sum over it.
  template <class T>
  std::vector<T> joined(std::vector<T> mine) const {
    static_assert(std::is_trivially_copyable_v<T>);
    if (parts_ > 1) {
      const std::vector<std::byte> all = transport_->gather(std::as_bytes(std::span(mine)));
      mine.resize(all.size() / sizeof(T));
      std::ranges::copy(all, reinterpret_cast<std::byte*>(mine.data()));
    }
    return mine;
  }

  template <class T>
  std::vector<T> each(const T& mine) const {
    return joined(std::vector<T>{mine});
  }
  template <class T>
  T sum(const std::vector<T>& terms) const {
    const std::vector<T> all = joined(terms);
    return std::accumulate(all.begin(), all.end(), T{});
  }
  std::int64_t count(std::int64_t mine) const { return sum(std::vector{mine}); }
  // The sum over the parts before this one.
  std::int64_t count_before(std::int64_t mine) const {
    const std::vector<std::int64_t> all = each(mine);
    return std::accumulate(all.begin(), all.begin() + part_, std::int64_t{0});
  }
  template <class T>
  T largest(const T& mine) const {
    return std::ranges::max(each(mine));
  }
  bool any(bool mine) const { return count(mine ? 1 : 0) > 0; }
  void wait_for_all() const { any(false); }

  // Gives `mine` to the part before this one, if any, and fills `next` with what the part after it gives.
  template <class T>
  void pass_back(std::vector<T> mine, std::vector<T>& next) const {
    pass<T>(-1, mine, next);
  }
  // The same, to the part before (`way` is -1) or after (1), and from the one on the other side.
  template <class T>
  void pass(int way, std::span<T> given, std::span<T> taken) const {
    const compute::Device host = compute::Device::cpu(1);
    const Parcel out = {part_ + way, given.data(), given.size_bytes()};
    const Parcel in = {part_ - way, taken.data(), taken.size_bytes()};
    if (parts_ > 1) {
      transport_->send(host, std::span(&out, given.empty() || out.part < 0 || out.part == parts_ ? 0 : 1));
      transport_->receive(host, std::span(&in, taken.empty() ? 0 : 1));
    }
  }

 private:
  int part_ = 0;
  int parts_ = 1;
  std::shared_ptr<Transport> transport_;
};

}  // namespace bruit::parallel
