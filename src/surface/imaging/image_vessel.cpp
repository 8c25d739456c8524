#include "surface/imaging/image_vessel.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <string>
#include <utility>

#include "core/error.hpp"
#include "surface/closing/assemble.hpp"
#include "surface/closing/hollow.hpp"
#include "surface/closing/patches.hpp"
#include "surface/connectivity.hpp"
#include "surface/cutting/loops.hpp"
#include "surface/imaging/fairing.hpp"
#include "surface/places.hpp"

namespace bruit::surface {
namespace {

// Connected voxels on one side of the wall.
struct Component {
  Int3 seed;
  std::size_t count = 0;
  Vec3 sum;
  unsigned sides = 0;  // a bit for each side of the image that it touches
  bool on_an_edge = false;
  bool wanted = false;
};

// Offers enter() each neighbour of the voxels that it has accepted, which must be only once.
template <class Enter>
void flood_voxels(const Image& field, const Int3& seed, const Enter& enter) {
  std::deque<Int3> front;
  for (front.assign(enter(seed) ? 1 : 0, seed); !front.empty(); front.pop_front()) {
    for (int axis = 0; axis < 3; ++axis) {
      for (const Int3& next : {front.front() - along(axis), front.front() + along(axis)}) {
        if (field.holds(next) && enter(next)) {
          front.push_back(next);
        }
      }
    }
  }
}

// Largest first.
std::vector<Component> connected_components(const Image& field, bool lumen, const std::vector<bool>& wanted) {
  std::vector<Component> components;
  std::vector<bool> seen(field.values.size(), false);
  const auto is_new = [&](std::size_t offset) {
    return !seen[offset] && (field.values[offset] < 0) == lumen;
  };
  for (std::size_t start = 0; start < field.values.size(); ++start) {
    if (!is_new(start)) {
      continue;
    }
    Component& component = components.emplace_back();
    component.seed = field.voxel(start);
    flood_voxels(field, component.seed, [&](const Int3& voxel) {
      const std::size_t offset = field.offset(voxel);
      if (!is_new(offset)) {
        return false;
      }
      seen[offset] = true;
      unsigned sides = 0;
      for (int axis = 0; axis < 3; ++axis) {
        sides |= (voxel[axis] == 0 ? 1U : voxel[axis] == field.size[axis] - 1 ? 2U : 0U) << (2 * axis);
      }
      ++component.count;
      component.sum += voxel.as<double>();
      component.sides |= sides;
      component.on_an_edge = component.on_an_edge || std::popcount(sides) > 1;
      component.wanted = component.wanted || wanted[offset];
      return true;
    });
  }
  std::ranges::stable_sort(components, std::greater<>(), &Component::count);
  return components;
}

// Moves the components to the wall's other side, and returns them in words.
std::string flip(Image& field, const std::vector<Component>& components, const std::string& noun) {
  std::vector<Vec3> places;
  std::size_t voxels = 0;
  for (const Component& component : components) {
    places.push_back(field.to_space(component.sum / static_cast<double>(component.count)));
    voxels += component.count;
    const bool lumen = field.at(component.seed) < 0;
    flood_voxels(field, component.seed, [&](const Int3& voxel) {
      float& value = field.values[field.offset(voxel)];
      const bool belongs = (value < 0) == lumen;
      value = belongs ? -value : value;
      return belongs;
    });
  }
  return fmt::format("{}: {} voxel{} in all", counted_places(noun, places), voxels, voxels > 1 ? "s" : "");
}

std::vector<bool> voxels_near(const Image& field, const std::vector<Vec3>& points) {
  std::vector<bool> near(field.values.size(), false);
  for (const Vec3& point : points) {
    const Vec3 index = field.to_index(point);
    for_each_voxel({2, 2, 2}, [&](const Int3& corner) {
      if (norm(index) < 1e9 && field.holds(index.as<int>() + corner)) {
        near[field.offset(index.as<int>() + corner)] = true;
      }
    });
  }
  return near;
}

// Whether a void is long and comes in through an opening, as a catheter or the bore of a wall does.
bool is_a_core(const Image& field, const Component& cavity) {
  if (cavity.sides == 0) {
    return false;
  }
  const int side = std::countr_zero(cavity.sides);
  const auto count = static_cast<double>(cavity.count);
  const double middle = cavity.sum[side / 2] / count;
  const double length = 1 + 2 * (side % 2 == 0 ? middle : field.size[side / 2] - 1 - middle);
  return length >= 10 && (std::popcount(cavity.sides) > 1 || length > 2 * std::sqrt(count / length));
}

// Fills the cavities in a field that is negative in the lumen, and takes out the lumen's minor pieces: those
// under a twentieth of the largest, or a tenth of that if they reach the image's border, unless they lie at
// one of the `wanted` points. Specks are dropped, and the rest go into a field of their own, so that they do
// not move the main lumen's wall, to which checkpoints are tied. Voxels are joined by their faces. Returns
// notes of that.
std::vector<std::string> remove_islands_and_cavities(Image& field, const std::vector<Vec3>& wanted,
                                                     std::optional<Image>& minor_field) {
  const std::vector<bool> near = voxels_near(field, wanted);
  std::vector<std::string> notes;

  // What surrounds the vessel reaches an edge of the image. A pit in an opening reaches only a side.
  std::vector<Component> cavities = connected_components(field, false, near);
  std::erase_if(cavities, [&](const Component& component) {
    return component.on_an_edge || is_a_core(field, component);
  });
  if (!cavities.empty()) {
    notes.push_back(fmt::format("Filled {}.", flip(field, cavities, "enclosed void")));
  }

  constexpr std::size_t smallest_vessel = 100;  // voxels: a tube 3 wide and 14 long
  const std::vector<Component> pieces = connected_components(field, true, near);
  std::vector<Component> major;
  std::vector<Component> minor;
  std::vector<Component> specks;
  for (const Component& piece : pieces) {
    const bool is_major = piece.wanted || (piece.sides != 0 ? 200 : 20) * piece.count >= pieces[0].count;
    (is_major ? major : piece.count >= smallest_vessel ? minor : specks).push_back(piece);
  }
  if (!specks.empty()) {
    notes.push_back(fmt::format("Dropped {}.", flip(field, specks, "stray piece")));
  }
  if (!minor.empty()) {
    flip(minor_field.emplace(field), major, "piece");
    flip(field, minor, "piece");
  }
  return notes;
}

constexpr int image_sides = 6;
constexpr int beyond_image = image_sides + 1;  // a label; the caps on each side are 1 to 6

// In the space of indices, at the outer faces of the last voxels.
Plane side_plane(const Int3& size, int side) {
  const Vec3 axis = along(side / 2).as<double>();
  return side % 2 == 0 ? Plane{axis * -0.5, -axis} : Plane{axis * (size[side / 2] - 0.5), axis};
}

void clip(Mesh& mesh, const Image& field, int side) {
  const Plane plane = side_plane(field.size, side);
  if (std::ranges::none_of(mesh.points, [&](const Vec3& point) { return plane.height(point) > 0; })) {
    return;
  }
  split_all(mesh, plane, side + 1, beyond_image);
  for (const Mesh& piece : pieces_of(std::exchange(mesh, {}))) {
    if (plane.height(area_moments(piece).centre) < 0) {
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

Mesh boundary_of(const Image& field, bool is_mask) {
  Mesh whole = fair(marching_cubes(field, is_mask), is_mask);
  if (is_mask) {
    // Smoothing leaves the wall a hundredth of a voxel or so from where it would hold the voxels' volume.
    const Mesh first = clipped(whole, field);
    geometry::AreaMoments wall;
    for (std::size_t t = 0; t < first.triangles.size(); ++t) {
      if (first.labels[t] == wall_patch) {
        wall.add(first, first.triangles[t]);
      }
    }
    const auto voxels = std::ranges::count_if(field.values, [](float value) { return value < 0; });
    const double lack = static_cast<double>(voxels) - signed_volume(first);
    offset_along_normals(whole, std::clamp(lack / (wall.area + 1e-9), -0.1, 0.1));
  }
  return clipped(std::move(whole), field);
}

// The mean cosine between the cap's normal and the wall's, a voxel or two inside. It is near zero where a
// vessel leaves the image at any angle, and near one where the image was cropped close to its wall.
double lean_behind(const Mesh& mesh, const std::vector<HalfEdge>& twins, const CapPatch& cap) {
  std::vector<std::uint32_t> band = cap.triangles;
  std::vector<bool> seen(mesh.triangles.size(), false);
  geometry::AreaMoments wall;
  flood(twins, band, [&](HalfEdge, HalfEdge to) {
    const Triangle& triangle = mesh.triangles[to / 3];
    const double depth = dot(cap.rim.centre - centroid(mesh, triangle), cap.rim.normal);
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
std::vector<Vec3> close_grazing_contacts(Mesh& mesh, const Image& field) {
  Patches patches(mesh);
  std::vector<std::uint32_t> triangles;
  std::vector<Vec3> places;
  for (const CapPatch& cap : patches.labelled()) {
    if (cap.face != wall_patch && lean_behind(mesh, patches.twins(), cap) > 0.45) {
      triangles.insert(triangles.end(), cap.triangles.begin(), cap.triangles.end());
      places.push_back(field.to_space(cap.moments.centre));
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
void warn_of_folded_openings(const std::vector<CapPatch>& caps, const Mesh& mesh,
                             std::vector<std::string>& warnings) {
  std::vector<std::uint32_t> points;
  for (const CapPatch& cap : caps) {
    points.insert(points.end(), cap.rim.loop.begin(), cap.rim.loop.end());
  }
  std::ranges::sort(points);
  if (const auto shared = std::ranges::adjacent_find(points); shared != points.end()) {
    warnings.push_back(
        fmt::format("The lumen leaves through an edge of the image at {}, which makes one end two openings. "
                    "Cut it further in, with [geometry.cuts].",
                    place(mesh.points[*shared])));
  }
}

}  // namespace

VesselSurface image_vessel(LumenField field, const std::vector<Vec3>& wanted, const Reading& reading) {
  Shell shell;
  shell.warnings = std::move(field.warnings);
  std::optional<Image> minor;
  shell.notes = remove_islands_and_cavities(field.image, wanted, minor);
  Mesh& mesh = shell.mesh;
  mesh = boundary_of(field.image, field.is_mask);
  if (minor) {
    mesh.append(boundary_of(*minor, field.is_mask));
  }
  if (const std::vector<Vec3> contacts = close_grazing_contacts(mesh, field.image); !contacts.empty()) {
    shell.notes.push_back(fmt::format("The lumen only brushes the image's border, and stays closed, in {}.",
                                      counted_places("place", contacts)));
  }
  move_to_space(mesh, field.image);
  shell.volume = signed_volume(mesh);
  if (!(shell.volume > 0)) {
    throw InputError("The lumen is too small to have a surface. Check the level or the labels.");
  }

  shell.caps = Patches(mesh).labelled();
  std::erase_if(shell.caps,
                [](const CapPatch& cap) { return cap.face == wall_patch || !(cap.rim.area > 0); });
  warn_of_folded_openings(shell.caps, mesh, shell.warnings);
  std::vector<Shell> shells;
  shells.push_back(bore_or_whole(std::move(shell), Faces(beyond_image + 1), reading));
  return assemble(shells, std::vector<std::string>(beyond_image + 1));
}

}  // namespace bruit::surface
