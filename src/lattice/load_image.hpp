// A vessel from segmentations or a level set.
#pragma once

#include "geometry/surface.hpp"
#include "lattice/case.hpp"

namespace bruit::lattice {

// Whether it names an image, or a folder of them.
bool is_from_image(const Case::Geometry& geometry);

// In the file's unit, and not yet cut. `description` says how the image was read.
geometry::VesselSurface vessel_from_image(const Case::Geometry& geometry, const surface::Reading& reading,
                                          std::string& description);

bool is_given(const Case::Geometry::Lumen& lumen);

std::vector<surface::Label> parse_label_flags(const std::vector<std::string>& texts);

// Refuses flags of a command that do not suit these files, or each other.
void check_lumen_flags(const std::vector<std::filesystem::path>& files, const Case::Geometry::Lumen& lumen);

}  // namespace bruit::lattice
