#include "lattice/load_image.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "case/text.hpp"
#include "io/read_image.hpp"
#include "surface/imaging/image_vessel.hpp"

namespace bruit::lattice {

bool is_from_image(const Case::Geometry& geometry) {
  return geometry.surface.size() == 1 && io::is_image(geometry.surface[0]);
}

geometry::VesselSurface vessel_from_image(const Case::Geometry& geometry, std::string& description) {
  io::ImageFile file = io::read_image(geometry.surface[0]);
  // ITK writes "mm" whatever the numbers are in, so the user may know better.
  if (file.unit && std::abs(*file.unit / geometry.unit.metres - 1) > 1e-6) {
    file.warnings.push_back(
        fmt::format("The image gives its unit as {}, but it is read in {} as asked. Check the vessel's size.",
                    quantity_text(*file.unit, dimension::length), geometry.unit.name));
  }
  std::vector<Vec3> wanted;
  wanted.reserve(geometry.cuts.size());
  for (const Case::Geometry::Cut& cut : geometry.cuts) {
    wanted.push_back(cut.at / geometry.unit.metres);
  }
  return blaming(geometry.surface[0].string(), [&] {
    const auto& [size, origin, steps, values] = file.image;
    surface::LumenField field = surface::lumen_field(file.image, geometry.lumen);
    description =
        fmt::format("{} x {} x {} voxels of {:.4g} x {:.4g} x {:.4g} {}{}; the lumen is {}, as a {}", size.x,
                    size.y, size.z, norm(steps[0]), norm(steps[1]), norm(steps[2]), geometry.unit.name,
                    file.frame.empty() ? "" : " in " + file.frame, field.description,
                    field.is_mask ? "mask" : "level set");
    field.warnings.insert(field.warnings.begin(), file.warnings.begin(), file.warnings.end());
    geometry::VesselSurface vessel = surface::image_vessel(std::move(field), wanted);
    vessel.notes.insert(vessel.notes.begin(), file.notes.begin(), file.notes.end());
    return vessel;
  });
}

bool is_given(const Case::Geometry::Lumen& lumen) {
  return lumen.level || lumen.is_below || !lumen.labels.empty();
}

void check_lumen_flags(const std::vector<std::filesystem::path>& files, const Case::Geometry::Lumen& lumen) {
  if (is_given(lumen) && !std::ranges::any_of(files, io::is_image)) {
    throw InputError("--level, --inside and --label are only for an image, such as a .nii.gz file");
  }
  if (!lumen.labels.empty() && (lumen.level || lumen.is_below)) {
    throw InputError("--label goes with neither --level nor --inside; give the labels or the level");
  }
  if (std::ranges::any_of(lumen.labels, [](int label) { return label < 1 || label > 1 << 24; })) {
    throw InputError("--label: a label is a whole number from 1 to 16777216");
  }
  if (!std::isfinite(lumen.level.value_or(0))) {
    throw InputError("--level: give a finite number");
  }
}

}  // namespace bruit::lattice
