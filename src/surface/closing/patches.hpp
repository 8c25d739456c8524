// The parts of a closed shell that might be caps.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/vec.hpp"
#include "surface/closing/shell.hpp"
#include "surface/connectivity.hpp"

namespace bruit::surface {

class Patches {
 public:
  // The mesh is closed, wound outwards, and outlives this object.
  explicit Patches(const Mesh& mesh);

  // The connected pieces of each face.
  std::vector<CapPatch> labelled();

  // Nearly flat patches that reach a sharp convex edge and have no triangle in `taken`. Each
  // triangle's normal has a cosine of over `cos_flat` with its patch's mean.
  std::vector<CapPatch> flat(std::vector<bool> taken, double cos_flat);

  // The patch and the bevel of one triangle's width that marching cubes leaves round it, if there is one.
  CapPatch with_bevel(CapPatch cap, std::vector<bool> taken);

  // Some connected triangles as a patch, if they have one outer rim.
  std::optional<CapPatch> outline(std::vector<std::uint32_t> triangles) {
    return outline(std::move(triangles), false);
  }

  const std::vector<HalfEdge>& twins() const { return twins_; }

 private:
  bool has_sharp_edge(std::uint32_t triangle) const;
  std::vector<std::uint32_t> grow_flat(std::uint32_t seed, std::vector<bool>& taken, double cos_flat) const;
  std::vector<std::vector<HalfEdge>> borders(const std::vector<std::uint32_t>& triangles);
  std::vector<std::uint32_t> blemish_within(const std::vector<HalfEdge>& border, double largest);
  Vec3 normal_beyond(HalfEdge edge, const Rim& rim) const;
  Rim rim_of(const std::vector<HalfEdge>& border) const;
  std::optional<CapPatch> outline(std::vector<std::uint32_t> triangles, bool absorb_blemishes);

  const Mesh& mesh_;
  std::vector<HalfEdge> twins_;
  std::vector<Vec3> normals_;
  std::vector<std::uint32_t> marks_;  // equal to mark_ on the patch in hand
  std::uint32_t mark_ = 0;
};

}  // namespace bruit::surface
