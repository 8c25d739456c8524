// One connected piece of a vessel's surface, and how its gaps are measured and closed.
#pragma once

#include <cstdint>
#include <numbers>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/vec.hpp"
#include "geometry/facets.hpp"
#include "surface/connectivity.hpp"

namespace bruit::surface {

// A loop of edges around a cap or a gap, and how the wall meets it. Means and shares are by length along the
// rim. Only `concave` changes with the winding.
struct Rim {
  std::vector<std::uint32_t> loop;  // anticlockwise about the normal
  std::vector<Vec3> beside;         // the wall's normal at the edge that leaves each point; zero if unknown

  Vec3 centre;
  Vec3 normal;
  double area = 0;       // seen along the normal
  double perimeter = 0;  // likewise
  // The root mean square distance from the plane, over 2 area / perimeter (a disc's radius).
  double roughness = 0;

  // The mean cosine between the wall's normal and the rim's: 0 at the end of a tube, however obliquely it is
  // cut, 1 around a hole in a plane, and -1 at the border of a loose flat piece.
  double lean = 0;
  double level = 0;    // the share where the wall goes on within 20 degrees of the plane
  double blunt = 0;    // the share where it turns by under 35 degrees
  double concave = 0;  // the share where it rises in front of the plane, as at the foot of a step

  double corners = 0;     // the sum of its turns of over 50 degrees, in radians
  double unevenness = 0;  // the root mean square distance from the ellipse that fits it, in radii of that

  // Of the roundish tube that the wall makes, however deep the rim's teeth are. Zero if it makes none.
  Vec3 axis;

  // 1 for a circle, 0.79 for a square, 0 for a slit.
  double roundness() const { return area > 0 ? 4 * std::numbers::pi * area / (perimeter * perimeter) : 0; }
};

Rim measure_rim(const std::vector<Vec3>& points, std::vector<std::uint32_t> loop, std::vector<Vec3> beside);

// Whether a tube ends here. `surface_area` is that of the whole sheet.
bool ends_a_tube(const Rim& rim, double surface_area);

// Whether the rim is a curve that someone drew, and not the edges of triangles that went missing.
bool was_cut(const Rim& rim);

// The label of the triangles that cap an open end.
inline constexpr int no_face = -1;

struct CapPatch {
  std::vector<std::uint32_t> triangles;
  Rim rim;
  geometry::AreaMoments moments;
  int face = no_face;  // that gives it its name
  std::vector<Rim> holes = {};
};

struct Shell {
  Shell() = default;
  explicit Shell(Mesh sheet) : mesh(std::move(sheet)), moments(area_moments(mesh)) {}

  Mesh mesh;                      // labelled by face
  geometry::AreaMoments moments;  // before any gap was filled
  double volume = 0;
  bool is_terraced = false;
  std::vector<CapPatch> caps;
  std::vector<Vec3> repairs;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
};

// Adds the triangles across a rim to the mesh.
CapPatch cap_end(Mesh& mesh, const Rim& rim);

// For each triangle, whether it is in one of the caps.
std::vector<bool> cap_marks(const Mesh& mesh, const std::vector<CapPatch>& caps);

// Caps the open ends, repairs the holes, winds the shell outwards and measures its volume. Returns the place
// of a gap that is neither an opening nor a small hole, in which case the shell is still open.
std::optional<Vec3> close_shell(Shell& shell);

bool has_open_end(const Shell& shell);
void turn_inside_out(Shell& shell);

}  // namespace bruit::surface
