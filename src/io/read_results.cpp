#include "io/read_results.hpp"

#include <fmt/core.h>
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
#include <charconv>

#include "io/input_file.hpp"
#include "io/vtk_error_observer.hpp"
#include "io/words.hpp"
#include "io/xml_reader.hpp"

namespace bruit::io {
namespace {

namespace fs = std::filesystem;

// Removes the header from `rest`.
std::vector<Column> take_header(std::string_view& rest) {
  std::vector<Column> columns(1);
  bool quoted = false;
  for (char before = 0; !rest.empty();) {
    const char letter = rest[0];
    rest.remove_prefix(1);
    if (letter == '\n' && !quoted) {
      break;
    }
    if (letter == ',' && !quoted) {
      columns.emplace_back();
    } else if (letter != '"' || (!quoted && before == '"')) {
      columns.back().name += letter;
    }
    quoted = quoted != (letter == '"');
    before = letter;
  }
  for (Column& column : columns) {
    if (column.name.starts_with('\'') && column.name.find_first_of(formula_marks) == 1) {
      column.name.erase(0, 1);
    }
  }
  return columns;
}

[[noreturn]] void refuse_damaged(const fs::path& file) {
  refuse_file(
      file, "the file is missing, cut short or damaged; copy the whole output folder, or run the case again");
}

// The files that an index names by `attribute`. VTK's own readers of indices pass over any that are missing.
std::vector<Frame> listed_files(const fs::path& index, const char* attribute) {
  const VtkErrorObserver errors;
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

void append_values(vtkDataArray& array, const std::vector<bool>& is_left_out, std::vector<double>& values) {
  std::size_t end = values.size();
  values.resize(end + array.GetNumberOfValues());
  for (vtkIdType point = 0; point < array.GetNumberOfTuples(); ++point) {
    if (!is_left_out[point]) {
      array.GetTuple(point, &values[end]);
      end += array.GetNumberOfComponents();
    }
  }
  values.resize(end);
}

// Adds a file's points and their values, and returns its mesh.
template <class Reader>
auto append_piece(const fs::path& file, PointFields& whole) {
  if (!is_whole_vtk_xml(file)) {
    refuse_damaged(file);
  }
  const VtkErrorObserver errors;
  vtkNew<XmlReader<Reader>> reader;
  reader->SetFileName(file.c_str());
  reader->Update();
  vtkSmartPointer mesh = reader->GetOutput();
  if (errors.any()) {
    refuse_damaged(file);
  }
  if (mesh->GetNumberOfPoints() == 0) {
    return mesh;
  }
  vtkUnsignedCharArray* ghosts = mesh->GetPointGhostArray();
  vtkDataArray* on_boundary = mesh->GetPointData()->GetArray(boundary_array);
  std::vector<bool> is_left_out(mesh->GetNumberOfPoints());
  for (vtkDataArray* marks : {static_cast<vtkDataArray*>(ghosts), on_boundary}) {
    for (vtkIdType point = 0; marks != nullptr && point < mesh->GetNumberOfPoints(); ++point) {
      is_left_out[point] = is_left_out[point] || marks->GetComponent(point, 0) != 0;
    }
  }
  append_values(*mesh->GetPoints()->GetData(), is_left_out, whole.points);
  for (int k = 0; k < mesh->GetPointData()->GetNumberOfArrays(); ++k) {
    vtkDataArray* array = mesh->GetPointData()->GetArray(k);
    if (array == nullptr || array == ghosts || array == on_boundary || array->GetName() == nullptr) {
      continue;
    }
    auto field = std::ranges::find(whole.fields, array->GetName(), &Field::name);
    if (field == whole.fields.end()) {
      field = whole.fields.insert(field, {array->GetName(), array->GetNumberOfComponents(), {}});
    }
    append_values(*array, is_left_out, field->values);
  }
  return mesh;
}

}  // namespace

std::vector<Column> read_csv(const fs::path& file) {
  const std::string text = file_bytes(file, std::uint64_t{16} << 30, "Read it in pieces.");
  const auto refuse = [&](std::size_t row) {
    refuse_file(file,
                fmt::format("row {} is cut short, or not as a run writes it; run the case again", row + 1));
  };
  std::string_view rest = text;
  std::vector<Column> columns = take_header(rest);
  if (!text.ends_with('\n') && rest.empty()) {
    refuse(0);
  }
  while (!rest.empty()) {
    for (Column& column : columns) {
      double value = 0;
      const auto [end, error] = std::from_chars(rest.begin(), rest.end(), value);
      if (error != std::errc() || end == rest.end() || *end != (&column == &columns.back() ? '\n' : ',')) {
        refuse(column.values.size() + 1);
      }
      column.values.push_back(value);
      rest = {end + 1, rest.end()};
    }
  }
  return columns;
}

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
