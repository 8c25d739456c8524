// The choices that make one lattice Boltzmann method out of the family, with the names that users type.
#pragma once

#include <array>
#include <string_view>

#include "core/choice.hpp"
#include "core/vec.hpp"

namespace bruit::lbm {

enum class Lattice { d2q9, d3q15, d3q19, d3q27 };
enum class Collision { bgk, trt, regularised, cumulant, central };
enum class Turbulence { none, smagorinsky, qr };
enum class Equilibrium { incompressible, standard };
enum class Walls { bouzidi, plain, quadratic };
enum class Schedule { automatic, plain, wavefront, resident };
enum class Variant { collide_stream, boundary_bulk };
enum class Memory { device, managed };

// In the order of the enumerators.
constexpr auto names(Lattice) {
  return std::to_array<std::string_view>({"D2Q9", "D3Q15", "D3Q19", "D3Q27"});
}
constexpr auto names(Collision) {
  return std::to_array<std::string_view>({"bgk", "trt", "regularised", "cumulant", "central"});
}
constexpr auto names(Turbulence) {
  return std::to_array<std::string_view>({"none", "smagorinsky", "qr"});
}
constexpr auto names(Equilibrium) {
  return std::to_array<std::string_view>({"incompressible", "standard"});
}
constexpr auto names(Walls) {
  return std::to_array<std::string_view>({"bouzidi", "plain", "quadratic"});
}
constexpr auto names(Schedule) {
  return std::to_array<std::string_view>({"auto", "plain", "wavefront", "resident"});
}
constexpr auto names(Variant) {
  return std::to_array<std::string_view>({"collide-stream", "boundary-bulk"});
}
constexpr auto names(Memory) {
  return std::to_array<std::string_view>({"device", "managed"});
}

// Of the resident schedule. Zeros leave the choice to the device.
struct MeshSettings {
  Int3 cores;         // along the axes of space
  double budget = 0;  // bytes for the populations of one core's own nodes
  Variant variant = Variant::boundary_bulk;
};

struct Method {
  Lattice lattice = Lattice::d3q19;
  Collision collision = Collision::bgk;
  Turbulence turbulence = Turbulence::none;
  Precision precision = Precision::f64;
  Schedule schedule = Schedule::automatic;
  Equilibrium equilibrium = Equilibrium::incompressible;
  Walls walls = Walls::bouzidi;
  Memory memory = Memory::device;
  MeshSettings mesh = {};
};

}  // namespace bruit::lbm
