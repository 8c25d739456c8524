// The one way in which VTK's XML files are written.
#pragma once

#include <fmt/format.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>
#include <vtkSmartPointer.h>

#include <filesystem>

#include "core/error.hpp"
#include "io/voxel_file.hpp"
#include "io/vtk_error_observer.hpp"

namespace bruit::io {

// VTK makes this list for its first object, without a lock, and parts write their files at the same moment.
// So it is made when the program loads.
inline const vtkObjectFactoryCollection* const vtk_factories = vtkObjectFactory::GetRegisteredFactories();

// A field's values at `count` points.
template <class Array>
vtkSmartPointer<Array> vtk_array(const Field& field, std::size_t first, std::size_t count) {
  vtkNew<Array> array;
  array->SetName(field.name.c_str());
  array->SetNumberOfComponents(field.components);
  array->SetNumberOfTuples(count);
  std::copy_n(field.values.begin() + first * field.components, array->GetNumberOfValues(),
              array->GetPointer(0));
  return array;
}

// Throws ResourceError if the file cannot be written whole.
template <class Writer, class Data>
void write_vtk(const std::filesystem::path& file, Data* data) {
  const VtkErrorObserver errors;
  vtkNew<Writer> writer;
  writer->SetInputData(data);
  writer->SetFileName(file.c_str());
  writer->SetHeaderTypeToUInt64();
  writer->EncodeAppendedDataOff();
  writer->SetCompressorTypeToZLib();
  writer->SetCompressionLevel(1);
  if (writer->Write() == 0 || writer->GetErrorCode() != 0 || errors.any()) {
    throw ResourceError(fmt::format("{}: cannot be written; check that the disk has room", file.string()));
  }
}

}  // namespace bruit::io
