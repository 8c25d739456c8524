#include "lbm/schedule/resident/core_mesh.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "lbm/method/stencil.hpp"

namespace bruit::lbm {
namespace {

using compute::Device;
using geometry::Grid;

std::size_t volume(const Int3& size) {
  return std::size_t{1} * size.x * size.y * size.z;
}

std::size_t node_bytes(const Method& method) {
  return std::size_t{1} * link_count(method.lattice) * bytes_of(method.precision);
}

bool is_within_budget(const CoreMesh& mesh, const Device& device, const Method& method) {
  return static_cast<double>(volume(mesh.largest_block()) * node_bytes(method)) <= budget_of(device, method);
}

bool suits_lattice(const Method& method) {
  return method.lattice == Lattice::d2q9 || method.lattice == Lattice::d3q19;
}

bool has_too_many_cores(const Device& device, const Method& method) {
  return device.is_gpu() && volume(method.mesh.cores) > static_cast<std::size_t>(device.threads());
}

// No core is left without nodes.
CoreMesh make_mesh(const Grid& grid, const Int3& cores, int depth) {
  CoreMesh mesh = {grid.size, {}, depth, {}};
  for (int axis = 0; axis < 3; ++axis) {
    mesh.cores[axis] = std::min(cores[axis], grid.size[axis]);
    mesh.margin[axis] = mesh.cores[axis] > 1 || grid.periodic[axis] ? depth : 0;
  }
  return mesh;
}

CoreMesh best_mesh(const Device& device, const Method& method, const Grid& grid, int depth) {
  if (volume(method.mesh.cores) > 0) {
    return make_mesh(grid, grid.along_grid(method.mesh.cores), depth);
  }
  // Among equals, cuts across x come last, since they break the runs of nodes.
  const auto cost = [&](const CoreMesh& mesh) {
    return std::tuple(!is_within_budget(mesh, device, method), volume(mesh.held()), mesh.count(),
                      mesh.cores.x);
  };
  CoreMesh best = make_mesh(grid, {1, 1, 1}, depth);
  for (int x = 1; x <= device.threads(); ++x) {
    for (int y = 1; x * y <= device.threads(); ++y) {
      for (int z = 1; x * y * z <= device.threads(); ++z) {
        const CoreMesh mesh = make_mesh(grid, {x, y, z}, depth);
        best = cost(mesh) < cost(best) ? mesh : best;
      }
    }
  }
  return best;
}

std::string size_text(const Grid& grid, const Int3& size) {
  const Int3 turned = grid.along_space(size);
  return fmt::format("{} x {}{}", turned.x, turned.y, grid.size.z == 1 ? "" : fmt::format(" x {}", turned.z));
}

}  // namespace

Int3 CoreMesh::corner(int core, int beyond) const {
  const Int3 index = {core % cores.x, core / cores.x % cores.y, core / cores.x / cores.y};
  Int3 place;
  for (int axis = 0; axis < 3; ++axis) {
    place[axis] = static_cast<int>(std::int64_t{index[axis] + beyond} * size[axis] / cores[axis]);
  }
  return place;
}

int CoreMesh::owner(const Int3& place) const {
  int core = 0;
  for (int axis = 2; axis >= 0; --axis) {
    core =
        core * cores[axis] + static_cast<int>((std::int64_t{place[axis] + 1} * cores[axis] - 1) / size[axis]);
  }
  return core;
}

Int3 CoreMesh::largest_block() const {
  return {(size.x - 1) / cores.x + 1, (size.y - 1) / cores.y + 1, (size.z - 1) / cores.z + 1};
}

double budget_of(const Device& device, const Method& method) {
  return method.mesh.budget > 0 ? method.mesh.budget : static_cast<double>(device.local_bytes());
}

std::size_t held_bytes(const CoreMesh& mesh, const Method& method) {
  return volume(mesh.held()) * (node_bytes(method) + sizeof(std::uint32_t));
}

std::vector<CoreMesh> fit_meshes(const Device& device, const Method& method, const Grid& grid) {
  std::vector<CoreMesh> meshes;
  if (!suits_lattice(method) || has_too_many_cores(device, method)) {
    return meshes;
  }
  for (const int depth : device.is_gpu() ? std::vector{2, 4, 8} : std::vector{0}) {
    const CoreMesh mesh = best_mesh(device, method, grid, depth);
    if (is_within_budget(mesh, device, method) &&
        (!device.is_gpu() || held_bytes(mesh, method) <= device.local_bytes())) {
      meshes.push_back(mesh);
    }
  }
  return meshes;
}

std::optional<std::string> why_no_mesh(const Device& device, const Method& method, const Grid& grid) {
  if (!fit_meshes(device, method, grid).empty()) {
    return std::nullopt;
  }
  if (!suits_lattice(method)) {
    return R"(the resident schedule is for D2Q9 and D3Q19; use one of those, or "auto")";
  }
  if (has_too_many_cores(device, method)) {
    return fmt::format(
        "{} cores could not run at once on this GPU's {} multiprocessors; use a smaller solver.resident.mesh",
        volume(method.mesh.cores), device.threads());
  }
  const int longest = std::max({grid.size.x, grid.size.y, grid.size.z});
  const auto shrunk = [&](int side) {
    Grid smaller = grid;
    for (int axis = 0; axis < 3; ++axis) {
      smaller.size[axis] =
          static_cast<int>(std::max<std::int64_t>(1, std::int64_t{grid.size[axis]} * side / longest));
    }
    return smaller;
  };
  int fits = 0;
  for (int too_large = longest; too_large - fits > 1;) {
    const int middle = (fits + too_large) / 2;
    (fit_meshes(device, method, shrunk(middle)).empty() ? too_large : fits) = middle;
  }
  const int cores = static_cast<int>(volume(method.mesh.cores));
  return fmt::format(
      R"({} nodes do not fit {} cores of {:.4g} KiB; the largest lattice of this shape that would is {}. Use a larger grid.spacing, or "auto")",
      size_text(grid, grid.size), cores > 0 ? cores : device.threads(), budget_of(device, method) / 1024,
      fits > 0 ? size_text(grid, shrunk(fits).size) : "empty");
}

}  // namespace bruit::lbm
