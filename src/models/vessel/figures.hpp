// A vessel's shape and findings as a report's 3D view and its paths, in the unit of its file.
#pragma once

#include "lattice/report.hpp"
#include "models/vessel/model.hpp"

namespace bruit::vessel {

// In mm, of the circle with this area.
double diameter_of(double area);

// Of a run with no answer, only the shape.
report::Scene vessel_scene(const lattice::Reported& run, const Model& model);
// None unless the run has sections.
std::optional<report::Paths> vessel_paths(const Model& model);

// The page of `bruit inspect --view`.
report::Page surface_page(const std::string& title, const lattice::LoadedShape& loaded,
                          const LengthUnit& unit);

}  // namespace bruit::vessel
