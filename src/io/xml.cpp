#include "io/xml.hpp"

#include <vtkSmartPointer.h>
#include <vtkXMLDataElement.h>
#include <vtkXMLUtilities.h>

#include <algorithm>

#include "core/error.hpp"
#include "io/vtk_error_observer.hpp"

namespace bruit::io {
namespace {

XmlElement xml_tree(vtkXMLDataElement& source) {
  XmlElement element = {
      source.GetName(), source.GetCharacterData() != nullptr ? source.GetCharacterData() : "", {}, {}};
  for (int k = 0; k < source.GetNumberOfAttributes(); ++k) {
    element.attributes[source.GetAttributeName(k)] = source.GetAttributeValue(k);
  }
  for (int k = 0; k < source.GetNumberOfNestedElements(); ++k) {
    element.children.push_back(xml_tree(*source.GetNestedElement(k)));
  }
  return element;
}

}  // namespace

std::string XmlElement::attribute(const std::string& key) const {
  return attributes.contains(key) ? attributes.at(key) : "";
}

const XmlElement* XmlElement::find(std::string_view wanted) const {
  for (const XmlElement& child : children) {
    if (const XmlElement* found = child.name == wanted ? &child : child.find(wanted)) {
      return found;
    }
  }
  return nullptr;
}

XmlElement parse_xml(const std::string& text, const std::string& start) {
  const std::size_t first = text.find('<' + start);
  if (first == std::string::npos) {
    throw InputError("there is no element <" + start + "...>");
  }
  // So that a message gives the file's own line.
  const std::string rest =
      std::string(std::count(text.begin(), text.begin() + first, '\n'), '\n') + text.substr(first);
  const VtkErrorObserver errors;
  const auto root =
      vtk::TakeSmartPointer(vtkXMLUtilities::ReadElementFromString(rest.c_str(), VTK_ENCODING_UTF_8));
  if (root == nullptr) {
    throw InputError(errors.first().value_or("the XML is not well formed"));
  }
  return xml_tree(*root);
}

}  // namespace bruit::io
