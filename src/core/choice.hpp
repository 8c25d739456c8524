// Enumerations whose values users choose by name. Each has a names() that lists those, in its own order.
#pragma once

#include <array>
#include <string_view>

namespace bruit {

template <class Choice>
constexpr std::string_view name(Choice choice) {
  return names(choice)[static_cast<int>(choice)];
}

// Of every solver's arithmetic.
enum class Precision { f32, f64 };

constexpr auto names(Precision) {
  return std::to_array<std::string_view>({"f32", "f64"});
}

constexpr int bytes_of(Precision precision) {
  return precision == Precision::f32 ? 4 : 8;
}

}  // namespace bruit
