// SimVascular's .mdl files.
#include <vtkSmartPointer.h>
#include <vtkXMLDataElement.h>
#include <vtkXMLUtilities.h>

#include <algorithm>

#include "io/complaints.hpp"
#include "io/polygons.hpp"
#include "io/surface_file.hpp"

namespace bruit::io {

namespace fs = std::filesystem;

fs::path model_file_beside(const fs::path& surface_file) {
  return fs::path(surface_file).replace_extension(".mdl");
}

std::map<int, std::string> model_face_names(const fs::path& surface_file) {
  const fs::path file = model_file_beside(surface_file);
  if (!fs::is_regular_file(file)) {
    return {};
  }
  // SimVascular may write <format> beside <model>, which XML forbids, so only the model is parsed.
  const std::string text = surface_bytes(file);
  const std::string model = text.substr(std::min(text.find("<model"), text.size()));
  const Complaints complaints;
  const auto root =
      vtk::TakeSmartPointer(vtkXMLUtilities::ReadElementFromString(model.c_str(), VTK_ENCODING_UTF_8));
  vtkXMLDataElement* faces = root != nullptr ? root->LookupElementWithName("faces") : nullptr;
  if (faces == nullptr) {
    refuse_file(file, "the list of faces cannot be read. Save the model again, or remove this file.");
  }
  std::map<int, std::string> names;
  for (int i = 0; i < faces->GetNumberOfNestedElements(); ++i) {
    vtkXMLDataElement* face = faces->GetNestedElement(i);
    const char* name = face->GetAttribute("name");
    int id = 0;
    if (face->GetScalarAttribute("id", id) != 0 && name != nullptr && *name != '\0') {
      names[id] = name;
    }
  }
  return names;
}

}  // namespace bruit::io
