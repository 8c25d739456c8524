#include "io/model_faces.hpp"

#include <charconv>
#include <sstream>

#include "core/error.hpp"
#include "io/input_file.hpp"
#include "io/scanner.hpp"
#include "io/xml.hpp"

namespace bruit::io {
namespace {

namespace fs = std::filesystem;

std::string model_text(const fs::path& file) {
  return file_bytes(file, 64 << 20, "Save the model again, or remove this file.");
}

[[noreturn]] void refuse_face_list(const fs::path& file) {
  refuse_file(file, "the list of faces cannot be read. Save it again in UTF-8, or remove this file.");
}

// A Tcl script, with a line such as `set gPolyDataFaceNames(2) {inflow}` for each face.
void read_face_names(const fs::path& file, std::map<int, ModelFace>& faces) {
  constexpr std::string_view variable = "gPolyDataFaceNames(";
  const std::string text = model_text(file);
  for (Scanner scanner(file, text, "a list of faces"); !scanner.rest().empty();) {
    const std::string_view line = scanner.line();
    const std::size_t start = line.find(variable);
    if (start == std::string_view::npos || line.starts_with('#')) {
      continue;
    }
    int id = 0;
    const auto [end, error] = std::from_chars(&line[start] + variable.size(), line.end(), id);
    std::string_view name(end, line.end());
    const bool has_id = error == std::errc() && name.starts_with(')');
    name = stripped(name.substr(0, name.find(';')).substr(has_id ? 1 : 0));
    if (name.starts_with('{') && name.ends_with('}')) {
      name = stripped(name.substr(1, name.size() - 2));
    }
    if (!has_id || name.find_first_of("{}") != std::string_view::npos) {
      scanner.refuse("'set gPolyDataFaceNames(2) {name}'", line);
    }
    faces[id].name = name;
  }
  if (faces.empty()) {
    refuse_face_list(file);
  }
}

void read_model(const fs::path& file, std::map<int, ModelFace>& faces) {
  const std::string text = model_text(file);
  XmlElement model;
  try {
    model = parse_xml(text, "model");
  } catch (const InputError&) {
    refuse_face_list(file);
  }
  const XmlElement* list = model.find("faces");
  if (list == nullptr) {
    refuse_face_list(file);
  }
  for (const XmlElement& face : list->children) {
    int id = 0;
    if (!(std::istringstream(face.attribute("id")) >> id)) {
      refuse_face_list(file);
    }
    if (!face.attribute("name").empty()) {
      faces[id].name = face.attribute("name");
    }
    if (const std::string type = bare_name(face.attribute("type")); type == "wall") {
      faces[id].type = geometry::FaceType::wall;
    } else if (type == "cap" || type == "inlet" || type == "outlet") {
      faces[id].type = geometry::FaceType::cap;
    }
  }
}

}  // namespace

std::array<fs::path, 2> model_files_beside(const fs::path& surface_file) {
  return {fs::path(surface_file).replace_extension(".mdl"), fs::path(surface_file).concat(".facenames")};
}

std::map<int, ModelFace> model_faces(const fs::path& surface_file) {
  const auto [model, names] = model_files_beside(surface_file);
  std::map<int, ModelFace> faces;
  if (fs::is_regular_file(names)) {
    read_face_names(names, faces);
  }
  if (fs::is_regular_file(model)) {
    read_model(model, faces);
  }
  return faces;
}

}  // namespace bruit::io
