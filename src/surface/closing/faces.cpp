#include "surface/closing/faces.hpp"

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <sstream>

namespace bruit::surface {
namespace {

// By whole words, since "coiled_artery" and "pre_stent" are vessels. The name is in lower case.
bool names_a_device(std::string name) {
  const auto is_among = [](const std::string& word, std::initializer_list<std::string> list) {
    return std::ranges::any_of(list,
                               [&](const std::string& one) { return word == one || word == one + 's'; });
  };
  std::ranges::replace_if(
      name, [](char letter) { return letter < 'a' || letter > 'z'; }, ' ');
  std::istringstream words(name);
  for (std::string before, word; words >> word; before = word) {
    if (is_among(word, {"obstacle", "stent", "strut", "catheter", "wire", "guidewire", "coil", "device"}) &&
        !is_among(before, {"pre", "post", "before", "after", "no", "with", "without"})) {
      return true;
    }
  }
  return false;
}

}  // namespace

Faces faces_of(const geometry::Surface& surface) {
  Faces faces;
  for (std::string name : surface.face_names) {
    Face& face = faces.emplace_back(Face{name});
    std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
    const auto has = [&](std::initializer_list<const char*> words) {
      return std::ranges::any_of(words,
                                 [&](const char* word) { return name.find(word) != std::string::npos; });
    };
    // A model whose faces were never extracted has one, which is typed as a wall caps and all.
    const auto type = surface.face_types.find(face.name);
    if (type != surface.face_types.end() && surface.face_names.size() > 1) {
      face.is_typed_wall = type->second == geometry::FaceType::wall;
      face.hint = face.is_typed_wall ? Hint::wall : Hint::cap;
    } else if (has({"wall"})) {
      face.hint = Hint::wall;
    } else if (name.starts_with("cap") || has({"inlet", "outlet", "inflow", "outflow"})) {
      face.hint = Hint::cap;
    }
    face.is_device = names_a_device(name);
  }
  return faces;
}

bool is_device(const geometry::Mesh& mesh, const Faces& faces) {
  return std::ranges::all_of(mesh.labels, [&](int face) { return face < 0 || faces[face].is_device; });
}

}  // namespace bruit::surface
