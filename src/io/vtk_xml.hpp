// The elements and arrays of VTK's XML files. VTK's own readers are not used because damaged files crash
// them. Only for source files in this folder, since it brings in VTK.
#pragma once

#include <vtkSmartPointer.h>
#include <vtkXMLDataElement.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "io/numbers.hpp"

namespace bruit::io {

class VtkXml {
 public:
  struct Array {
    std::string bytes;
    NumberType type;
    Encoding encoding = Encoding::text;
  };

  // `kind` is that of the data set, such as "PolyData". The path must outlive this object.
  VtkXml(const std::filesystem::path& file, std::string kind);

  vtkXMLDataElement& data_set() const { return *child(*root_, kind_.c_str()); }
  // Refuses the file if there is none.
  vtkXMLDataElement* child(vtkXMLDataElement& parent, const char* name) const;
  // As many as `usual`, which stands in for a missing attribute.
  std::vector<double> attribute(vtkXMLDataElement& element, const char* name,
                                std::vector<double> usual) const;

  // A DataArray, which must hold `count` numbers.
  Array unpack(vtkXMLDataElement& array, double count) const;
  std::vector<double> numbers(vtkXMLDataElement& array, double count) const;

  [[noreturn]] void refuse() const;

 private:
  class Source;

  std::string_view inline_data(vtkXMLDataElement& array) const;
  std::string decompress(Source& source, double bytes) const;

  const std::filesystem::path& file_;
  std::string kind_;
  std::string bytes_;
  vtkSmartPointer<vtkXMLDataElement> root_;
  std::string_view appended_;
  bool appended_is_raw_ = false;
};

// The children with this name. There are none without a parent.
std::vector<vtkXMLDataElement*> children(vtkXMLDataElement* parent, std::string_view name);

// An attribute, or nothing.
std::string_view text_of(vtkXMLDataElement& element, const char* name);

}  // namespace bruit::io
