// VTK's legacy format up to version 5.1, as text and binary: polygons, the surface cells of an unstructured
// grid, and images. VTK's reader is not used because it allocates and trusts whatever a file announces.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "io/image_file.hpp"
#include "io/scanner.hpp"
#include "io/surface_file.hpp"

namespace bruit::io {
namespace {

using Kind = Polygons::Kind;

class LegacyReader {
 public:
  explicit LegacyReader(const std::filesystem::path& file)
      : file_(file), bytes_(surface_bytes(file)), scanner_(file, bytes_, "legacy VTK") {
    read_header();
    for (std::string_view word = scanner_.next(); !word.empty(); word = scanner_.next()) {
      if (!read_structure(bare_name(word)) && !read_attribute(bare_name(word))) {
        scanner_.refuse("a keyword such as POINTS or CELL_DATA", word);
      }
    }
  }

  Polygons polygons() {
    // Cell data count the kinds in this order, whatever the file's.
    for (const auto& [keyword, kind] : {std::pair{"vertices", Kind::other},
                                        {"lines", Kind::other},
                                        {"polygons", Kind::polygon},
                                        {"trianglestrips", Kind::strip},
                                        {"cells", Kind::other}}) {
      const Polygons& list = lists_[keyword];
      for (const Polygons::Cell& cell : list.cells) {
        polygons_.cells.push_back({polygons_.corners.size() + cell.end, kind});
      }
      polygons_.corners.insert(polygons_.corners.end(), list.corners.begin(), list.corners.end());
    }
    if (!lists_["cells"].cells.empty()) {
      apply_cell_types();
    }
    if (polygons_.cells.empty()) {
      refuse_file(file_, "the file is truncated, or holds only points. Export the vessel's surface again.");
    }
    if (choice_.is_simvascular()) {
      polygons_.face_names = model_face_names(file_);
    }
    return std::move(polygons_);
  }

  ImageFile image() {
    if (arrays_ != 1) {
      refuse_arrays(file_, arrays_);
    }
    if (image_on_cells_) {
      centre_on_cells(file_, image_);
    }
    if (image_.values.size() != image_.voxel_count()) {
      refuse_file(file_, "the file is damaged: its values do not fit its DIMENSIONS. Export it again.");
    }
    return {std::move(image_)};
  }

 private:
  void read_header() {
    if (const std::string_view line = scanner_.line(); !bare_name(line).starts_with("vtkdatafile")) {
      scanner_.refuse("'# vtk DataFile Version'", line);
    }
    scanner_.line();
    if (is_keyword(scanner_.peek(), "binary")) {
      encoding_ = Encoding::big_endian;
    }
    scanner_.expect(encoding_ == Encoding::text ? "ASCII" : "BINARY");
    scanner_.expect("DATASET");
    const std::string_view kind = scanner_.next();
    is_image_ = is_keyword(kind, "structured_points");
    if (!is_image_ && !is_keyword(kind, "polydata") && !is_keyword(kind, "unstructured_grid")) {
      scanner_.refuse("POLYDATA, UNSTRUCTURED_GRID or STRUCTURED_POINTS", kind);
    }
  }

  bool read_structure(const std::string& keyword) {
    if (keyword == "points") {
      const std::uint64_t count = scanner_.count();
      const NumberType type = start_array(3.0 * count, scanner_.type(scanner_.next()));
      polygons_.points.resize(count);
      for (Vec3& point : polygons_.points) {
        point = {value(type), value(type), value(type)};
      }
      components_ = 3;
    } else if (keyword == "vertices" || keyword == "lines" || keyword == "polygons" ||
               keyword == "trianglestrips" || keyword == "cells") {
      lists_[keyword] = read_cells();
    } else if (keyword == "celltypes") {
      const std::uint64_t count = scanner_.count();
      read_values(count, start_array(count, stored_as<std::int32_t>), cell_types_);
    } else if (keyword == "dimensions") {
      image_.size = checked_size(file_, {scanner_.number(), scanner_.number(), scanner_.number()});
    } else if (keyword == "origin") {
      image_.origin = {scanner_.number(), scanner_.number(), scanner_.number()};
    } else if (keyword == "spacing" || keyword == "aspectratio") {
      for (int axis = 0; axis < 3; ++axis) {
        image_.steps[axis][axis] = scanner_.number();
      }
    } else {
      return false;
    }
    return true;
  }

  Polygons read_cells() {
    const std::uint64_t count = scanner_.count();
    const std::uint64_t size = scanner_.count();
    check_triangle_count(file_, count);
    start_array(size, stored_as<char>);
    Polygons list;
    bool fits = true;
    if (is_keyword(scanner_.peek(), "offsets")) {
      scanner_.next();
      NumberType type = start_array(count, scanner_.type(scanner_.next()));
      std::size_t previous = 0;
      for (std::uint64_t i = 0; i < count; ++i) {
        const std::size_t offset = scanner_.index(type, encoding_);
        fits = fits && offset >= std::exchange(previous, offset);
        list.cells.resize(i, {offset});
      }
      skip_metadata();
      scanner_.expect("CONNECTIVITY");
      type = start_array(size, scanner_.type(scanner_.next()));
      read_corners(size, type, list);
      fits = fits && previous == size;
    } else {
      for (std::uint64_t i = 0; i < count; ++i) {
        read_corners(scanner_.index(stored_as<std::int32_t>, encoding_), stored_as<std::int32_t>, list);
        list.end_cell();
      }
      fits = list.corners.size() + count == size;
    }
    if (!fits) {
      refuse_file(file_, "the file is damaged: its cells do not add up to their size. Export it again.");
    }
    return list;
  }

  void read_corners(std::uint64_t count, const NumberType& type, Polygons& list) {
    for (std::uint64_t i = 0; i < count; ++i) {
      list.corners.push_back(scanner_.index(type, encoding_));
    }
  }

  void apply_cell_types() {
    if (cell_types_.size() != polygons_.cells.size()) {
      refuse_file(file_, "the file is truncated or damaged: CELL_TYPES does not fit CELLS. Export it again.");
    }
    for (std::size_t c = 0; c < cell_types_.size(); ++c) {
      const double type = cell_types_[c];
      const bool polygon = type == 5 || type == 7 || type == 9;  // a triangle, any polygon, a quadrilateral
      polygons_.cells[c].kind = polygon ? Kind::polygon : type == 6 ? Kind::strip : Kind::other;
      // To leave these out would leave holes.
      if (type == 8 || type == 22 || type == 23 || type == 28) {
        refuse_file(file_, "the surface has pixels or curved cells. Triangulate it and export it again.");
      }
    }
    if (std::ranges::all_of(polygons_.cells, [](const auto& cell) { return cell.kind == Kind::other; })) {
      refuse_file(file_, "the grid has no surface cells. Extract its surface, and export that.");
    }
  }

  bool read_attribute(const std::string& keyword) {
    static const std::map<std::string, int> widths{{"vectors", 3},  {"normals", 3},   {"tensors", 9},
                                                   {"tensors6", 6}, {"globalids", 1}, {"pedigreeids", 1},
                                                   {"edgeflags", 1}};
    if (keyword == "pointdata" || keyword == "celldata") {
      on_cells_ = keyword == "celldata";
      tuples_ = scanner_.count();
    } else if (keyword == "metadata") {
      skip_metadata_lines();
    } else if (keyword == "field") {
      read_field();
    } else if (keyword == "scalars") {
      const std::string_view name = scanner_.next();
      const std::string_view type = scanner_.next();
      const std::uint64_t components = is_keyword(scanner_.peek(), "lookup_table") ? 1 : scanner_.count();
      scanner_.expect("LOOKUP_TABLE");
      read_array(name, components, tuples_, type);
    } else if (keyword == "colorscalars") {
      const std::string_view name = scanner_.next();
      read_array(name, scanner_.count(), tuples_, "unsigned_char", encoding_ == Encoding::text);
    } else if (keyword == "lookuptable") {
      scanner_.next();
      read_array("", 4, scanner_.count(), "unsigned_char");
    } else if (keyword == "texturecoordinates" || widths.contains(keyword)) {
      scanner_.next();
      const std::uint64_t components = widths.contains(keyword) ? widths.at(keyword) : scanner_.count();
      read_array("", components, tuples_, scanner_.next());
    } else {
      return false;
    }
    return true;
  }

  void read_field() {
    scanner_.next();
    for (std::uint64_t left = scanner_.count(); left > 0; --left) {
      if (const std::string_view name = scanner_.next(); name != "NULL_ARRAY") {
        const std::uint64_t components = scanner_.count();
        const std::uint64_t tuples = scanner_.count();
        read_array(name, components, tuples, scanner_.next());
        skip_metadata();
      }
    }
  }

  // VTK takes any scalars of one byte for colours, labels too, and in text writes them as fractions of 255.
  void read_array(std::string_view name, std::uint64_t components, std::uint64_t tuples,
                  std::string_view type_name, bool as_fractions = false) {
    components_ = components;
    const double count = static_cast<double>(components) * static_cast<double>(tuples);
    if (type_name == "string" || type_name == "utf8_string") {
      return skip_strings(count);
    }
    if (type_name == "bit") {
      const double stored = encoding_ == Encoding::text ? count : std::ceil(count / 8);
      return scanner_.skip(stored, start_array(stored, stored_as<char>), encoding_);
    }
    const NumberType type = start_array(count, scanner_.type(type_name));
    const bool scalar = components == 1 && tuples == tuples_ && tuples > 0 && !name.empty();
    if (scalar && is_image_ && ++arrays_ == 1) {
      image_on_cells_ = on_cells_;
      read_values(tuples, type, image_.values, as_fractions);
    } else if (scalar && on_cells_ && choice_.prefers(name)) {
      read_values(tuples, type, polygons_.face_ids, as_fractions);
    } else {
      scanner_.skip(count, type, encoding_);
    }
  }

  // Text has a line for each. In binary, the top two bits say how many bytes hold the length.
  void skip_strings(double count) {
    scanner_.line();
    scanner_.require(count, stored_as<char>, Encoding::big_endian);
    for (auto left = static_cast<std::uint64_t>(count); left > 0; --left) {
      if (encoding_ == Encoding::text) {
        scanner_.line();
        continue;
      }
      const std::uint32_t first = scanner_.index(stored_as<std::uint8_t>, encoding_);
      double length = first & 63U;
      for (unsigned byte = 1; byte < 8U >> (first >> 6); ++byte) {
        length = 256 * length + value(stored_as<std::uint8_t>);
      }
      scanner_.skip(length, stored_as<char>, encoding_);
    }
  }

  void skip_metadata() {
    if (scanner_.peek() == "METADATA") {
      scanner_.next();
      skip_metadata_lines();
    }
  }

  // Up to an empty line, though a component without a name has one too.
  void skip_metadata_lines() {
    scanner_.line();
    for (std::string_view line = scanner_.line(); !line.empty(); line = scanner_.line()) {
      for (std::uint64_t i = 0; line == "COMPONENT_NAMES" && i < components_ && !scanner_.rest().empty();
           ++i) {
        scanner_.line();
      }
    }
  }

  // Binary values start on the next line.
  NumberType start_array(double count, const NumberType& type) {
    scanner_.line();
    scanner_.require(count, type, encoding_);
    return type;
  }

  double value(const NumberType& type) { return scanner_.value(type, encoding_); }

  template <class Number>
  void read_values(std::uint64_t count, const NumberType& type, std::vector<Number>& values,
                   bool as_fractions = false) {
    values.resize(count);
    std::ranges::generate(values, [&] {
      return static_cast<Number>(as_fractions ? std::round(255 * value(type)) : value(type));
    });
  }

  const std::filesystem::path& file_;
  std::string bytes_;
  Scanner scanner_;
  Encoding encoding_ = Encoding::text;
  bool is_image_ = false;
  bool on_cells_ = false;
  std::uint64_t tuples_ = 0;      // of the attributes in hand
  std::uint64_t components_ = 0;  // of the latest array

  Polygons polygons_;
  std::map<std::string, Polygons> lists_;
  std::vector<double> cell_types_;
  FaceArrayChoice choice_;

  geometry::Image image_;
  bool image_on_cells_ = false;
  int arrays_ = 0;
};

}  // namespace

geometry::Surface read_vtk_surface(const std::filesystem::path& file) {
  return triangulate(file, LegacyReader(file).polygons());
}

ImageFile read_vtk_image(const std::filesystem::path& file) {
  return LegacyReader(file).image();
}

}  // namespace bruit::io
