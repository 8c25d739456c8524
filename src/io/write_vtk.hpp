// The one way in which VTK's XML files are written.
#pragma once

#include <fmt/format.h>
#include <vtkNew.h>

#include <filesystem>

#include "core/error.hpp"
#include "io/complaints.hpp"

namespace bruit::io {

// Throws ResourceError if the file cannot be written whole.
template <class Writer, class Data>
void write_vtk(const std::filesystem::path& file, Data* data) {
  const Complaints complaints;
  vtkNew<Writer> writer;
  writer->SetInputData(data);
  writer->SetFileName(file.c_str());
  writer->SetHeaderTypeToUInt64();
  writer->EncodeAppendedDataOff();
  writer->SetCompressorTypeToZLib();
  writer->SetCompressionLevel(1);
  if (writer->Write() == 0 || writer->GetErrorCode() != 0 || complaints.any()) {
    throw ResourceError(fmt::format("{}: cannot be written; check that the disk has room", file.string()));
  }
}

}  // namespace bruit::io
