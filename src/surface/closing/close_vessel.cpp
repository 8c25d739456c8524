#include "surface/closing/close_vessel.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "surface/closing/assemble.hpp"
#include "surface/closing/nesting.hpp"
#include "surface/closing/sheets.hpp"
#include "surface/closing/shell.hpp"
#include "surface/places.hpp"

namespace bruit::surface {
namespace {

// Returns the sheets that enclose a volume, closed and wound outwards. Scraps go to `strays`.
std::vector<Shell> close_sheets(std::vector<Mesh> sheets, std::vector<Shell>& strays) {
  double largest = 0;
  for (const Mesh& sheet : sheets) {
    largest = std::max(largest, area_moments(sheet).area);
  }
  std::vector<Shell> closed;
  for (Mesh& sheet : sheets) {
    Shell shell(std::move(sheet));
    const double area = shell.moments.area;
    if (const std::optional<Vec3> gap = close_shell(shell)) {
      const bool scrap = area < 0.1 * largest || (area < largest && shell.moments.flatness() > 0.9);
      if (!scrap || (has_open_end(shell) && area > 0.01 * largest)) {
        throw InputError(
            fmt::format("The surface has a gap at {} that is neither the end of a vessel nor a small hole. "
                        "Close it, cut the vessel cleanly across, or add the face that is missing.",
                        place(*gap)));
      }
      strays.push_back(std::move(shell));
      continue;
    }
    (shell.volume > 1e-7 * area * std::sqrt(area) ? closed : strays).push_back(std::move(shell));
  }
  if (closed.empty()) {
    throw InputError("The surface encloses no volume. Give the vessel's wall, with or without its caps.");
  }
  return closed;
}

void warn_of_unused_names(const std::vector<Shell>& shells, const Faces& known,
                          std::vector<std::string>& warnings) {
  std::set<int> faces;
  for (const Shell& shell : shells) {
    faces.insert(shell.mesh.labels.begin(), shell.mesh.labels.end());
  }
  faces.erase(no_face);
  if (faces.size() < 2) {
    return;
  }
  for (const Shell& shell : shells) {
    for (const CapPatch& cap : shell.caps) {
      faces.erase(cap.face);
      for (const std::uint32_t t : cap.triangles) {
        faces.erase(shell.mesh.labels[t]);
      }
    }
  }
  std::vector<std::string> unused;
  for (const int face : faces) {
    if (known[face].hint == Hint::cap) {
      unused.push_back(fmt::format("'{}'", known[face].name));
    }
  }
  if (!unused.empty()) {
    warnings.push_back(
        fmt::format("A face that is named like an opening is wall if it is not a nearly flat patch: {}.",
                    short_list(unused)));
  }
}

// A cap that was meshed apart from the wall is a stray, but it still names the opening that it lies on.
bool lend_name(const Shell& stray, std::vector<Shell>& shells) {
  const int face = stray.mesh.labels[0];
  for (Shell& shell : shells) {
    for (CapPatch& cap : shell.caps) {
      if (std::abs(norm(stray.moments.projected) - cap.rim.area) < 0.2 * cap.rim.area &&
          norm(stray.moments.centre - cap.moments.centre) < 0.1 * std::sqrt(cap.rim.area)) {
        if (std::find(shell.mesh.labels.begin(), shell.mesh.labels.end(), face) == shell.mesh.labels.end()) {
          cap.face = face;
        }
        return true;
      }
    }
  }
  return false;
}

// One note for each face, since a stent may have hundreds of struts.
void note_obstacles(const std::vector<Shell>& shells, const Faces& faces, std::vector<std::string>& notes) {
  std::map<std::string, std::vector<Vec3>> places;
  for (const Shell& shell : shells) {
    if (signed_volume(shell.mesh) < 0) {
      const int face = shell.mesh.labels[0];
      places[face == no_face ? "" : faces[face].name].push_back(shell.moments.centre);
    }
  }
  for (const auto& [name, centres] : places) {
    notes.push_back(fmt::format("The fluid passes round {}{}.", counted_places("obstacle", centres),
                                name.empty() ? "" : fmt::format(", from '{}'", name)));
  }
}

}  // namespace

VesselSurface close_vessel(geometry::Surface surface, const Reading& reading) {
  if (surface.mesh.triangles.empty()) {
    throw InputError("The surface has no triangles. Give the vessel's wall, with or without its caps.");
  }
  const Faces faces = faces_of(surface);
  std::vector<std::string> notes;
  std::vector<Vec3> dropped;
  std::vector<Shell> strays;
  Mesh mesh = weld(std::move(surface.mesh), notes);
  std::vector<Shell> shells = close_sheets(split_into_sheets(std::move(mesh), dropped), strays);
  shells = choose_shells(std::move(shells), faces, reading, strays);

  std::vector<Vec3> replaced;
  for (const Shell& stray : strays) {
    (lend_name(stray, shells) ? replaced : dropped).push_back(stray.moments.centre);
  }
  if (!replaced.empty()) {
    notes.push_back(
        fmt::format("Replaced {}: the points did not match the wall's.", counted_places("cap", replaced)));
  }
  if (!dropped.empty()) {
    notes.push_back(fmt::format("Dropped {}.", counted_places("stray fragment", dropped)));
  }

  if (!reading.is_solid) {
    note_obstacles(shells, faces, notes);
  }

  VesselSurface vessel = assemble(shells, surface.face_names);
  warn_of_unused_names(shells, faces, vessel.warnings);
  vessel.notes.insert(vessel.notes.begin(), notes.begin(), notes.end());
  remark_on_openings(vessel);
  return vessel;
}

}  // namespace bruit::surface
