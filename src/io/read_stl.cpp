// STL, binary and ASCII. VTK's reader is not used because it returns part of a truncated file without a word.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "io/scanner.hpp"
#include "io/surface_file.hpp"

namespace bruit::io {
namespace {

namespace fs = std::filesystem;
using geometry::Surface;

constexpr std::size_t header_bytes = 84;
constexpr std::size_t facet_bytes = 50;

// Of the last three points.
void add_triangle(geometry::Mesh& mesh, int label) {
  const auto end = static_cast<std::uint32_t>(mesh.points.size());
  mesh.triangles.push_back({end - 3, end - 2, end - 1});
  mesh.labels.push_back(label);
}

Surface read_binary(const fs::path& file, std::string_view header, std::uint64_t size) {
  if (header.size() < header_bytes) {
    refuse_file(file, "the file is truncated within its header, or is not STL. Export or copy it again.");
  }
  std::uint32_t count = 0;
  std::memcpy(&count, header.data() + header_bytes - sizeof count, sizeof count);
  const std::size_t room = (size - header_bytes) / facet_bytes;
  // A writer that streams its triangles may leave their count at zero.
  const bool uncounted = count == 0 && (size - header_bytes) % facet_bytes == 0;
  if (count != room && !uncounted) {
    refuse_file(file, fmt::format("the header announces {} triangles but the file has room for {}, so it is "
                                  "{}, or is neither binary nor plain ASCII STL. Export or copy it again.",
                                  count, room, count > room ? "truncated" : "damaged"));
  }
  check_triangle_count(file, room);

  const std::string bytes = surface_bytes(file);
  Surface surface{{}, {""}};
  surface.mesh.points.reserve(3 * room);
  for (std::size_t at = header_bytes; at + facet_bytes <= bytes.size(); at += facet_bytes) {
    std::array<float, 12> numbers{};
    std::memcpy(numbers.data(), bytes.data() + at, sizeof numbers);
    for (int i = 3; i < 12; i += 3) {
      surface.mesh.points.push_back({numbers[i], numbers[i + 1], numbers[i + 2]});
    }
    add_triangle(surface.mesh, 0);
  }
  return surface;
}

void read_facet(Scanner& words, geometry::Mesh& mesh) {
  // The normal is not needed, and exporters spell a degenerate triangle's in many ways.
  words.expect("normal");
  for (int axis = 0; axis < 3; ++axis) {
    words.next();
  }
  words.expect("outer");
  words.expect("loop");
  for (int corner = 0; corner < 3; ++corner) {
    words.expect("vertex");
    mesh.points.push_back({words.number(), words.number(), words.number()});
  }
  words.expect("endloop");
  words.expect("endfacet");
}

Surface read_ascii(const fs::path& file, std::string_view text) {
  Surface surface;
  Scanner words(file, text, "STL");
  int solids = 0;
  for (std::string_view word = words.next(); !word.empty(); word = words.next()) {
    // Files are often joined end to end, each with its byte-order mark.
    word = without_byte_order_mark(word);
    if (!is_keyword(word, "solid")) {
      words.refuse("'solid'", word);
    }
    ++solids;
    const std::string name(words.line());
    int label = -1;
    for (word = words.next(); is_keyword(word, "facet"); word = words.next()) {
      if (label < 0) {
        label = face_label(file, surface, name.empty() ? fmt::format("face_{}", solids) : name);
      }
      check_triangle_count(file, surface.mesh.triangles.size() + 1);
      read_facet(words, surface.mesh);
      add_triangle(surface.mesh, label);
    }
    if (!is_keyword(word, "endsolid")) {
      words.refuse("'facet' or 'endsolid'", word);
    }
    words.line();
  }
  return surface;
}

}  // namespace

Surface read_stl(const fs::path& file) {
  const std::uint64_t size = checked_surface_size(file);
  // Binary files too may start with "solid". The top byte of any count within the limit is under 3, which
  // is no character of text.
  const std::string start = file_start(file, header_bytes);
  const bool binary = std::any_of(start.begin(), start.end(), [](unsigned char byte) { return byte < '\t'; });
  return binary ? read_binary(file, start, size) : read_ascii(file, surface_bytes(file));
}

}  // namespace bruit::io
