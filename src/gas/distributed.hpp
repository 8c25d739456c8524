// A Field in a device's memory, with the ghosts that a part holds of other parts' nodes.
#pragma once

#include "compute/buffer.hpp"
#include "gas/sweep/view.hpp"
#include "parallel/numbering.hpp"

namespace bruit::gas {

// With room for a pack that starts at the last place, and off the powers of two on which caches stumble.
inline std::int64_t padded(int places) {
  return ((places / 32 + 2) | 1) * std::int64_t{32};
}

template <class Real>
class Distributed {
 public:
  // Every item of the numbering has been placed.
  Distributed(const compute::Device& device, const parallel::Numbering& numbering, int cases)
      : numbers_(device, 4 * cases * padded(numbering.size())),
        field_{numbers_.data(), padded(numbering.size())} {
    std::vector<std::int64_t> offsets(4 * cases);
    for (std::size_t k = 0; k < offsets.size(); ++k) {
      offsets[k] = static_cast<std::int64_t>(k) * field_.stride;
    }
    halo_ = numbering.halo(device, numbers_.data(), sizeof(Real), 1, offsets);
  }

  const Field<Real>& field() const { return field_; }
  compute::Buffer<Real>& numbers() { return numbers_; }
  const compute::Buffer<Real>& numbers() const { return numbers_; }
  std::size_t halo_bytes() const { return halo_ ? halo_->sent_bytes() : 0; }
  void refresh_ghosts() { parallel::exchange(halo_); }

 private:
  compute::Buffer<Real> numbers_;
  Field<Real> field_;
  std::optional<parallel::Halo> halo_;
};

}  // namespace bruit::gas
