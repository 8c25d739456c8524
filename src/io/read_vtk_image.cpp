#include "io/read_vtk_image.hpp"

#include <fmt/format.h>
#include <vtkCellData.h>
#include <vtkInformation.h>
#include <vtkMatrix3x3.h>
#include <vtkPointData.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkStructuredPoints.h>
#include <vtkStructuredPointsReader.h>
#include <vtkXMLDataElement.h>
#include <vtkXMLImageDataReader.h>

#include "io/image_file.hpp"
#include "io/vtk_reading.hpp"
#include "io/words.hpp"
#include "io/xml_reader.hpp"

namespace bruit::io {
namespace {

namespace fs = std::filesystem;

// Of the grid's points, or of the cells between them.
Int3 size_of_extent(const fs::path& file, const int* extent, bool of_cells) {
  const auto length = [&](int axis) {
    return (of_cells ? 0.0 : 1.0) + extent[2 * axis + 1] - extent[2 * axis];
  };
  return checked_size(file, {length(0), length(1), length(2)});
}

double announced_voxels(const fs::path& file, const VtkReading& reading, vtkAlgorithm& reader) {
  const int* extent = reader.GetOutputInformation(0)->Get(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT());
  if (extent == nullptr || extent[1] < extent[0]) {
    reading.refuse("it gives no size");
  }
  const Int3 size = size_of_extent(file, extent, false);
  return 1.0 * size.x * size.y * size.z;
}

// VTK puts a default in the place of numbers that it cannot read.
void check_numbers(const VtkReading& reading, vtkXMLDataElement& data, const char* name, int count) {
  if (const char* text = data.GetAttribute(name)) {
    std::string_view rest = text;
    while (count > 0 && parse_number(take_word(rest))) {
      --count;
    }
    if (count > 0 || !take_word(rest).empty()) {
      reading.refuse(fmt::format("its {} is \"{}\"", name, printable(text, 80)));
    }
  }
}

struct VoxelArray {
  vtkDataArray* values;
  bool on_cells;
};

// The active scalars, or else the only array that could be meant.
VoxelArray choose_array(const fs::path& file, vtkImageData& data, std::string& note) {
  std::vector<VoxelArray> found;
  std::optional<VoxelArray> active;
  for (const bool on_cells : {false, true}) {
    vtkDataSetAttributes& arrays = *data.GetAttributes(on_cells ? vtkDataObject::CELL : vtkDataObject::POINT);
    for (int k = 0; k < arrays.GetNumberOfArrays(); ++k) {
      if (vtkDataArray* array = arrays.GetArray(k); array != nullptr && array->GetNumberOfComponents() == 1) {
        found.push_back({array, on_cells});
        active = !active && array == arrays.GetScalars() ? found.back() : active;
      }
    }
  }
  if (found.empty()) {
    refuse_file(file,
                "the file is truncated, or has no array with one value in each voxel. Export the "
                "segmentation again.");
  }
  if (found.size() > 1 && !active) {
    refuse_file(file, fmt::format("the image has {} arrays. Export only the segmentation, or make it the "
                                  "active scalars.",
                                  found.size()));
  }
  if (found.size() > 1) {
    note = fmt::format("Of the image's {} arrays, the active one, '{}', is read.", found.size(),
                       printable(active->values->GetName(), 80));
  }
  return active.value_or(found[0]);
}

geometry::Image image_of(const fs::path& file, const VtkReading& reading, vtkImageData& data,
                         std::string& note) {
  const auto [array, on_cells] = choose_array(file, data, note);
  const int* extent = data.GetExtent();
  geometry::Image image;
  image.size = size_of_extent(file, extent, on_cells);
  if (static_cast<std::size_t>(array->GetNumberOfTuples()) != image.voxel_count()) {
    reading.refuse("its values do not fit its size");
  }
  const double* matrix = data.GetDirectionMatrix()->GetData();
  for (int axis = 0; axis < 3; ++axis) {
    image.steps[axis] = Vec3{matrix[axis], matrix[3 + axis], matrix[6 + axis]} * data.GetSpacing()[axis];
    image.origin[axis] = data.GetOrigin()[axis];
  }
  const double middle = on_cells ? 0.5 : 0;
  image.origin = image.to_space({extent[0] + middle, extent[2] + middle, extent[4] + middle});
  image.values.resize(image.voxel_count());
  for (std::size_t k = 0; k < image.values.size(); ++k) {
    image.values[k] = static_cast<float>(array->GetComponent(k, 0));
  }
  return image;
}

// `update` makes the reader read the file.
template <class Reader, class Update>
ImageFile read_image_with(const fs::path& file, std::string_view kind, Update update) {
  checked_size(file, most_image_bytes, "Crop it to the vessel.");
  const VtkReading reading(file, kind);
  geometry::Image image;
  std::string note;
  reading.run(
      [&] {
        vtkNew<Reader> reader;
        update(reading, *reader);
        image = image_of(file, reading, *reader->GetOutput(), note);
      },
      [&](Pipe& pipe) { pipe.carry(image.size, image.origin, image.steps, image.values, note); });
  ImageFile result{std::move(image)};
  result.notes.assign(note.empty() ? 0 : 1, note);
  return result;
}

}  // namespace

ImageFile read_vti(const fs::path& file) {
  return read_image_with<XmlReader<vtkXMLImageDataReader>>(
      file, "VTK ImageData", [&](const VtkReading& reading, vtkXMLReader& reader) {
        vtkXMLDataElement& data = reading.read_header(reader);
        for (const auto& [name, count] : {std::pair{"Origin", 3}, {"Spacing", 3}, {"Direction", 9}}) {
          check_numbers(reading, data, name, count);
        }
        reading.read_data(reader, announced_voxels(file, reading, reader), sizeof(float));
      });
}

ImageFile read_vtk_image(const fs::path& file) {
  return read_image_with<vtkStructuredPointsReader>(file, "legacy VTK",
                                                    [&](const VtkReading& reading, vtkDataReader& reader) {
                                                      reader.SetFileName(file.c_str());
                                                      reader.UpdateInformation();
                                                      reading.check();
                                                      announced_voxels(file, reading, reader);
                                                      reading.read_data(reader);
                                                    });
}

}  // namespace bruit::io
