// What the readers of surface formats share.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "geometry/surface.hpp"
#include "io/input_file.hpp"

namespace bruit::io {

inline constexpr std::uint64_t most_triangles = 50'000'000;
inline constexpr std::size_t most_faces = 10'000;
inline constexpr std::uint64_t most_surface_bytes = std::uint64_t{4} << 30;

// One for each format. read_surface checks the coordinates and names a lone face.
geometry::Surface read_stl(const std::filesystem::path& file);
geometry::Surface read_vtp(const std::filesystem::path& file);
geometry::Surface read_vtu(const std::filesystem::path& file);
geometry::Surface read_obj(const std::filesystem::path& file);
geometry::Surface read_ply(const std::filesystem::path& file);
geometry::Surface read_vtk_surface(const std::filesystem::path& file);

void check_triangle_count(const std::filesystem::path& file, double count);

std::size_t unused_points(const geometry::Mesh& mesh);

// Of a file that must be neither empty nor over the limit.
std::uint64_t checked_surface_size(const std::filesystem::path& file);
std::string surface_bytes(const std::filesystem::path& file);

// The label of the face with this name, which is added if it is new.
int face_label(const std::filesystem::path& file, geometry::Surface& surface, const std::string& name,
               std::optional<geometry::FaceType> type = {});

// A surface as formats with shared points hold it.
struct Polygons {
  enum class Kind : std::uint8_t { polygon, strip, hidden };
  struct Cell {
    std::size_t end = 0;  // in `corners`, where the next cell starts
    Kind kind = Kind::polygon;
  };

  std::vector<Vec3> points;
  std::vector<std::uint32_t> corners;
  std::vector<Cell> cells;
  std::vector<double> face_ids;  // for each cell, or none
  std::string face_array;        // the name of the array that gave them
  std::map<int, std::string> face_names;

  void end_cell(Kind kind = Kind::polygon) { cells.push_back({corners.size(), kind}); }
  std::span<const std::uint32_t> corners_of(std::size_t cell) const {
    return std::span(corners).first(cells[cell].end).subspan(cell == 0 ? 0 : cells[cell - 1].end);
  }
};

// Whether an array with a value for each cell holds faces, and more surely than the best so far.
bool is_better_face_array(std::string_view name, std::string_view best);

// A SimVascular model beside the file names its faces, and those without a name are called face_ID.
// Refuses cells that name points which are not there.
geometry::Surface triangulate(const std::filesystem::path& file, Polygons polygons);

}  // namespace bruit::io
