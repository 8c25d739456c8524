#include "io/read_fields.hpp"

#include <vtkCellArray.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkStructuredGrid.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLDataElement.h>
#include <vtkXMLDataParser.h>
#include <vtkXMLPolyDataReader.h>
#include <vtkXMLStructuredGridReader.h>
#include <vtkXMLUnstructuredGridReader.h>

#include <algorithm>
#include <fstream>

#include "io/complaints.hpp"
#include "io/input_file.hpp"

namespace bruit::io {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_damaged(const fs::path& file) {
  refuse_file(
      file, "the file is missing, cut short or damaged; copy the whole output folder, or run the case again");
}

// VTK stops parsing where the appended data start, and so never misses the end.
void check_ending(const fs::path& file) {
  std::string tail(32, '\0');
  std::ifstream(file, std::ios::binary)
      .seekg(-std::ssize(tail), std::ios::end)
      .read(tail.data(), std::ssize(tail));
  if (tail.find("</VTKFile>") == std::string::npos) {
    refuse_damaged(file);
  }
}

// The files that an index names by `attribute`. VTK's own readers of indices pass over any that are missing.
std::vector<Frame> listed_files(const fs::path& index, const char* attribute) {
  const Complaints complaints;
  vtkNew<vtkXMLDataParser> parser;
  parser->SetFileName(index.c_str());
  if (parser->Parse() == 0 || parser->GetRootElement()->GetNumberOfNestedElements() == 0) {
    refuse_damaged(index);
  }
  vtkXMLDataElement& list = *parser->GetRootElement()->GetNestedElement(0);
  std::vector<Frame> files;
  for (int k = 0; k < list.GetNumberOfNestedElements(); ++k) {
    if (const char* name = list.GetNestedElement(k)->GetAttribute(attribute)) {
      files.push_back({0, index.parent_path() / name});
      list.GetNestedElement(k)->GetScalarAttribute("timestep", files.back().time);
    }
  }
  return files;
}

void append_values(vtkDataArray& array, vtkUnsignedCharArray* ghosts, std::vector<double>& values) {
  std::size_t end = values.size();
  values.resize(end + array.GetNumberOfValues());
  for (vtkIdType point = 0; point < array.GetNumberOfTuples(); ++point) {
    if (ghosts == nullptr || ghosts->GetValue(point) == 0) {
      array.GetTuple(point, &values[end]);
      end += array.GetNumberOfComponents();
    }
  }
  values.resize(end);
}

// Adds a file's points and their values, and returns its mesh.
template <class Reader>
auto append_piece(const fs::path& file, PointFields& whole) {
  check_ending(file);
  const Complaints complaints;
  vtkNew<Reader> reader;
  reader->SetFileName(file.c_str());
  reader->Update();
  vtkSmartPointer mesh = reader->GetOutput();
  if (complaints.any()) {
    refuse_damaged(file);
  }
  if (mesh->GetNumberOfPoints() == 0) {
    return mesh;
  }
  vtkUnsignedCharArray* ghosts = mesh->GetPointGhostArray();
  append_values(*mesh->GetPoints()->GetData(), ghosts, whole.points);
  for (int k = 0; k < mesh->GetPointData()->GetNumberOfArrays(); ++k) {
    vtkDataArray* array = mesh->GetPointData()->GetArray(k);
    if (array == nullptr || array == ghosts || array->GetName() == nullptr) {
      continue;
    }
    auto field = std::ranges::find(whole.fields, array->GetName(), &Field::name);
    if (field == whole.fields.end()) {
      field = whole.fields.insert(field, {array->GetName(), array->GetNumberOfComponents(), {}});
    }
    append_values(*array, ghosts, field->values);
  }
  return mesh;
}

}  // namespace

std::vector<Frame> read_frames(const fs::path& listing) {
  return listed_files(listing, "file");
}

PointFields read_fields(const fs::path& file) {
  PointFields whole;
  if (file.extension() == ".vtp") {
    const auto surface = append_piece<vtkXMLPolyDataReader>(file, whole);
    vtkDataArray& corners = *surface->GetPolys()->GetConnectivityArray();
    if (corners.GetNumberOfValues() != 3 * surface->GetNumberOfPolys()) {
      refuse_damaged(file);
    }
    for (vtkIdType k = 0; k < corners.GetNumberOfValues(); ++k) {
      whole.triangles.push_back(static_cast<std::int64_t>(corners.GetComponent(k, 0)));
    }
  } else if (file.extension() == ".vtm") {
    for (const Frame& block : listed_files(file, "file")) {
      std::array<int, 3> size{};
      append_piece<vtkXMLStructuredGridReader>(block.file, whole)->GetDimensions(size.data());
      whole.blocks.push_back({size[0], size[1]});
    }
  } else if (file.extension() == ".pvtu") {
    for (const Frame& part : listed_files(file, "Source")) {
      append_piece<vtkXMLUnstructuredGridReader>(part.file, whole);
    }
  } else {
    append_piece<vtkXMLUnstructuredGridReader>(file, whole);
  }
  for (const Field& field : whole.fields) {
    if (3 * field.values.size() != field.components * whole.points.size()) {
      refuse_damaged(file);
    }
  }
  return whole;
}

}  // namespace bruit::io
