// An array in a device's memory.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "compute/device.hpp"

namespace bruit::compute {

template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  // All bytes start as zero.
  Buffer(const Device& device, std::size_t size, bool managed = false)
      : device_(device), size_(size), memory_(device.allocate(size * sizeof(T), managed)) {}
  Buffer(const Device& device, const std::vector<T>& values) : Buffer(device, values.size()) {
    write(values);
  }
  Buffer(Buffer&&) noexcept = default;
  Buffer& operator=(Buffer&&) noexcept = default;

  T* data() const { return static_cast<T*>(memory_.get()); }
  std::size_t size() const { return size_; }
  std::size_t bytes() const { return size_ * sizeof(T); }

  void write(std::span<const T> values, std::size_t first = 0) {
    device_.upload(data() + first, values.data(), values.size_bytes());
  }

  void clear() { device_.clear(data(), bytes()); }

  std::vector<T> read(std::size_t first, std::size_t count) const {
    std::vector<T> values(count);
    device_.download(values.data(), data() + first, count * sizeof(T));
    return values;
  }

  std::vector<T> read() const { return read(0, size_); }

 private:
  Device device_;
  std::size_t size_;
  std::shared_ptr<void> memory_;
};

}  // namespace bruit::compute
