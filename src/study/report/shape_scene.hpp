// A vessel's shape in the 3D view, in the unit of its file.
#pragma once

#include "case/case.hpp"
#include "geometry/opening.hpp"
#include "report/figures.hpp"

namespace bruit::study {

report::Polyline in_unit(std::vector<Vec3> points, const LengthUnit& unit);
report::Scene mesh_scene(const geometry::Mesh& mesh, const LengthUnit& unit);
report::Mark opening_mark(const geometry::Opening& opening, report::Mark::Kind kind, const std::string& name,
                          const LengthUnit& unit);

}  // namespace bruit::study
