#include "io/vtk_reading.hpp"

#include <SMP/Common/vtkSMPToolsAPI.h>
#include <fmt/core.h>
#include <vtkDataArraySelection.h>
#include <vtkXMLDataElement.h>
#include <vtkXMLDataParser.h>

#include "io/input_file.hpp"
#include "io/words.hpp"

namespace bruit::io {
namespace {

// Copies of the file, its numbers as doubles, and the faces of its volume cells all fit in this.
double room_for(const std::filesystem::path& file) {
  return 64.0 * static_cast<double>(std::filesystem::file_size(file));
}

}  // namespace

void VtkReading::run(const std::function<void()>& work, const std::function<void(Pipe&)>& carry) const {
  const auto limited_work = [&] {
    // A child has none of its parent's threads. vtkSMPTools.h, which wraps this call, is not valid C++20.
    vtk::detail::smp::vtkSMPToolsAPI::GetInstance().SetBackend("Sequential");
    limit_child(room_for(file_));
    work();
    check();
  };
  if (!run_in_child(limited_work, carry)) {
    refuse("VTK's reader crashed on it, or ran out of memory or time");
  }
}

vtkXMLDataElement& VtkReading::read_header(vtkXMLReader& reader) const {
  if (!is_whole_vtk_xml(file_)) {
    refuse("it does not end with </VTKFile>");
  }
  reader.SetFileName(file_.c_str());
  reader.UpdateInformation();
  check();
  return *reader.GetXMLParser()->GetRootElement()->GetNestedElement(0);
}

void VtkReading::read_data(vtkXMLReader& reader, double items, double bytes_each) const {
  constexpr double best_compression = 1e4;  // LZMA's, on zeros, is about 7,000
  constexpr double widest_value = 9 * sizeof(double);
  if (items > best_compression * static_cast<double>(std::filesystem::file_size(file_))) {
    refuse("it holds less than it announces");
  }
  const int arrays = reader.GetPointDataArraySelection()->GetNumberOfArraysEnabled() +
                     reader.GetCellDataArraySelection()->GetNumberOfArraysEnabled();
  limit_child(room_for(file_) + items * (bytes_each + widest_value * arrays));
  reader.Update();
  check();
}

void VtkReading::read_data(vtkDataReader& reader) const {
  reader.ReadAllScalarsOn();
  reader.ReadAllColorScalarsOn();
  reader.Update();
  check();
}

void VtkReading::check() const {
  if (const std::optional<std::string> error = errors_.first()) {
    refuse("VTK says: " + printable(*error, 160));
  }
}

void VtkReading::refuse(std::string_view cause) const {
  refuse_file(file_, fmt::format("the file is truncated, damaged or not {} ({}). Export or copy it again.",
                                 kind_, cause));
}

}  // namespace bruit::io
