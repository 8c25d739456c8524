// VTK's readers, kept from doing harm. Only for source files in this folder, since it brings in VTK.
#pragma once

#include <vtkDataReader.h>
#include <vtkXMLReader.h>

#include <filesystem>
#include <functional>
#include <string_view>

#include "io/child_process.hpp"
#include "io/vtk_error_observer.hpp"

namespace bruit::io {

// The readers trust their files, so that a damaged one can crash them, hang them or take all memory. They
// therefore run in a child process, with limits that follow the size of the file.
class VtkReading {
 public:
  // `kind` names the format in messages. Both must outlive this object.
  VtkReading(const std::filesystem::path& file, std::string_view kind) : file_(file), kind_(kind) {}

  // As run_in_child. The other functions are for `work` to call.
  void run(const std::function<void()>& work, const std::function<void(Pipe&)>& carry) const;

  // Returns the element of the data set.
  vtkXMLDataElement& read_header(vtkXMLReader& reader) const;
  // `items` are the points, cells or voxels that the header announces. Each needs room beside its arrays'.
  void read_data(vtkXMLReader& reader, double items, double bytes_each) const;
  void read_data(vtkDataReader& reader) const;

  // Refuses the file if VTK has reported an error.
  void check() const;
  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  const std::filesystem::path& file_;
  std::string_view kind_;
  VtkErrorObserver errors_;
};

}  // namespace bruit::io
