// VTK's XML image data, on points or on cells.
#include <utility>

#include "io/image_file.hpp"
#include "io/vtk_xml.hpp"

namespace bruit::io {
namespace {

namespace fs = std::filesystem;

geometry::Image read_frame(const fs::path& file, const VtkXml& xml, const std::vector<double>& extent) {
  vtkXMLDataElement& data = xml.data_set();
  const std::vector<double> origin = xml.attribute(data, "Origin", {0, 0, 0});
  const std::vector<double> spacing = xml.attribute(data, "Spacing", {1, 1, 1});
  const std::vector<double> matrix = xml.attribute(data, "Direction", {1, 0, 0, 0, 1, 0, 0, 0, 1});
  geometry::Image image;
  image.size =
      checked_size(file, {extent[1] - extent[0] + 1, extent[3] - extent[2] + 1, extent[5] - extent[4] + 1});
  for (int axis = 0; axis < 3; ++axis) {
    image.steps[axis] = Vec3{matrix[axis], matrix[3 + axis], matrix[6 + axis]} * spacing[axis];
    image.origin[axis] = origin[axis];
  }
  image.origin = image.to_space({extent[0], extent[2], extent[4]});
  return image;
}

// The active scalars, or else the only array that could be meant; and whether it is on the cells.
std::pair<vtkXMLDataElement*, bool> choose_array(const fs::path& file, const VtkXml& xml,
                                                 vtkXMLDataElement& piece) {
  std::vector<std::pair<vtkXMLDataElement*, bool>> found;
  for (const bool on_cells : {false, true}) {
    vtkXMLDataElement* arrays = piece.FindNestedElementWithName(on_cells ? "CellData" : "PointData");
    for (vtkXMLDataElement* array : children(arrays, "DataArray")) {
      if (xml.attribute(*array, "NumberOfComponents", {1})[0] != 1) {
        continue;
      }
      if (text_of(*array, "Name") == text_of(*arrays, "Scalars")) {
        return {array, on_cells};
      }
      found.emplace_back(array, on_cells);
    }
  }
  if (found.size() != 1) {
    refuse_arrays(file, static_cast<int>(found.size()));
  }
  return found[0];
}

}  // namespace

ImageFile read_vti(const fs::path& file) {
  const VtkXml xml(file, "ImageData");
  if (children(&xml.data_set(), "Piece").size() > 1) {
    refuse_file(file, "the image is in several pieces. Save it as one.");
  }
  vtkXMLDataElement& piece = *xml.child(xml.data_set(), "Piece");
  geometry::Image image = read_frame(file, xml, xml.attribute(piece, "Extent", std::vector<double>(6, 0)));
  const auto [array, on_cells] = choose_array(file, xml, piece);
  if (on_cells) {
    centre_on_cells(file, image);
  }
  const VtkXml::Array stored = xml.unpack(*array, static_cast<double>(image.voxel_count()));
  read_voxels(file, stored.bytes, {stored.type, stored.encoding}, image);
  return {std::move(image)};
}

}  // namespace bruit::io
