// From the triangles in users' files to a closed, oriented vessel with its openings.
#pragma once

#include <optional>

#include "core/choice.hpp"
#include "geometry/surface.hpp"

namespace bruit::surface {

// What a core is that runs along a whole vessel: the bore of a wall with thickness, or a catheter.
enum class Core : std::uint8_t { lumen, obstacle };

constexpr auto names(Core) {
  return std::to_array<std::string_view>({"lumen", "obstacle"});
}

struct Reading {
  std::optional<Core> core = {};  // without it, the shape decides
  bool is_solid = false;          // whether the surface is itself an obstacle
};

// Works in the file's unit, and depends neither on it nor on the triangles' order or winding. Obstacles
// inside the lumen are wound inwards and count against the volume. Throws InputError, with the place, for a
// surface that cannot be made watertight. docs/surfaces.md gives the rules.
geometry::VesselSurface close_vessel(geometry::Surface surface, const Reading& reading = {});

}  // namespace bruit::surface
