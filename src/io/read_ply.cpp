// PLY, as text and in both byte orders. VTK's reader is not used because a truncated file crashes it.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "io/numbers.hpp"
#include "io/scanner.hpp"
#include "io/surface_file.hpp"

namespace bruit::io {
namespace {

struct Property {
  enum class Role { x, y, z, corners, strips, face, unused };

  NumberType type;
  std::optional<NumberType> length;  // of a list
  Role role = Role::unused;
};

struct Element {
  std::string_view name;
  std::uint64_t count = 0;
  std::vector<Property> properties;
};

class PlyReader {
 public:
  // Reads the header, which is all that the bytes need hold.
  PlyReader(const std::filesystem::path& file, std::string bytes)
      : file_(file), bytes_(std::move(bytes)), scanner_(file, bytes_, "PLY") {
    scanner_.expect("ply");
    for (std::string_view word = scanner_.next(); word != "end_header"; word = scanner_.next()) {
      if (word == "format") {
        const std::string_view name = scanner_.next();
        constexpr std::array<std::string_view, 3> names{"ascii", "binary_little_endian", "binary_big_endian"};
        if (std::ranges::count(names, name) == 0) {
          scanner_.refuse("'ascii', 'binary_little_endian' or 'binary_big_endian'", name);
        }
        encoding_ = static_cast<Encoding>(std::ranges::find(names, name) - names.begin());
      } else if (word == "element") {
        const Element& added = elements_.emplace_back(Element{scanner_.next(), scanner_.count(), {}});
        check_triangle_count(file_, static_cast<double>(added.count) / (added.name == "face" ? 1 : 3));
      } else if (word == "property" && !elements_.empty()) {
        add_property(elements_.back());
      } else if (word != "comment" && word != "obj_info") {
        scanner_.refuse("'element', 'property' or 'end_header'", word);
      }
      scanner_.line();
    }
    scanner_.line();
  }

  Polygons read() {
    for (const Element& element : elements_) {
      const auto lacks = [&](Role role) {
        return std::ranges::count(element.properties, role, &Property::role) == 0;
      };
      if (element.name == "vertex" && (lacks(Role::x) || lacks(Role::y) || lacks(Role::z))) {
        refuse_file(file_, "the vertices lack x, y or z. Export the surface again.");
      }
      for (std::uint64_t i = 0; i < element.count && !element.properties.empty(); ++i) {
        if (element.name == "vertex") {
          polygons_.points.emplace_back();
        }
        std::ranges::for_each(element.properties, [&](const Property& property) { read_values(property); });
      }
    }
    if (!scanner_.peek().empty()) {
      refuse_file(file_, "the file is damaged: it holds more than its header announces. Export it again.");
    }
    return std::move(polygons_);
  }

 private:
  using Role = Property::Role;

  NumberType read_type() {
    static const std::map<std::string, NumberType> types{
        {"char", stored_as<std::int8_t>},     {"int8", stored_as<std::int8_t>},
        {"uchar", stored_as<std::uint8_t>},   {"uint8", stored_as<std::uint8_t>},
        {"short", stored_as<std::int16_t>},   {"int16", stored_as<std::int16_t>},
        {"ushort", stored_as<std::uint16_t>}, {"uint16", stored_as<std::uint16_t>},
        {"int", stored_as<std::int32_t>},     {"int32", stored_as<std::int32_t>},
        {"uint", stored_as<std::uint32_t>},   {"uint32", stored_as<std::uint32_t>},
        {"int64", stored_as<std::int64_t>},   {"uint64", stored_as<std::uint64_t>},
        {"float", stored_as<float>},          {"float32", stored_as<float>},
        {"double", stored_as<double>},        {"float64", stored_as<double>}};
    const std::string_view word = scanner_.next();
    if (!types.contains(bare_name(word))) {
      scanner_.refuse("a type such as float", word);
    }
    return types.at(bare_name(word));
  }

  void add_property(Element& element) {
    Property added;
    if (scanner_.peek() == "list") {
      scanner_.next();
      added.length = read_type();
    }
    added.type = read_type();
    const std::string_view name = scanner_.next();
    const bool of_face = element.name == "face";
    if (added.length && (name == "vertex_indices" || name == "vertex_index")) {
      added.role = of_face ? Role::corners : element.name == "tristrips" ? Role::strips : Role::unused;
    } else if (!added.length && element.name == "vertex" && (name == "x" || name == "y" || name == "z")) {
      added.role = static_cast<Role>(name[0] - 'x');
    } else if (!added.length && of_face && is_better_face_array(name, polygons_.face_array)) {
      for (Property& earlier : element.properties) {
        earlier.role = earlier.role == Role::face ? Role::unused : earlier.role;
      }
      added.role = Role::face;
      polygons_.face_array = name;
    }
    element.properties.push_back(added);
  }

  // Text that is not needed may spell its numbers in any way.
  double read_value(const NumberType& type, bool needed = true) {
    if (encoding_ != Encoding::text) {
      return type.decode(scanner_.take(type.bytes).data(), encoding_);
    }
    const std::string_view word = scanner_.next();
    return needed || word.empty() ? scanner_.number(word) : 0;
  }

  std::uint32_t as_index(double value) const {
    if (!(value >= 0 && value <= UINT32_MAX && value == std::floor(value))) {
      refuse_file(file_,
                  fmt::format("the file is damaged: it has {} where PLY has a count or a point's number. "
                              "Export or copy it again.",
                              value));
    }
    return static_cast<std::uint32_t>(value);
  }

  void read_values(const Property& property) {
    const auto& [type, length, role] = property;
    for (std::uint32_t left = length ? as_index(read_value(*length)) : 1; left > 0; --left) {
      const double value = read_value(type, role != Role::unused);
      if (role <= Role::z) {
        polygons_.points.back()[static_cast<int>(role)] = value;
      } else if (role == Role::face) {
        polygons_.face_ids.push_back(value);
      } else if (role == Role::strips && value == -1) {
        polygons_.end_cell(Polygons::Kind::strip);
      } else if (role != Role::unused) {
        polygons_.corners.push_back(as_index(value));
      }
    }
    if (role == Role::corners || role == Role::strips) {
      polygons_.end_cell(role == Role::strips ? Polygons::Kind::strip : Polygons::Kind::polygon);
    }
  }

  const std::filesystem::path& file_;
  std::string bytes_;
  Scanner scanner_;
  Encoding encoding_ = Encoding::text;
  std::vector<Element> elements_;
  Polygons polygons_;
};

}  // namespace

geometry::Surface read_ply(const std::filesystem::path& file) {
  // The header alone refuses a file that is past the limit.
  const PlyReader header(file,
                         file_start(file, std::min<std::uint64_t>(checked_surface_size(file), 1 << 20)));
  return triangulate(file, PlyReader(file, surface_bytes(file)).read());
}

}  // namespace bruit::io
