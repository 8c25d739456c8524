#include "surface/closing/faces.hpp"

#include <algorithm>
#include <cctype>
#include <initializer_list>

namespace bruit::surface {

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
    face.is_device = has({"obstacle", "stent", "strut", "catheter", "wire", "coil", "device"});
  }
  return faces;
}

bool is_device(const geometry::Mesh& mesh, const Faces& faces) {
  return std::ranges::all_of(mesh.labels, [&](int face) { return face < 0 || faces[face].is_device; });
}

}  // namespace bruit::surface
