// PLY, as text and in both byte orders. VTK's reader is not used because a truncated file crashes it.
#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "io/scanner.hpp"
#include "io/surface_file.hpp"

namespace bruit::io {
namespace {

struct Property {
  std::string_view name;
  NumberType type;
  std::optional<NumberType> length;  // of a list
};

struct Element {
  std::string_view name;
  std::uint64_t count = 0;
  std::vector<Property> properties;

  // The first with one of these names, or none.
  const Property* find(std::initializer_list<std::string_view> names, bool list) const {
    const auto found = std::ranges::find_if(properties, [&](const Property& property) {
      return property.length.has_value() == list && std::ranges::count(names, property.name) > 0;
    });
    return found == properties.end() ? nullptr : &*found;
  }
};

class PlyReader {
 public:
  PlyReader(const std::filesystem::path& file, std::string bytes)
      : file_(file), bytes_(std::move(bytes)), scanner_(file, bytes_, "PLY") {}

  void check_header() {
    for (const Element& element : read_header()) {
      check_triangle_count(file_, static_cast<double>(element.count) / (element.name == "face" ? 1 : 3));
    }
  }

  Polygons read() {
    for (const Element& element : read_header()) {
      scanner_.require(static_cast<double>(element.count) * std::max<double>(element.properties.size(), 1),
                       stored_as<char>, encoding_);
      if (element.name == "vertex") {
        read_points(element);
      } else if (element.name == "face" || element.name == "tristrips") {
        read_cells(element);
      } else {
        for (std::uint64_t i = 0; i < element.count; ++i) {
          std::ranges::for_each(element.properties, [&](const Property& property) { skip(property); });
        }
      }
    }
    if (!scanner_.peek().empty()) {
      refuse_file(file_, "the file is damaged: it holds more than its header announces. Export it again.");
    }
    return std::move(polygons_);
  }

 private:
  std::vector<Element> read_header() {
    scanner_.expect("ply");
    std::vector<Element> elements;
    for (std::string_view word = scanner_.next(); word != "end_header"; word = scanner_.next()) {
      if (word == "format") {
        read_format();
      } else if (word == "element") {
        elements.push_back({scanner_.next(), scanner_.count(), {}});
      } else if (word == "property" && !elements.empty()) {
        Property& property = elements.back().properties.emplace_back();
        if (scanner_.peek() == "list") {
          scanner_.next();
          property.length = scanner_.type(scanner_.next());
        }
        property.type = scanner_.type(scanner_.next());
        property.name = scanner_.next();
      } else if (word != "comment" && word != "obj_info") {
        scanner_.refuse("'element', 'property' or 'end_header'", word);
      }
      scanner_.line();
    }
    scanner_.line();
    return elements;
  }

  void read_format() {
    constexpr std::array<std::string_view, 3> names{"ascii", "binary_little_endian", "binary_big_endian"};
    const std::string_view word = scanner_.next();
    const auto* found = std::ranges::find(names, word);
    if (found == names.end()) {
      scanner_.refuse("'ascii', 'binary_little_endian' or 'binary_big_endian'", word);
    }
    encoding_ = static_cast<Encoding>(found - names.begin());
  }

  void skip(const Property& property) {
    scanner_.skip(property.length ? scanner_.index(*property.length, encoding_) : 1, property.type,
                  encoding_);
  }

  void read_points(const Element& element) {
    const std::array axes{element.find({"x"}, false), element.find({"y"}, false), element.find({"z"}, false)};
    if (std::ranges::count(axes, nullptr) > 0) {
      refuse_file(file_, "the vertices lack x, y or z. Export the surface again.");
    }
    for (std::uint64_t i = 0; i < element.count; ++i) {
      Vec3& point = polygons_.points.emplace_back();
      for (const Property& property : element.properties) {
        if (const auto* axis = std::ranges::find(axes, &property); axis != axes.end()) {
          point[static_cast<int>(axis - axes.begin())] = scanner_.value(property.type, encoding_);
        } else {
          skip(property);
        }
      }
    }
  }

  void read_cells(const Element& element) {
    const Property* corners = element.find({"vertex_indices", "vertex_index"}, true);
    const Property* face = nullptr;
    for (const Property& property : element.properties) {
      if (element.name == "face" && !property.length &&
          is_better_face_array(property.name, polygons_.face_array)) {
        face = &property;
        polygons_.face_array = property.name;
      }
    }
    for (std::uint64_t i = 0; i < element.count; ++i) {
      for (const Property& property : element.properties) {
        if (&property == corners) {
          read_corners(property, element.name == "face" ? Polygons::Kind::polygon : Polygons::Kind::strip);
        } else if (&property == face) {
          polygons_.face_ids.push_back(scanner_.value(property.type, encoding_));
        } else {
          skip(property);
        }
      }
    }
  }

  void read_corners(const Property& list, Polygons::Kind kind) {
    for (std::uint32_t left = scanner_.index(*list.length, encoding_); left > 0; --left) {
      Scanner ahead = scanner_;
      if (kind == Polygons::Kind::strip && ahead.value(list.type, encoding_) == -1) {
        scanner_.skip(1, list.type, encoding_);
        polygons_.end_cell(kind);
      } else {
        polygons_.corners.push_back(scanner_.index(list.type, encoding_));
      }
    }
    polygons_.end_cell(kind);
  }

  const std::filesystem::path& file_;
  std::string bytes_;
  Scanner scanner_;
  Encoding encoding_ = Encoding::text;
  Polygons polygons_;
};

}  // namespace

geometry::Surface read_ply(const std::filesystem::path& file) {
  const std::uint64_t size = checked_surface_size(file);
  PlyReader(file, file_start(file, std::min<std::uint64_t>(size, 1 << 20))).check_header();
  return triangulate(file, PlyReader(file, surface_bytes(file)).read());
}

}  // namespace bruit::io
