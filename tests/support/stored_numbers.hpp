// Numbers as the bytes of a file.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <initializer_list>
#include <string>

#include "io/numbers.hpp"

namespace bruit::test {

template <class Type, class Values = std::initializer_list<double>>
std::string stored(io::Encoding encoding, const Values& values) {
  std::string bytes;
  for (const auto value : values) {
    auto word = std::bit_cast<std::array<char, sizeof(Type)>>(static_cast<Type>(value));
    if (encoding == io::Encoding::big_endian) {
      std::reverse(word.begin(), word.end());
    }
    bytes +=
        encoding == io::Encoding::text ? fmt::format("{}\n", value) : std::string(word.begin(), word.end());
  }
  return bytes;
}

}  // namespace bruit::test
