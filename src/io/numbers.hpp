// Numbers as files store them.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace bruit::io {

static_assert(std::endian::native == std::endian::little);

enum class Encoding { text, little_endian, big_endian };

struct NumberType {
  std::size_t bytes = 0;
  double (*decode)(const char* data, Encoding encoding) = nullptr;
};

template <class T>
double decode(const char* data, Encoding encoding) {
  std::array<char, sizeof(T)> bytes{};
  std::memcpy(bytes.data(), data, sizeof(T));
  if (encoding == Encoding::big_endian) {
    std::reverse(bytes.begin(), bytes.end());
  }
  return static_cast<double>(std::bit_cast<T>(bytes));
}

template <class T>
inline constexpr NumberType stored_as{sizeof(T), decode<T>};

}  // namespace bruit::io
