#include "surface/closing/hollow.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "surface/closing/caps.hpp"
#include "surface/places.hpp"

namespace bruit::surface {
namespace {

constexpr const char* core_key = "set geometry.core = \"obstacle\" in the case";

// For a core that reaches every opening. No catheter does that in a vessel with branches.
bool is_bore(const Shell& core, const Shell& outer, const Faces& faces, const Reading& reading) {
  if (reading.core) {
    return *reading.core == Core::lumen;
  }
  if (is_named_obstacle(core, outer, faces)) {
    return false;
  }
  if (core.volume > thinnest_core * thinnest_core * outer.volume || core.caps.size() > 2) {
    return true;
  }
  if (core.caps.size() < 2 || std::ranges::any_of(outer.caps, [&](const CapPatch& cap) {
        return !cap.holes.empty() && cap.face != no_face && faces[cap.face].hint == Hint::cap;
      })) {
    return false;
  }
  throw InputError(
      fmt::format("The surface is a tube within a tube, at {}. If it has a wall with thickness, and the "
                  "fluid is in its bore, "
                  "set geometry.core = \"lumen\" in the case. If the fluid passes round a catheter, {}.",
                  place(core.moments.centre), core_key));
}

bool lies_behind(const CapPatch& inner, const CapPatch& outer) {
  return dot(inner.rim.normal, outer.rim.normal) > 0.8 &&
         norm(inner.rim.centre - outer.rim.centre) < 0.75 * std::sqrt(outer.rim.area);
}

Shell as_bore(Shell core, const Shell& outer) {
  for (CapPatch& cap : core.caps) {
    const auto end =
        std::ranges::find_if(outer.caps, [&](const CapPatch& other) { return lies_behind(cap, other); });
    cap.face = cap.face == no_face && end != outer.caps.end() ? end->face : cap.face;
  }
  core.warnings = outer.warnings;
  core.notes.push_back(fmt::format(
      "The surface has a wall with thickness, so its bore is the lumen. For a flow outside the bore, {}.",
      core_key));
  return core;
}

}  // namespace

bool is_named_obstacle(const Shell& inner, const Shell& outer, const Faces& faces) {
  return is_device(inner.mesh, faces) && !is_device(outer.mesh, faces);
}

Shell bore_or_whole(Shell shell, const Faces& faces, const Reading& reading) {
  if (shell.caps.empty() ||
      std::ranges::any_of(shell.caps, [](const CapPatch& cap) { return cap.holes.empty(); })) {
    return shell;
  }
  Mesh wall = {shell.mesh.points, {}, {}};
  const std::vector<bool> is_cap = cap_marks(shell.mesh, shell.caps);
  for (std::size_t t = 0; t < is_cap.size(); ++t) {
    if (!is_cap[t]) {
      wall.triangles.push_back(shell.mesh.triangles[t]);
      wall.labels.push_back(shell.mesh.labels[t]);
    }
  }
  // Without its rings, such a shell falls into an outer tube and a core.
  std::vector<Shell> parts;
  for (Mesh& piece : pieces_of(wall)) {
    Shell& part = parts.emplace_back(std::move(piece));
    if (close_shell(part)) {
      return shell;
    }
  }
  std::ranges::sort(parts, std::greater(), &Shell::volume);
  if (parts.size() != 2 || parts[1].caps.size() != shell.caps.size()) {
    return shell;
  }
  parts[0].caps = shell.caps;
  return is_bore(parts[1], parts[0], faces, reading) ? as_bore(std::move(parts[1]), shell) : shell;
}

std::optional<Shell> bore_within(const Shell& outer, const Shell& inner, const Faces& faces,
                                 const Reading& reading) {
  const double share = inner.volume / outer.volume;
  if (share < 0.01) {
    return std::nullopt;
  }
  Shell core = with_caps(inner, faces);
  const bool reaches_all =
      core.caps.size() >= 2 && std::ranges::all_of(outer.caps, [&](const CapPatch& end) {
        return std::ranges::any_of(core.caps, [&](const CapPatch& cap) { return lies_behind(cap, end); });
      });
  // The outside of a wall may be rounded at the ends, and so have no caps.
  const bool may_be_bore =
      outer.caps.size() >= 2 ? reaches_all : share > (reaches_all ? 0.1 : thinnest_core * thinnest_core);
  if (!may_be_bore || !is_bore(core, outer, faces, reading)) {
    return std::nullopt;
  }
  return as_bore(std::move(core), outer);
}

void refuse_thin_rings(const VesselSurface& vessel, const Reading& reading) {
  for (const Opening& opening : vessel.openings) {
    if (reading.core != Core::obstacle &&
        opening.free_radius() < (1 - thinnest_core) * opening.outer_radius()) {
      throw InputError(
          fmt::format("The opening at {} is a thin ring, like the end of a wall with thickness. Give the "
                      "lumen, and not the wall "
                      "around it. If the fluid does pass through the ring, {}.",
                      place(opening.centre), core_key));
    }
  }
}

}  // namespace bruit::surface
