// Wavefront OBJ, with its groups, objects or materials as faces.
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "io/scanner.hpp"
#include "io/surface_file.hpp"

namespace bruit::io {
namespace {

// One of the ways in which a file sorts its polygons.
struct Grouping {
  std::string_view keyword;
  std::string_view current = {};
  std::map<std::string_view, int> ids = {};
  std::vector<double> id_of_cell = {};

  void add_cell() { id_of_cell.push_back(ids.try_emplace(current, ids.size()).first->second); }
};

// Statements that say nothing of the polygons.
bool is_harmless(std::string_view keyword) {
  constexpr std::array<std::string_view, 17> known{
      "vt",  "vn",    "vp",     "vc",     "s",        "l",        "p",          "mg",       "mtllib",
      "lod", "bevel", "maplib", "usemap", "c_interp", "d_interp", "shadow_obj", "trace_obj"};
  return std::find(known.begin(), known.end(), keyword) != known.end();
}

// A backslash at the end of a line joins the next one to it.
void join_continued_lines(std::string& text) {
  for (std::size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 1)) {
    for (const std::string_view ending : {"\\\n", "\\\r\n"}) {
      if (text.compare(at, ending.size(), ending) == 0) {
        text.replace(at, ending.size(), ending.size(), ' ');
      }
    }
  }
}

void read_polygon(const Scanner& scanner, std::string_view line, Polygons& polygons) {
  const std::size_t first = polygons.corners.size();
  for (std::string_view word = take_word(line); !word.empty() && word[0] != '#'; word = take_word(line)) {
    // From 1, or backwards from the latest point.
    const double number = parse_number(word.substr(0, word.find('/'))).value_or(0);
    const double index = number < 0 ? static_cast<double>(polygons.points.size()) + number : number - 1;
    if (!(index >= 0 && index < UINT32_MAX) || index != std::floor(index)) {
      scanner.refuse("the number of a point", word);
    }
    polygons.corners.push_back(static_cast<std::uint32_t>(index));
  }
  if (polygons.corners.size() < first + 3) {
    scanner.refuse("three corners or more", line);
  }
  polygons.end_cell();
}

}  // namespace

geometry::Surface read_obj(const std::filesystem::path& file) {
  std::string text = surface_bytes(file);
  join_continued_lines(text);
  Scanner scanner(file, text, "OBJ");
  Polygons polygons;
  std::array groupings{Grouping{"g"}, Grouping{"o"}, Grouping{"usemtl"}};
  for (std::string_view keyword = scanner.next(); !keyword.empty(); keyword = scanner.next()) {
    std::string_view line = scanner.line();
    auto* const grouping = std::ranges::find(groupings, keyword, &Grouping::keyword);
    if (keyword == "v") {
      polygons.points.push_back({scanner.number(take_word(line)), scanner.number(take_word(line)),
                                 scanner.number(take_word(line))});
    } else if (keyword == "f") {
      read_polygon(scanner, line, polygons);
      std::ranges::for_each(groupings, &Grouping::add_cell);
    } else if (grouping != groupings.end()) {
      grouping->current = line;
    } else if (keyword[0] != '#' && !is_harmless(keyword)) {
      scanner.refuse("a statement of a polygon mesh, such as 'v' or 'f'", keyword);
    }
  }

  Grouping& finest = *std::ranges::max_element(groupings, {}, [](const Grouping& g) { return g.ids.size(); });
  polygons.face_ids = std::move(finest.id_of_cell);
  for (const auto& [name, id] : finest.ids) {
    if (!name.empty()) {
      polygons.face_names[id] = name;
    }
  }
  geometry::Surface surface = triangulate(file, std::move(polygons));
  if (text.back() != '\n' && text.back() != '\r' && unused_points(surface.mesh) > 0) {
    refuse_file(file,
                "the file is truncated: it ends within a line, and has points that no face uses. Export or "
                "copy it again.");
  }
  return surface;
}

}  // namespace bruit::io
