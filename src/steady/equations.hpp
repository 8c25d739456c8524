// The change that takes a drifting flow towards its steady state, solved implicitly on blocks.
//
// A flow u whose velocity drifts at the rate r, and whose density at the rate s, needs the changes v and p in
//
//   v / T + u . grad v - viscosity div grad v + grad p = r,        div v = s.
//
// The step T in false time stands in for the term v . grad u, and follows the local shear. The method is
// Patankar's SIMPLER (1980) with upwind finite volumes. Its mobility K is the v that a unit force gives, so
// it is exact along a pipe:
//
//   1. The pressure takes the part of r that would drive a flow K r with a divergence.
//   2. The rest of r gives v.
//   3. A flow -K grad p brings the divergence of v to s.
//
// The changes vanish with r and s, so the errors of these equations only slow the way to the steady state.
// All is in cells and steps of level 0.
#pragma once

#include <memory>
#include <optional>

#include "steady/blocks.hpp"
#include "steady/tasks.hpp"

namespace bruit::steady {

struct Drift {
  Vec3 velocity;
  double viscosity = 0;
  Vec3 acceleration;    // r
  double swelling = 0;  // s
};

struct Port {
  double outflow = 0;
  // If its flow is not given: the pressure that its circuit has at that flow, and its slope.
  std::optional<double> resistance = std::nullopt;
  double pressure = 0;
};

struct Change {
  std::vector<Vec3> velocities;
  std::vector<double> pressures;
  std::vector<double> outflows;
};

class Equations {
 public:
  // The blocks must outlive it.
  explicit Equations(const Blocks& blocks);
  ~Equations();
  Equations(const Equations&) = delete;
  Equations& operator=(const Equations&) = delete;

  // `pressures` are those on the ports, less any constant. The outflows that it leaves add up to zero. The
  // mobilities stay those of the first call, since factorising the pressure's equation is the dearest part.
  Change solve(const std::vector<Drift>& drifts, const std::vector<Port>& ports,
               const std::vector<double>& pressures);
  // With the slopes that a block's neighbours and walls give.
  std::vector<BlockChange> with_slopes(const Change& change) const;

  void keep(parallel::Archive& archive, const std::vector<Port>& ports);

 private:
  struct Momentum;
  struct Factors;
  struct Projection;

  Momentum momentum(const std::vector<Drift>& drifts) const;
  std::vector<double> find_mobilities(const std::vector<Drift>& drifts) const;
  void factorise(const std::vector<Port>& ports);
  Projection project(const std::vector<double>& face_flows, const std::vector<double>& side_flows,
                     std::vector<double> sources) const;
  std::vector<Vec3> gradients(const std::vector<double>& rises) const;

  const Blocks& blocks_;
  std::vector<Vec3> spans_;       // from centre to centre, for each face
  std::vector<double> nearness_;  // its area over the distance across it
  std::vector<double> side_nearness_;
  std::vector<std::array<Vec3, 3>> fits_;  // the inverse of each block's moments of its spans
  std::vector<std::array<Vec3, 3>> wall_fits_;
  std::vector<int> first_links_;
  std::vector<int> links_;  // each block's faces, times two, and one more if it is their `to`
  std::vector<double> mobilities_;
  std::vector<double> conductances_;
  std::vector<double> side_conductances_;  // zero but for the ports that are steered
  std::unique_ptr<Factors> factors_;
};

}  // namespace bruit::steady
