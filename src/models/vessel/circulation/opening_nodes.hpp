// Finds the links, sponge nodes and probes of a vessel's openings on its grid.
#pragma once

#include "geometry/cap.hpp"
#include "lbm/layout/openings.hpp"
#include "models/vessel/circulation/conditions.hpp"
#include "parallel/team.hpp"

namespace bruit::vessel {

// A link through a cap.
struct CapLink {
  geometry::NodeId node = 0;
  int link = 0;
  double area = 0;           // its part of the cap, in cells
  double laminar_speed = 0;  // Cap::laminar_speed halfway along it
};

inline double inlet_sponge_length(const geometry::Cap& cap, double spacing) {
  return 4 * spacing + cap.raggedness();
}

class OpeningFinder {
 public:
  OpeningFinder(const geometry::Voxels& voxels, const parallel::Team& team, lbm::Lattice lattice,
                const geometry::Opening& opening, int index);

  // Makes the links carry just what they would in a developed flow, as quadratic walls do.
  void fit_parabola();

  // Those of the opening itself, or of the far end of its extension.
  const std::vector<CapLink>& links() const { return links_; }

  // Each carries a flow of one unit, into the vessel for an inlet and out of it for an outlet. Zones include
  // ghosts.
  lbm::OpeningNodes inlet(Profile profile, double extension, bool turns_back) const;
  // A plug's pressure is singular at the rim, so it is read in the middle of the cap.
  void probe_core(lbm::OpeningNodes& nodes, const geometry::Opening& opening) const;
  // For an opening that has an extension.
  void add_flow_probes(lbm::OpeningNodes& nodes) const;
  // The sponge is at the far end of the extension.
  lbm::OpeningNodes outlet(double extension, double sponge) const;

 private:
  template <class Speed>
  std::vector<lbm::OpenLink> share_out(double total, Speed speed) const;
  template <class Sponge>
  void add_extension(lbm::OpeningNodes& nodes, double length, Sponge sponge) const;
  void make_up_flow();

  const geometry::Voxels& voxels_;
  parallel::Team team_;
  geometry::Cap cap_;
  double spacing_;
  double area_;  // in cells; an outlet's flow is read per unit of it
  Vec3 normal_;  // along the grid's axes
  std::vector<CapLink> links_;
};

}  // namespace bruit::vessel
