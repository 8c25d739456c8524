#include "geometry/image_vessel.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "geometry/closing/assemble.hpp"
#include "geometry/closing/patches.hpp"
#include "geometry/closing/places.hpp"
#include "geometry/cutting/loops.hpp"
#include "geometry/cutting/pieces.hpp"
#include "geometry/imaging/fair.hpp"
#include "geometry/imaging/tidy_voxels.hpp"

namespace bruit::geometry {
namespace {

constexpr int image_sides = 6;
constexpr int beyond_image = image_sides + 1;  // a label; the caps on each side are 1 to 6

// In the space of indices, at the outer faces of the last voxels.
cutting::Plane side_plane(const Int3& size, int side) {
  const Vec3 axis = along(side / 2).as<double>();
  return side % 2 == 0 ? cutting::Plane{axis * -0.5, -axis}
                       : cutting::Plane{axis * (size[side / 2] - 0.5), axis};
}

void clip(Mesh& mesh, const Image& field, int side) {
  const cutting::Plane plane = side_plane(field.size, side);
  if (std::ranges::none_of(mesh.points, [&](const Vec3& point) { return plane.height(point) > 0; })) {
    return;
  }
  for (const cutting::Loop& loop : cutting::LoopFinder(mesh).all(plane)) {
    if (loop.section.area < 0) {
      throw InputError(
          fmt::format("The lumen leaves the image as a ring around {}. Fill the ring, or crop the image "
                      "elsewhere.",
                      closing::place(field.to_space(loop.section.centre))));
    }
    cutting::split(mesh, loop, side + 1, beyond_image);
  }
  for (const Mesh& piece : cutting::pieces_of(std::exchange(mesh, {}))) {
    if (plane.height(closing::extent_of(piece).centre) < 0) {
      mesh.append(piece);
    }
  }
}

Mesh clipped(Mesh mesh, const Image& field) {
  for (int side = 0; side < image_sides; ++side) {
    clip(mesh, field, side);
  }
  return mesh;
}

Mesh boundary_of(const imaging::LumenField& field) {
  Mesh whole = imaging::fair(imaging::contour(field.image, field.is_mask), field.is_mask);
  if (field.is_mask) {
    // Smoothing leaves the wall a hundredth of a voxel or so from where it would hold the voxels' volume.
    const Mesh first = clipped(whole, field.image);
    closing::Extent wall;
    for (std::size_t t = 0; t < first.triangles.size(); ++t) {
      if (first.labels[t] == wall_patch) {
        wall.add(first, first.triangles[t]);
      }
    }
    const auto voxels = std::ranges::count_if(field.image.values, [](float value) { return value < 0; });
    const double lack = static_cast<double>(voxels) - closing::signed_volume(first);
    imaging::swell(whole, std::clamp(lack / (wall.area + 1e-9), -0.1, 0.1));
  }
  return clipped(std::move(whole), field.image);
}

// The mean cosine between the cap's normal and the wall's, a voxel or two inside. It is near zero where a
// vessel leaves the image at any angle, and near one where the image was cropped close to its wall.
double lean_behind(const Mesh& mesh, const std::vector<closing::HalfEdge>& twins, const closing::Cap& cap) {
  std::vector<std::uint32_t> band = cap.triangles;
  std::vector<bool> seen(mesh.triangles.size(), false);
  closing::Extent wall;
  closing::flood(twins, band, [&](closing::HalfEdge, closing::HalfEdge to) {
    const Triangle& triangle = mesh.triangles[to / 3];
    const double depth = dot(cap.rim.centre - closing::centroid(mesh, triangle), cap.rim.normal);
    if (seen[to / 3] || mesh.labels[to / 3] != wall_patch || depth > 2.5) {
      return false;
    }
    seen[to / 3] = true;
    if (depth > 0.5) {
      wall.add(mesh, triangle);
    }
    return true;
  });
  return wall.area > 0 ? dot(wall.projected, cap.rim.normal) / wall.area : 0;
}

// Gives the wall those caps at which it only brushes the border, and returns their places.
std::vector<Vec3> close_brushes(Mesh& mesh, const Image& field) {
  closing::Patches patches(mesh);
  std::vector<std::uint32_t> triangles;
  std::vector<Vec3> places;
  for (const closing::Cap& cap : patches.labelled()) {
    if (cap.face != wall_patch && lean_behind(mesh, patches.twins(), cap) > 0.45) {
      triangles.insert(triangles.end(), cap.triangles.begin(), cap.triangles.end());
      places.push_back(field.to_space(cap.extent.centre));
    }
  }
  for (const std::uint32_t t : triangles) {
    mesh.labels[t] = wall_patch;
  }
  return places;
}

void move_to_space(Mesh& mesh, const Image& field) {
  for (Vec3& point : mesh.points) {
    point = field.to_space(point);
  }
  if (field.voxel_volume() < 0) {
    for (Triangle& triangle : mesh.triangles) {
      std::swap(triangle[1], triangle[2]);
    }
  }
}

// Caps that share a point meet at an edge of the image.
void warn_of_folded_openings(const std::vector<closing::Cap>& caps, const Mesh& mesh,
                             std::vector<std::string>& warnings) {
  std::vector<std::uint32_t> points;
  for (const closing::Cap& cap : caps) {
    points.insert(points.end(), cap.rim.loop.begin(), cap.rim.loop.end());
  }
  std::ranges::sort(points);
  if (const auto shared = std::ranges::adjacent_find(points); shared != points.end()) {
    warnings.push_back(
        fmt::format("The lumen leaves through an edge of the image at {}, which makes one end two openings. "
                    "Cut it further in, with [geometry.cuts].",
                    closing::place(mesh.points[*shared])));
  }
}

}  // namespace

VesselSurface image_vessel(imaging::LumenField field, const std::vector<Vec3>& wanted) {
  closing::Shell shell;
  shell.warnings = std::move(field.warnings);
  for (std::string& warning : imaging::tidy_voxels(field.image, wanted)) {
    shell.warnings.push_back(std::move(warning));
  }
  Mesh& mesh = shell.mesh;
  mesh = boundary_of(field);
  if (const std::vector<Vec3> brushes = close_brushes(mesh, field.image); !brushes.empty()) {
    shell.warnings.push_back(
        fmt::format("The lumen only brushes the image's border, and stays closed, in {}.",
                    closing::counted_places("place", brushes)));
  }
  move_to_space(mesh, field.image);
  shell.volume = closing::signed_volume(mesh);
  if (!(shell.volume > 0)) {
    throw InputError("The lumen is too small to have a surface. Check the level or the labels.");
  }

  shell.caps = closing::Patches(mesh).labelled();
  std::erase_if(shell.caps,
                [](const closing::Cap& cap) { return cap.face == wall_patch || !(cap.rim.area > 0); });
  warn_of_folded_openings(shell.caps, mesh, shell.warnings);
  std::vector<closing::Shell> shells;
  shells.push_back(std::move(shell));
  return closing::assemble(shells, std::vector<std::string>(beyond_image + 1));
}

}  // namespace bruit::geometry
