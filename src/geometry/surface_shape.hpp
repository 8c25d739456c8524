// The region inside a closed surface of triangles.
#pragma once

#include "geometry/shape.hpp"
#include "geometry/surface.hpp"

namespace bruit::geometry {

class SurfaceShape : public Shape {
 public:
  // The surface's coordinates are multiplied by `scale`.
  explicit SurfaceShape(VesselSurface surface, double scale = 1);

  Bounds bounds() const override;
  double volume() const override { return surface_.volume; }
  const std::vector<Opening>& openings() const override { return surface_.openings; }
  std::vector<Crossing> crossings(const Grid& grid, std::span<const Int3> links,
                                  Planes planes) const override;
  std::unique_ptr<Shape> extended(std::span<const double> lengths) const override;
  Mesh mesh() const override { return surface_.mesh; }
  Mesh wetted_mesh() const override {
    return surface_.wetted.triangles.empty() ? surface_.mesh : surface_.wetted;
  }

 private:
  VesselSurface surface_;
};

}  // namespace bruit::geometry
