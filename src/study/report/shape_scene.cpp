#include "study/report/shape_scene.hpp"

namespace bruit::study {

report::Polyline in_unit(std::vector<Vec3> points, const LengthUnit& unit) {
  for (Vec3& point : points) {
    point = point / unit.metres;
  }
  return points;
}

report::Scene mesh_scene(const geometry::Mesh& mesh, const LengthUnit& unit) {
  return {unit.name, in_unit(mesh.points, unit), mesh.triangles};
}

report::Mark opening_mark(const geometry::Opening& opening, report::Mark::Kind kind, const std::string& name,
                          const LengthUnit& unit) {
  return {kind, name, opening.centre / unit.metres, opening.normal, 0, in_unit(opening.rim, unit)};
}

}  // namespace bruit::study
