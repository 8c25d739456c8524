// VTK's XML polygonal data.
#include <fmt/format.h>

#include <utility>

#include "io/surface_file.hpp"
#include "io/vtk_xml.hpp"

namespace bruit::io {
namespace {

using Kind = Polygons::Kind;

class VtpReader {
 public:
  explicit VtpReader(const std::filesystem::path& file) : file_(file), xml_(file, "PolyData") {}

  Polygons read() {
    for (vtkXMLDataElement* piece : children(&xml_.data_set(), "Piece")) {
      const std::size_t first_point = polygons_.points.size();
      const std::size_t first_cell = polygons_.cells.size();
      read_points(*piece);
      // Cell data count the kinds in this order.
      for (const auto& [name, kind] : {std::pair{"Verts", Kind::other},
                                       {"Lines", Kind::other},
                                       {"Polys", Kind::polygon},
                                       {"Strips", Kind::strip}}) {
        read_cells(*piece, name, kind, first_point);
      }
      read_faces(*piece, polygons_.cells.size() - first_cell);
    }
    return std::move(polygons_);
  }

 private:
  double count_of(vtkXMLDataElement& piece, const std::string& name) {
    const double count = xml_.attribute(piece, ("NumberOf" + name).c_str(), {0})[0];
    total_ += count;
    if (total_ > 4 * most_triangles) {
      refuse_file(file_,
                  fmt::format("NumberOf{} is {:.0f}, beyond the limit of {} triangles. Decimate the surface.",
                              name, count, most_triangles));
    }
    return count;
  }

  void read_points(vtkXMLDataElement& piece) {
    if (const double count = count_of(piece, "Points"); count != 0) {
      const std::vector<double> values =
          xml_.numbers(*xml_.child(*xml_.child(piece, "Points"), "DataArray"), 3 * count);
      for (std::size_t i = 0; i + 2 < values.size(); i += 3) {
        polygons_.points.push_back({values[i], values[i + 1], values[i + 2]});
      }
    }
  }

  std::vector<double> named_array(vtkXMLDataElement& parent, const char* name, double count) const {
    vtkXMLDataElement* array = parent.FindNestedElementWithNameAndAttribute("DataArray", "Name", name);
    if (array == nullptr) {
      xml_.refuse();
    }
    return xml_.numbers(*array, count);
  }

  void read_cells(vtkXMLDataElement& piece, const char* name, Kind kind, std::size_t first_point) {
    const double count = count_of(piece, name);
    if (count == 0) {
      return;
    }
    vtkXMLDataElement& list = *xml_.child(piece, name);
    const std::vector<double> ends = named_array(list, "offsets", count);
    if (!(ends.back() <= 4 * most_triangles)) {
      xml_.refuse();
    }
    const std::vector<double> corners = named_array(list, "connectivity", ends.back());
    const auto points = static_cast<double>(polygons_.points.size() - first_point);
    std::size_t next = 0;
    for (const double end : ends) {
      if (!(end >= static_cast<double>(next) && end <= ends.back())) {
        xml_.refuse();
      }
      for (; static_cast<double>(next) < end; ++next) {
        if (!(corners[next] >= 0 && corners[next] < points)) {
          xml_.refuse();
        }
        polygons_.corners.push_back(first_point + static_cast<std::size_t>(corners[next]));
      }
      polygons_.end_cell(kind);
    }
  }

  void read_faces(vtkXMLDataElement& piece, std::size_t cells) {
    FaceArrayChoice choice;
    vtkXMLDataElement* faces = nullptr;
    for (vtkXMLDataElement* array : children(piece.FindNestedElementWithName("CellData"), "DataArray")) {
      const bool scalar = xml_.attribute(*array, "NumberOfComponents", {1})[0] == 1;
      faces = scalar && choice.prefers(text_of(*array, "Name")) ? array : faces;
    }
    if (faces != nullptr) {
      const std::vector<double> ids = xml_.numbers(*faces, static_cast<double>(cells));
      polygons_.face_ids.insert(polygons_.face_ids.end(), ids.begin(), ids.end());
    }
    if (choice.is_simvascular()) {
      polygons_.face_names = model_face_names(file_);
    }
  }

  const std::filesystem::path& file_;
  VtkXml xml_;
  Polygons polygons_;
  double total_ = 0;  // of the points and cells so far
};

}  // namespace

geometry::Surface read_vtp(const std::filesystem::path& file) {
  return triangulate(file, VtpReader(file).read());
}

}  // namespace bruit::io
