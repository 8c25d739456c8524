#include "models/vessel/circulation/opening_nodes.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "lattice/flow/plane_probes.hpp"

namespace bruit::vessel {
namespace {

using geometry::NodeId;

constexpr double inlet_probe_depth = 4.5;  // in cells

double smooth_step(double x) {
  x = std::clamp(x, 0.0, 1.0);
  return x * x * (3 - 2 * x);
}

}  // namespace

OpeningFinder::OpeningFinder(const geometry::Voxels& voxels, const parallel::Team& team, lbm::Lattice lattice,
                             const geometry::Opening& opening, int index)
    : voxels_(voxels),
      team_(team),
      cap_(opening),
      spacing_(voxels.grid().spacing),
      area_(opening.area / (spacing_ * spacing_)),
      normal_(voxels.grid().along_grid(opening.normal)) {
  const std::vector<double> weights = lbm::weights_of(lattice);
  for (const geometry::Cut& cut : voxels.cuts()) {
    if (cut.patch == geometry::patch_of_opening(index) && voxels.is_well_joined(cut.node)) {
      links_.push_back(
          {cut.node, cut.link, 6 * weights[cut.link] * dot(voxels.links()[cut.link].as<double>(), normal_)});
    }
  }
#pragma omp parallel for
  for (CapLink& link : links_) {
    const Vec3 halfway = voxels.place(link.node).as<double>() + voxels.links()[link.link].as<double>() / 2;
    link.laminar_speed = cap_.laminar_speed(voxels.grid().to_space(halfway));
  }
}

// In a parallel flow a link carries its halfway speed less an eighth of the second difference along it. Where
// the opposite link meets the wall, that has no node behind it for the wall's rule. It carries what a
// straight line through the wall's zero gives at its own halfway point.
void OpeningFinder::fit_parabola() {
  const double squared_radius = area_ / std::numbers::pi;
  std::vector<CapLink> fitted;
  for (CapLink link : links_) {
    for (const geometry::Cut& cut : voxels_.cuts_from(link.node)) {
      if (cut.link == lbm::opposite(link.link) && cut.patch == geometry::wall_patch) {
        fitted.push_back({cut.node, cut.link, link.area * (0.5 - cut.fraction) / (0.5 + cut.fraction),
                          link.laminar_speed});
      }
    }
    const Vec3 across = cross(voxels_.links()[link.link].as<double>(), normal_);
    link.laminar_speed += dot(across, across) / (4 * squared_radius);
    fitted.push_back(link);
  }
  links_ = std::move(fitted);
  make_up_flow();
}

// Links miss the fluid that slides along the wall, by half a percent either way. Scaling the profile to make
// up for that would add a few percent to a short pipe's drop, so the links next to the wall carry it.
void OpeningFinder::make_up_flow() {
  constexpr double most_change = 0.05;
  const auto is_at_wall = [&](const CapLink& link) {
    return link.area > 0 &&
           std::ranges::count(voxels_.cuts_from(link.node), geometry::wall_patch, &geometry::Cut::patch) > 0;
  };
  std::vector<double> flows;
  std::vector<double> areas;
  for (const CapLink& link : links_) {
    flows.push_back(link.area * link.laminar_speed);
    areas.push_back(is_at_wall(link) ? link.area : 0);
  }
  const double missing = cap_.laminar_flow() / (spacing_ * spacing_) - team_.sum(flows);
  const double change = missing / team_.sum(areas);
  for (CapLink& link : links_) {
    link.laminar_speed += is_at_wall(link) ? std::clamp(change, -most_change, most_change) : 0;
  }
}

// Links that together carry `total`, shared out by area and by speed(laminar speed).
template <class Speed>
std::vector<lbm::OpenLink> OpeningFinder::share_out(double total, Speed speed) const {
  std::vector<double> shares;
  shares.reserve(links_.size());
  for (const CapLink& link : links_) {
    shares.push_back(link.area * speed(link.laminar_speed));
  }
  const double sum = team_.sum(shares);
  std::vector<lbm::OpenLink> shared;
  for (std::size_t k = 0; k < links_.size() && sum > 0; ++k) {
    shared.push_back({links_[k].node, links_[k].link, static_cast<float>(total * shares[k] / sum)});
  }
  return shared;
}

// What crosses the links between the extension and the rest is exactly the flow through the true cap.
void OpeningFinder::add_flow_probes(lbm::OpeningNodes& nodes) const {
  std::map<NodeId, lbm::ProbeNode> probes;
  for (const lbm::ProbeNode& probe : nodes.probes) {
    probes[probe.node] = probe;
  }
  const auto count = [&](NodeId node, int link, double sign) {
    probes[node].node = node;
    probes[node].arrivals |= 1U << link;
    probes[node].flow_weight = sign / area_;
  };
  for (const lbm::ZoneNode& zone : nodes.zone) {
    const Int3 place = voxels_.place(zone.node);
    if (cap_.depth(voxels_.grid().position(place)) > 2 * spacing_ + cap_.raggedness()) {
      continue;
    }
    const std::uint32_t cut = voxels_.cut_links(zone.node);
    for (int link = 1; link < std::ssize(voxels_.links()); ++link) {
      const NodeId other =
          (cut >> link & 1) == 0 ? voxels_.find(place + voxels_.links()[link]) : geometry::no_node;
      if (other != geometry::no_node &&
          !std::ranges::binary_search(nodes.zone, other, {}, &lbm::ZoneNode::node)) {
        count(zone.node, lbm::opposite(link), 1);
        count(other, link, -1);
      }
    }
  }
  nodes.probes.clear();
  for (const auto& [node, probe] : probes) {
    if (voxels_.owns(node)) {
      nodes.probes.push_back(probe);
    }
  }
}

// `sponge` takes the distance from the true cap.
template <class Sponge>
void OpeningFinder::add_extension(lbm::OpeningNodes& nodes, double length, Sponge sponge) const {
  const double margin = (0.1 + 1e-3 * std::sqrt(area_)) * spacing_;
  const double end = length + cap_.raggedness() + margin;
  voxels_.for_each_within(cap_.prism(0, end, spacing_), [&](NodeId node, const Int3& place) {
    const Vec3 point = voxels_.grid().position(place);
    if (const double depth = cap_.depth(point); depth > 0 && depth < end && cap_.covers(point, margin)) {
      nodes.zone.push_back({node, static_cast<float>(sponge(depth)), depth > spacing_});
    }
  });
  nodes.probes = lattice::pressure_probes(voxels_, team_, cap_, -1.5, 1.5);
}

lbm::OpeningNodes OpeningFinder::inlet(Profile profile, double extension, bool turns_back) const {
  lbm::OpeningNodes nodes;
  nodes.links = share_out(1, [&](double laminar) { return profile == Profile::plug ? 1 : laminar; });
  // Flow that leaves through an imposed profile needs a sponge, as at an outlet. Coupling turns it on.
  const double reach = inlet_sponge_length(cap_, spacing_);
  const auto sponge = [&](double depth) { return smooth_step(1.5 * (1 + (depth - extension) / reach)); };
  if (extension > 0) {
    add_extension(nodes, extension, sponge);
    return nodes;
  }
  nodes.probes = lattice::pressure_probes(voxels_, team_, cap_, -inlet_probe_depth, 1);
  if (turns_back) {
    voxels_.for_each_within(cap_.prism(-reach, cap_.raggedness(), spacing_),
                            [&](NodeId node, const Int3& place) {
                              const Vec3 point = voxels_.grid().position(place);
                              if (const double depth = cap_.depth(point);
                                  depth > -reach && depth <= cap_.raggedness() && cap_.covers(point)) {
                                nodes.zone.push_back({node, static_cast<float>(sponge(depth)), false});
                              }
                            });
  }
  return nodes;
}

void OpeningFinder::probe_core(lbm::OpeningNodes& nodes, const geometry::Opening& opening) const {
  std::vector<Vec3> rim = opening.rim;
  for (Vec3& corner : rim) {
    corner = (corner + opening.centre) / 2;
  }
  const geometry::Cap core(geometry::section_within(rim, opening.normal));
  std::vector<lbm::ProbeNode> probes = lattice::pressure_probes(voxels_, team_, core, -inlet_probe_depth, 1);
  if (team_.any(!probes.empty())) {
    nodes.probes = std::move(probes);
  }
}

lbm::OpeningNodes OpeningFinder::outlet(double extension, double sponge) const {
  lbm::OpeningNodes nodes;
  // Between the plug that fast flow brings and the parabola that the sponge makes of it.
  nodes.links = share_out(-1, [](double laminar) { return 1 - std::pow(1 - std::min(laminar, 1.0), 2); });
  add_extension(nodes, extension, [&](double depth) {
    return smooth_step(((depth - (extension - sponge)) / sponge - 0.15) / 0.6);
  });
  add_flow_probes(nodes);
  return nodes;
}

}  // namespace bruit::vessel
