// The choices that make one lattice Boltzmann method out of the family, with the names that users type.
#pragma once

#include <array>
#include <string_view>

namespace bruit::lbm {

enum class Lattice { d3q15, d3q19 };
enum class Collision { bgk, regularised };
enum class Turbulence { none, smagorinsky };
enum class Precision { f32, f64 };
enum class Schedule { automatic, plain };

// In the order of the enumerators.
constexpr auto names(Lattice) {
  return std::to_array<std::string_view>({"D3Q15", "D3Q19"});
}
constexpr auto names(Collision) {
  return std::to_array<std::string_view>({"bgk", "regularised"});
}
constexpr auto names(Turbulence) {
  return std::to_array<std::string_view>({"none", "smagorinsky"});
}
constexpr auto names(Precision) {
  return std::to_array<std::string_view>({"f32", "f64"});
}
constexpr auto names(Schedule) {
  return std::to_array<std::string_view>({"auto", "plain"});
}

template <class Choice>
constexpr std::string_view name(Choice choice) {
  return names(choice)[static_cast<int>(choice)];
}

constexpr int bytes_of(Precision precision) {
  return precision == Precision::f32 ? 4 : 8;
}

struct Method {
  Lattice lattice = Lattice::d3q19;
  Collision collision = Collision::bgk;
  Turbulence turbulence = Turbulence::none;
  Precision precision = Precision::f64;
  Schedule schedule = Schedule::automatic;
};

}  // namespace bruit::lbm
