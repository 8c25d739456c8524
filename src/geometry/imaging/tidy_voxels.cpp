#include "geometry/imaging/tidy_voxels.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <utility>

#include "geometry/closing/places.hpp"

namespace bruit::geometry::imaging {
namespace {

// Connected voxels on one side of the wall.
struct Clump {
  Int3 seed;
  std::size_t count = 0;
  Vec3 sum;
  unsigned sides = 0;  // a bit for each side of the image that it touches
  bool on_an_edge = false;
  bool wanted = false;
};

// Offers enter() each neighbour of the voxels that it has accepted, which must be only once.
template <class Enter>
void flood(const Image& field, const Int3& seed, const Enter& enter) {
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
std::vector<Clump> find_clumps(const Image& field, bool lumen, const std::vector<bool>& wanted) {
  std::vector<Clump> clumps;
  std::vector<bool> seen(field.values.size(), false);
  const auto is_new = [&](std::size_t offset) {
    return !seen[offset] && (field.values[offset] < 0) == lumen;
  };
  for (std::size_t start = 0; start < field.values.size(); ++start) {
    if (!is_new(start)) {
      continue;
    }
    Clump& clump = clumps.emplace_back();
    clump.seed = field.voxel(start);
    flood(field, clump.seed, [&](const Int3& voxel) {
      const std::size_t offset = field.offset(voxel);
      if (!is_new(offset)) {
        return false;
      }
      seen[offset] = true;
      unsigned sides = 0;
      for (int axis = 0; axis < 3; ++axis) {
        sides |= (voxel[axis] == 0 ? 1U : voxel[axis] == field.size[axis] - 1 ? 2U : 0U) << (2 * axis);
      }
      ++clump.count;
      clump.sum += voxel.as<double>();
      clump.sides |= sides;
      clump.on_an_edge = clump.on_an_edge || std::popcount(sides) > 1;
      clump.wanted = clump.wanted || wanted[offset];
      return true;
    });
  }
  std::ranges::stable_sort(clumps, std::greater<>(), &Clump::count);
  return clumps;
}

// Moves the clumps to the wall's other side, and returns them in words.
std::string flip(Image& field, const std::vector<Clump>& clumps, const std::string& noun) {
  std::vector<Vec3> places;
  std::size_t voxels = 0;
  for (const Clump& clump : clumps) {
    places.push_back(field.to_space(clump.sum / static_cast<double>(clump.count)));
    voxels += clump.count;
    const bool lumen = field.at(clump.seed) < 0;
    flood(field, clump.seed, [&](const Int3& voxel) {
      float& value = field.values[field.offset(voxel)];
      const bool belongs = (value < 0) == lumen;
      value = belongs ? -value : value;
      return belongs;
    });
  }
  return fmt::format("{}: {} voxel{} in all", closing::counted_places(noun, places), voxels,
                     voxels > 1 ? "s" : "");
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

}  // namespace

std::vector<std::string> tidy_voxels(Image& field, const std::vector<Vec3>& wanted) {
  const std::vector<bool> near = voxels_near(field, wanted);
  std::vector<std::string> warnings;

  // What surrounds the vessel reaches an edge of the image. A pit in an opening reaches only a side.
  std::vector<Clump> cavities = find_clumps(field, false, near);
  std::erase_if(cavities, [](const Clump& clump) { return clump.on_an_edge; });
  if (!cavities.empty()) {
    warnings.push_back(fmt::format("Filled {}.", flip(field, cavities, "enclosed void")));
  }

  std::vector<Clump> strays = find_clumps(field, true, near);
  const std::size_t largest = strays[0].count;
  std::erase_if(strays, [&](const Clump& clump) {
    return clump.wanted || (std::popcount(clump.sides) > 1 ? 200 : 20) * clump.count >= largest;
  });
  if (!strays.empty()) {
    warnings.push_back(fmt::format("Dropped {}.", flip(field, strays, "stray piece")));
  }
  return warnings;
}

}  // namespace bruit::geometry::imaging
