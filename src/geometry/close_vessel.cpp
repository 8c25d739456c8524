#include "geometry/close_vessel.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/error.hpp"
#include "geometry/closing/assemble.hpp"
#include "geometry/closing/caps.hpp"
#include "geometry/closing/gaps.hpp"
#include "geometry/closing/lumens.hpp"
#include "geometry/closing/nesting.hpp"
#include "geometry/closing/places.hpp"
#include "geometry/closing/sheets.hpp"
#include "geometry/closing/weld.hpp"

namespace bruit::geometry {
namespace {

using closing::no_face;
using closing::Shell;

bool has_open_end(const Shell& shell) {
  return std::find(shell.mesh.labels.begin(), shell.mesh.labels.end(), no_face) != shell.mesh.labels.end();
}

void turn_inside_out(Shell& shell) {
  for (Triangle& triangle : shell.mesh.triangles) {
    std::swap(triangle[1], triangle[2]);
  }
  for (closing::Cap& cap : shell.caps) {
    std::reverse(cap.rim.loop.begin(), cap.rim.loop.end());
    cap.rim.normal = -cap.rim.normal;
  }
}

// Returns the sheets that enclose a volume, closed and wound outwards. Scraps go to `strays`.
std::vector<Shell> close_sheets(std::vector<Mesh> sheets, std::vector<Shell>& strays) {
  std::vector<Shell> shells(sheets.size());
  double largest = 0;
  for (std::size_t s = 0; s < sheets.size(); ++s) {
    shells[s].mesh = std::move(sheets[s]);
    shells[s].extent = closing::extent_of(shells[s].mesh);
    largest = std::max(largest, shells[s].extent.area);
  }
  std::vector<Shell> closed;
  for (Shell& shell : shells) {
    const double area = shell.extent.area;
    if (const std::optional<Vec3> gap = closing::fill_gaps(shell)) {
      const bool scrap = area < 0.1 * largest || (area < largest && shell.extent.flatness() > 0.9);
      if (!scrap || (has_open_end(shell) && area > 0.01 * largest)) {
        throw InputError(
            fmt::format("The surface has a gap at {} that is neither the end of a vessel nor a small hole. "
                        "Close it, cut the vessel cleanly across, or add the face that is missing.",
                        closing::place(*gap)));
      }
      strays.push_back(std::move(shell));
      continue;
    }
    const double volume = closing::signed_volume(shell.mesh);
    if (volume < 0) {
      turn_inside_out(shell);
    }
    shell.volume = std::abs(volume);
    (shell.volume > 1e-7 * area * std::sqrt(area) ? closed : strays).push_back(std::move(shell));
  }
  if (closed.empty()) {
    throw InputError("The surface encloses no volume. Give the vessel's wall, with or without its caps.");
  }
  return closed;
}

// Finds the caps of the outermost shells, and says which of those a flow is meant to pass through.
std::vector<bool> find_lumens(std::vector<Shell>& shells, const std::vector<std::vector<std::size_t>>& hosts,
                              const std::vector<std::string>& face_names, double largest) {
  std::vector<bool> lumen(shells.size(), false);
  double largest_lumen = 0;
  for (std::size_t s = 0; s < shells.size(); ++s) {
    if (hosts[s].empty()) {
      Shell& shell = shells[s];
      closing::find_caps(shell, face_names);
      // A crumb is no vessel, whatever its shape, unless the file says so.
      const auto named =
          std::ranges::count_if(shell.caps, [](const closing::Cap& cap) { return cap.face != no_face; });
      lumen[s] = shell.volume < 0.01 * largest ? named > 0 && shell.caps.size() >= 2 : !shell.caps.empty();
      largest_lumen = std::max(largest_lumen, lumen[s] ? shell.volume : 0);
    }
  }
  // A vessel whose ends are all closed must not give way to a scrap that has openings.
  for (std::size_t s = 0; s < shells.size(); ++s) {
    lumen[s] = lumen[s] || (hosts[s].empty() && largest_lumen > 0 && shells[s].volume > 10 * largest_lumen);
  }
  return lumen;
}

// Keeps the lumens, with their caps found, and the obstacles within them, wound inwards.
std::vector<Shell> choose_shells(std::vector<Shell> shells, const std::vector<std::string>& face_names,
                                 std::vector<Shell>& strays) {
  const std::vector<std::vector<std::size_t>> hosts = closing::find_hosts(shells);
  double largest = 0;
  for (const Shell& shell : shells) {
    largest = std::max(largest, shell.volume);
  }
  const std::vector<bool> lumen = find_lumens(shells, hosts, face_names, largest);
  const bool any_openings = std::find(lumen.begin(), lumen.end(), true) != lumen.end();

  std::vector<Shell> kept;
  for (std::size_t s = 0; s < shells.size(); ++s) {
    Shell& shell = shells[s];
    const bool obstacle = hosts[s].size() == 1 && (lumen[hosts[s][0]] || !any_openings);
    if (obstacle && has_open_end(shell) && shell.volume > 0.01 * largest) {
      throw InputError(fmt::format(
          "An open tube lies inside the vessel at {}. Keep only the lumen's surface, or close the "
          "tube if it is an obstacle.",
          closing::place(shell.extent.centre)));
    }
    if (obstacle && !has_open_end(shell)) {
      turn_inside_out(shell);
      shell.volume = -shell.volume;
      kept.push_back(std::move(shell));
    } else if (lumen[s] || (hosts[s].empty() && !any_openings && shell.caps.empty())) {
      kept.push_back(std::move(shell));
    } else {
      strays.push_back(std::move(shell));
    }
  }
  return kept;
}

// A cap that was meshed apart from the wall is a stray, but it still names the opening that it lies on.
bool lend_name(const Shell& stray, std::vector<Shell>& shells) {
  const int face = stray.mesh.labels[0];
  for (Shell& shell : shells) {
    for (closing::Cap& cap : shell.caps) {
      if (std::abs(norm(stray.extent.projected) - cap.rim.area) < 0.2 * cap.rim.area &&
          norm(stray.extent.centre - cap.extent.centre) < 0.1 * std::sqrt(cap.rim.area)) {
        if (std::find(shell.mesh.labels.begin(), shell.mesh.labels.end(), face) == shell.mesh.labels.end()) {
          cap.face = face;
        }
        return true;
      }
    }
  }
  return false;
}

}  // namespace

VesselSurface close_vessel(Surface surface) {
  if (surface.mesh.triangles.empty()) {
    throw InputError("The surface has no triangles. Give the vessel's wall, with or without its caps.");
  }
  std::vector<std::string> warnings;
  std::vector<Vec3> dropped;
  std::vector<Shell> strays;
  Mesh mesh = closing::weld(std::move(surface.mesh), warnings);
  std::vector<Shell> shells = close_sheets(closing::split_into_sheets(std::move(mesh), dropped), strays);
  shells = choose_shells(std::move(shells), surface.face_names, strays);

  std::vector<Vec3> replaced;
  for (const Shell& stray : strays) {
    (lend_name(stray, shells) ? replaced : dropped).push_back(stray.extent.centre);
  }
  if (!replaced.empty()) {
    warnings.push_back(fmt::format("Replaced {}: the points did not match the wall's.",
                                   closing::counted_places("cap", replaced)));
  }
  if (!dropped.empty()) {
    warnings.push_back(fmt::format("Dropped {}.", closing::counted_places("stray fragment", dropped)));
  }

  VesselSurface vessel = closing::assemble(shells, surface.face_names);
  vessel.warnings.insert(vessel.warnings.begin(), warnings.begin(), warnings.end());
  closing::warn_of_several_lumens(vessel);
  return vessel;
}

}  // namespace bruit::geometry
