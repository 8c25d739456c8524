#include "io/read_blocks.hpp"

#include <fmt/core.h>
#include <strings.h>

#include <algorithm>
#include <optional>

#include "blocks/block_grid.hpp"
#include "core/error.hpp"
#include "io/foreign_formats.hpp"
#include "io/grid_file.hpp"
#include "io/input_file.hpp"

namespace bruit::io {
namespace {

std::array<int, 2> others(int direction) {
  return {direction == 0 ? 1 : 0, direction == 2 ? 1 : 2};
}

std::vector<double> plane_of(const StoredBlock& block, int axis, int thin, int plane) {
  const std::array<std::size_t, 3> strides{1, std::size_t{1} * block.size[0],
                                           std::size_t{1} * block.size[0] * block.size[1]};
  const auto [along, across] = others(thin);
  std::vector<double> values;
  values.reserve(block.coordinates[axis].size() / block.size[thin]);
  for (int j = 0; j < block.size[across]; ++j) {
    for (int i = 0; i < block.size[along]; ++i) {
      values.push_back(
          block.coordinates[axis][plane * strides[thin] + i * strides[along] + j * strides[across]]);
    }
  }
  return values;
}

double spread(const std::vector<double>& values) {
  const auto [low, high] = std::minmax_element(values.begin(), values.end());
  return *high - *low;
}

// Whether the block's planes across the index `thin` are copies of each other, moved along the axis `normal`.
bool is_extruded(const StoredBlock& block, int thin, int normal) {
  if (block.size[thin] > 2) {
    return false;
  }
  const std::array<int, 2> axes = others(normal);
  const std::array first{plane_of(block, axes[0], thin, 0), plane_of(block, axes[1], thin, 0)};
  const double tolerance = 1e-6 * std::max(spread(first[0]), spread(first[1]));
  const auto close = [&](double a, double b) { return std::abs(a - b) <= tolerance; };
  for (int plane = 0; plane < block.size[thin]; ++plane) {
    if (spread(plane_of(block, normal, thin, plane)) > tolerance) {
      return false;
    }
  }
  for (int k = 0; k < 2 && block.size[thin] == 2; ++k) {
    if (!std::equal(first[k].begin(), first[k].end(), plane_of(block, axes[k], thin, 1).begin(), close)) {
      return false;
    }
  }
  return true;
}

struct Extrusion {
  int thin = 2;
  int normal = 2;
};

std::optional<Extrusion> extrusion_of(const StoredBlock& block) {
  for (const int normal : {2, 1}) {
    for (const int thin : {2, 1, 0}) {
      if (is_extruded(block, thin, normal)) {
        return Extrusion{thin, normal};
      }
    }
  }
  return std::nullopt;
}

void check_finite(const StoredBlock& block, std::size_t number) {
  for (const std::vector<double>& values : block.coordinates) {
    const auto bad = std::find_if(values.begin(), values.end(), [](double v) { return !std::isfinite(v); });
    if (const auto node = bad - values.begin(); bad != values.end()) {
      throw InputError(fmt::format("block {}, node ({}, {}, {}) is not finite. Repair the grid there.",
                                   number, node % block.size[0] + 1, node / block.size[0] % block.size[1] + 1,
                                   node / block.size[0] / block.size[1] + 1));
    }
  }
}

}  // namespace

void check_node_count(double nodes) {
  if (nodes > blocks::most_grid_nodes) {
    throw InputError(
        fmt::format("the file announces {:.0f} nodes, over the limit of {} million. Check that it "
                    "is a grid, and coarsen it.",
                    nodes, blocks::most_grid_nodes / 1e6));
  }
}

FlatBlocks flatten(std::vector<StoredBlock> stored) {
  FlatBlocks flat;
  int normal = 2;
  for (StoredBlock& block : stored) {
    const std::size_t number = flat.blocks.size() + 1;
    check_finite(block, number);
    if (block.coordinates[2].empty()) {
      flat.blocks.push_back(
          {block.size[0], block.size[1], std::move(block.coordinates[0]), std::move(block.coordinates[1])});
      flat.directions.push_back({0, 1});
      continue;
    }
    const std::optional<Extrusion> extrusion = extrusion_of(block);
    if (!extrusion || (number > 1 && extrusion->normal != normal)) {
      throw InputError(fmt::format(
          "block {}, of {} x {} x {} nodes, makes the grid 3D. Give a 2D grid, or one with all its blocks in "
          "the x-y plane or all in the x-z plane, extruded straight by at most one cell.",
          number, block.size[0], block.size[1], block.size[2]));
    }
    normal = extrusion->normal;
    const std::array<int, 2> kept = others(extrusion->thin);
    flat.blocks.push_back({block.size[kept[0]], block.size[kept[1]], plane_of(block, 0, extrusion->thin, 0),
                           plane_of(block, others(normal)[1], extrusion->thin, 0)});
    flat.directions.push_back(kept);
    block = {};
  }
  blocks::check_cells(flat.blocks);
  return flat;
}

StoredGrid read_blocks(const std::filesystem::path& file) {
  const bool is_cgns = strcasecmp(file.extension().c_str(), ".cgns") == 0;
  constexpr std::string_view remedy = "Coarsen the grid, or save it unformatted and in 2D.";
  if (std::error_code ignored; std::filesystem::is_directory(file, ignored)) {
    refuse_if_foreign(file, Wanted::grid);
  }
  const std::uint64_t size = checked_size(file, most_grid_bytes, remedy);
  const std::string bytes = is_cgns ? "" : file_bytes(file, most_grid_bytes, remedy);
  try {
    return is_cgns ? read_cgns(file, size) : StoredGrid{read_plot3d(bytes), {}, {}};
  } catch (const InputError& error) {
    refuse_if_foreign(file, Wanted::grid);
    refuse_file(file, error.what());
  }
}

}  // namespace bruit::io
