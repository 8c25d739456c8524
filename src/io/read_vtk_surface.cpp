// Surfaces in VTK's formats: polygonal data and unstructured grids, as XML and in the legacy form.
#include <fmt/format.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkCharArray.h>
#include <vtkDataArraySelection.h>
#include <vtkDataSetReader.h>
#include <vtkDataSetSurfaceFilter.h>
#include <vtkDoubleArray.h>
#include <vtkGenericCell.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLDataElement.h>
#include <vtkXMLPolyDataReader.h>
#include <vtkXMLUnstructuredGridReader.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <set>

#include "io/surface_file.hpp"
#include "io/vtk_reading.hpp"
#include "io/words.hpp"
#include "io/xml_reader.hpp"

namespace bruit::io {
namespace {

namespace fs = std::filesystem;

// The number of the face that holds the outer sides of volume cells.
constexpr int outer_face = -1'999'999'999;

void check_corners(const VtkReading& reading, vtkCellArray& cells, vtkIdType points) {
  const double* range = cells.GetConnectivityArray()->GetRange();
  if (!cells.IsValid() || range[0] < 0 || range[1] >= static_cast<double>(points)) {
    reading.refuse("its cells use points that it does not have");
  }
}

// For each cell, the number of its face, or 0 if the file gives none.
std::vector<double> face_ids_of(const VtkReading& reading, vtkDataSet& data, std::string& array_name) {
  vtkDataArray* best = nullptr;
  for (int k = 0; k < data.GetCellData()->GetNumberOfArrays(); ++k) {
    vtkDataArray* array = data.GetCellData()->GetArray(k);
    if (array != nullptr && array->GetNumberOfComponents() == 1 && array->GetName() != nullptr &&
        is_better_face_array(array->GetName(), array_name)) {
      best = array;
      array_name = array->GetName();
    }
  }
  std::vector<double> ids(data.GetNumberOfCells());
  if (best != nullptr && best->GetNumberOfTuples() != std::ssize(ids)) {
    reading.refuse("its faces' numbers do not fit its cells");
  }
  for (vtkIdType cell = 0; best != nullptr && cell < std::ssize(ids); ++cell) {
    ids[cell] = best->GetComponent(cell, 0);
  }
  return ids;
}

// `ids` are those of all cells, of which the vertices and lines come first.
void take_polygons(const VtkReading& reading, vtkPolyData& data, const double* ids, Polygons& polygons) {
  for (vtkIdType point = 0; point < data.GetNumberOfPoints(); ++point) {
    const double* place = data.GetPoint(point);
    polygons.points.push_back({place[0], place[1], place[2]});
  }
  polygons.face_ids.assign(ids + data.GetNumberOfVerts() + data.GetNumberOfLines(),
                           ids + data.GetNumberOfCells());
  vtkNew<vtkIdList> corners;
  for (const auto& [cells, kind] :
       {std::pair{data.GetPolys(), Polygons::Kind::polygon}, {data.GetStrips(), Polygons::Kind::strip}}) {
    check_corners(reading, *cells, data.GetNumberOfPoints());
    for (vtkIdType cell = 0; cell < cells->GetNumberOfCells(); ++cell) {
      cells->GetCellAtId(cell, corners);
      polygons.corners.insert(polygons.corners.end(), corners->begin(), corners->end());
      polygons.end_cell(kind);
    }
  }
}

// A polygon's corners, starting from the least.
std::vector<std::array<double, 3>> outline_of(const Polygons& polygons, std::size_t cell, bool backwards) {
  std::vector<std::array<double, 3>> outline;
  for (const std::uint32_t corner : polygons.corners_of(cell)) {
    const Vec3& point = polygons.points[corner];
    outline.push_back({point.x, point.y, point.z});
  }
  if (backwards) {
    std::ranges::reverse(outline);
  }
  std::ranges::rotate(outline, std::ranges::min_element(outline));
  return outline;
}

// A volume cell's side is not needed where a surface cell covers it. Nor is it outer where it faces another,
// which VTK misses if the two cells have points of their own, as they do between a grid's pieces.
void hide_covered_sides(Polygons& polygons) {
  std::set<std::vector<std::array<double, 3>>> covered;
  for (std::size_t cell = 0; cell < polygons.cells.size(); ++cell) {
    covered.insert(outline_of(polygons, cell, true));
    if (polygons.face_ids[cell] != outer_face) {
      covered.insert(outline_of(polygons, cell, false));
    }
  }
  for (std::size_t cell = 0; cell < polygons.cells.size(); ++cell) {
    if (polygons.face_ids[cell] == outer_face && covered.contains(outline_of(polygons, cell, false))) {
      polygons.cells[cell].kind = Polygons::Kind::hidden;
    }
  }
}

void take_surface(const fs::path& file, const VtkReading& reading, vtkUnstructuredGrid& grid,
                  Polygons& polygons) {
  check_corners(reading, *grid.GetCells(), grid.GetNumberOfPoints());
  if (grid.GetCellTypesArray()->GetNumberOfValues() != grid.GetNumberOfCells()) {
    reading.refuse("it does not give each cell a type");
  }
  grid.RemoveGhostCells();
  std::vector<double> ids = face_ids_of(reading, grid, polygons.face_array);
  vtkNew<vtkGenericCell> pattern;
  for (vtkIdType cell = 0; cell < std::ssize(ids); ++cell) {
    pattern->SetCellType(grid.GetCellType(cell));
    const vtkIdType needed = pattern->IsLinear() != 0 ? pattern->GetNumberOfPoints() : 0;
    if (pattern->GetCellType() != grid.GetCellType(cell) ||
        (needed > 0 && needed != grid.GetCells()->GetCellSize(cell))) {
      reading.refuse(fmt::format("cell {} does not fit its type", cell));
    }
    if (grid.GetCellType(cell) == VTK_POLYHEDRON && grid.GetFaces() == nullptr) {
      refuse_file(
          file,
          "its polyhedra are stored in a newer way than can be read. Extract its surface, and export that.");
    }
    ids[cell] = pattern->GetCellDimension() == 3 ? outer_face : ids[cell];
  }
  vtkNew<vtkDoubleArray> faces;
  faces->SetArray(ids.data(), std::ssize(ids), 1);
  grid.GetPointData()->Initialize();
  grid.GetCellData()->Initialize();
  grid.GetCellData()->SetScalars(faces);
  vtkNew<vtkDataSetSurfaceFilter> filter;
  filter->SetInputData(&grid);
  filter->Update();
  vtkPolyData& surface = *filter->GetOutput();
  take_polygons(reading, surface,
                vtkDoubleArray::SafeDownCast(surface.GetCellData()->GetScalars())->GetPointer(0), polygons);
  if (std::ranges::count(ids, outer_face) > 0) {
    hide_covered_sides(polygons);
  }
}

// `update` makes the reader read the file.
template <class Reader>
geometry::Surface read_surface_with(const fs::path& file, std::string_view kind,
                                    void (*update)(const fs::path&, const VtkReading&, Reader&)) {
  checked_surface_size(file);
  Polygons polygons;
  const VtkReading reading(file, kind);
  const auto work = [&] {
    vtkNew<Reader> reader;
    update(file, reading, *reader);
    vtkDataSet* data = reader->GetOutput();
    if (data == nullptr || data->GetNumberOfCells() == 0) {
      reading.refuse("it holds no cells");
    }
    if (auto* grid = vtkUnstructuredGrid::SafeDownCast(data)) {
      take_surface(file, reading, *grid, polygons);
    } else if (auto* surface = vtkPolyData::SafeDownCast(data)) {
      take_polygons(reading, *surface, face_ids_of(reading, *data, polygons.face_array).data(), polygons);
    } else {
      refuse_file(file, "this is a structured grid. Extract its surface, and export that.");
    }
  };
  reading.run(work, [&](Pipe& pipe) {
    pipe.carry(polygons.points, polygons.corners, polygons.cells, polygons.face_ids, polygons.face_array);
  });
  polygons.face_names[outer_face] = "unlabelled";
  return triangulate(file, std::move(polygons));
}

template <class Reader>
void update_xml(const fs::path& file, const VtkReading& reading, Reader& reader) {
  vtkXMLDataElement& data = reading.read_header(reader);
  const auto total = [&](const char* name) {
    double sum = 0;
    for (int k = 0; k < data.GetNumberOfNestedElements(); ++k) {
      double count = 0;
      data.GetNestedElement(k)->GetScalarAttribute(name, count);
      sum += std::abs(count);
    }
    return sum;
  };
  const double cells = total("NumberOfPolys") + total("NumberOfStrips") + total("NumberOfCells");
  const double points = total("NumberOfPoints");
  check_triangle_count(file, std::max(cells, points / 3));
  reader.GetPointDataArraySelection()->DisableAllArrays();
  reading.read_data(reader, points + cells + total("NumberOfVerts") + total("NumberOfLines"), 2000);
}

// The legacy form has no header for its counts, but a line before each list.
void check_legacy_counts(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  for (std::array<char, 48> start{}; stream.ignore(std::numeric_limits<std::streamsize>::max(), '\n');) {
    if (stream.peek() == 'P' || stream.peek() == 'C') {
      stream.get(start.data(), start.size());
      std::string_view line = start.data();
      if (const std::string_view word = take_word(line); word == "POLYGONS" || word == "CELLS") {
        check_triangle_count(file, parse_number(take_word(line)).value_or(0));
      }
    }
  }
}

// VTK 9.1 stops at the names that meshio gives to types, and at values in text that are not finite. Those
// values become 0, unless they are points'.
std::string in_legacy_words(std::string_view bytes) {
  static const std::map<std::string_view, std::string_view> types{
      {"vtktypeint8", "char"},   {"vtktypeuint8", "unsigned_char"},
      {"vtktypeint16", "short"}, {"vtktypeuint16", "unsigned_short"},
      {"vtktypeint32", "int"},   {"vtktypeuint32", "unsigned_int"}};
  const std::size_t attributes = bytes.find("\nASCII") < 1024 ? bytes.find("_DATA ") : std::string_view::npos;
  std::string text;
  std::size_t copied = 0;
  for (std::string_view rest = bytes; !rest.empty();) {
    const std::string_view word = take_word(rest);
    const auto place = static_cast<std::size_t>(word.data() - bytes.data());
    const bool is_type = word.starts_with('v') && types.contains(word);
    if (is_type ||
        (place > attributes && word.size() <= 4 && !std::isfinite(parse_number(word).value_or(0)))) {
      text.append(bytes, copied, place - copied).append(is_type ? types.at(word) : "0");
      copied = place + word.size();
    }
  }
  return text.append(bytes, copied);
}

void update_legacy(const fs::path& file, const VtkReading& reading, vtkDataSetReader& reader) {
  check_legacy_counts(file);
  std::string text = in_legacy_words(without_byte_order_mark(surface_bytes(file)));
  vtkNew<vtkCharArray> input;
  input->SetArray(text.data(), std::ssize(text), 1);
  reader.SetInputArray(input);
  reader.ReadFromInputStringOn();
  reading.read_data(reader);
}

}  // namespace

geometry::Surface read_vtp(const fs::path& file) {
  return read_surface_with(file, "VTK PolyData", update_xml<XmlReader<vtkXMLPolyDataReader>>);
}

geometry::Surface read_vtu(const fs::path& file) {
  return read_surface_with(file, "VTK UnstructuredGrid", update_xml<XmlReader<vtkXMLUnstructuredGridReader>>);
}

geometry::Surface read_vtk_surface(const fs::path& file) {
  return read_surface_with(file, "legacy VTK", update_legacy);
}

}  // namespace bruit::io
