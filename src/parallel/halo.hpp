// Keeps the edges of an array in step with the neighbouring parts, for any solver.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "compute/buffer.hpp"
#include "parallel/team.hpp"

namespace bruit::parallel {

// Elements of the array that go to a part or come from it, in an order that both know.
struct Route {
  int part = 0;
  std::vector<std::int64_t> elements;
};

class Halo {
 public:
  // Elements have 4 or 8 bytes. Two routes to one part meet its two routes from here in order.
  Halo(const compute::Device& device, const Team& team, void* array, int element_bytes,
       const std::vector<Route>& outgoing, const std::vector<Route>& incoming);

  // Work queued between the two runs while the elements travel, and must leave incoming ones alone.
  void start();
  void finish();

  std::size_t sent_bytes() const { return out_.packed.bytes(); }
  std::size_t device_bytes() const { return out_.bytes() + in_.bytes(); }

 private:
  struct Side {
    Side(const compute::Device& device, const std::vector<Route>& routes, int element_bytes);
    std::size_t bytes() const { return elements.bytes() + packed.bytes(); }

    compute::Buffer<std::int64_t> elements;
    compute::Buffer<std::byte> packed;
    std::vector<Parcel> parcels;
  };

  void move(const Side& side, bool packs) const;

  compute::Device device_;
  Team team_;
  void* array_;
  int element_bytes_;
  Side out_;
  Side in_;
};

inline void exchange(std::optional<Halo>& halo) {
  if (halo) {
    halo->start();
    halo->finish();
  }
}

}  // namespace bruit::parallel
