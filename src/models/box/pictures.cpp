// The flow in a box as pictures: of a 2D box, or of three planes through a 3D one.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "models/box/model.hpp"
#include "report/thin.hpp"

namespace bruit::box {
namespace {

using report::Field;
using report::Picture;

struct Sample : lattice::PointValue {
  std::size_t index = 0;
};

// Along the axes of space.
struct Plane {
  std::array<int, 2> axes;
  int normal = 0;
};

// Of the places where the fluid meets obstacles, or a lumen's wall.
std::optional<Bounds> bounds_of_cuts(const lattice::GridFlow& flow, bool of_obstacles) {
  Bounds mine;
  for (const geometry::Cut& cut : flow.voxels().cuts()) {
    if (cut.patch != geometry::border_patch && (cut.patch != geometry::wall_patch) == of_obstacles) {
      mine.add(flow.voxels().position(cut.node));
    }
  }
  Bounds all;
  for (const Bounds& part : flow.solver.team().each(mine)) {
    if (part.size().x >= 0) {
      all.add(part.low);
      all.add(part.high);
    }
  }
  return all.size().x >= 0 ? std::optional(all) : std::nullopt;
}

// The derivative along a line of samples, from both neighbours where both are fluid.
double slope(const std::vector<double>& places, int at, const std::function<double(int)>& value) {
  const int before = at > 0 && !std::isnan(value(at - 1)) ? at - 1 : at;
  const int after = at + 1 < std::ssize(places) && !std::isnan(value(at + 1)) ? at + 1 : at;
  return after > before ? (value(after) - value(before)) / (places[after] - places[before]) : 0;
}

class Sampler {
 public:
  Sampler(const lattice::Reported& run, const Box& box)
      : run_(run),
        box_(box),
        grid_(run.model.on_grid().voxels().grid()),
        size_(grid_.along_space(grid_.size)),
        metres_(run.setup.geometry.unit.metres),
        body_(bounds_of_cuts(run.model.on_grid(), true)) {
    const Bounds whole = {{}, box_.size};
    const Bounds target = body_ ? *body_ : bounds_of_cuts(run.model.on_grid(), false).value_or(whole);
    middle_ = node_at(run.summary.failure ? run.summary.failure->place : (target.low + target.high) / 2);
  }

  std::int64_t nodes_in(const Plane& plane) const {
    return std::int64_t{size_[plane.axes[0]]} * size_[plane.axes[1]];
  }

  Picture picture(const Plane& plane, std::size_t most_nodes) const {
    const auto [a, b] = plane.axes;
    const std::string& unit = run_.setup.geometry.unit.name;
    Picture picture = {fmt::format("Plane {} = {:.4g} {}", "xyz"[plane.normal],
                                   place_of(plane.normal, middle_[plane.normal]), unit),
                       {std::string(1, "xyz"[a]), std::string(1, "xyz"[b])},
                       unit};
    picture.fields = {{"Speed", "m/s", "", Field::Palette::spectrum},
                      {"Pressure", "Pa", "", Field::Palette::spectrum, Field::Range::trimmed},
                      {"Vorticity", "1/s", "How fast the fluid spins; anticlockwise is positive.",
                       Field::Palette::signed_values, Field::Range::trimmed}};
    // If the whole must be thinned, the body and its wake get a finer sheet of their own.
    const bool is_large = body_ && nodes_in(plane) > static_cast<std::int64_t>(most_nodes);
    add_sheet(picture, plane, {}, size_ - Int3{1, 1, 1}, is_large ? most_nodes / 3 : most_nodes);
    if (const std::optional<Bounds> near = body_ ? surroundings(picture, plane) : std::nullopt) {
      picture.focus = {Vec3{near->low[a], near->low[b], 0} / metres_,
                       Vec3{near->high[a], near->high[b], 0} / metres_};
      if (is_large) {
        add_sheet(picture, plane, node_at(near->low), node_at(near->high), most_nodes * 2 / 3);
      }
    }
    for (report::Mark& mark : lattice::marks_of(run_)) {
      if (node_at(mark.centre * metres_)[plane.normal] == middle_[plane.normal]) {
        mark.centre = {mark.centre[a], mark.centre[b], 0};
        picture.marks.push_back(mark);
      }
    }
    picture.fields.resize(run_.summary.believable() ? picture.fields.size() : 0);
    return picture;
  }

 private:
  double place_of(int axis, int node) const { return (grid_.origin[axis] + node * grid_.spacing) / metres_; }

  Int3 node_at(const Vec3& place) const {
    Int3 node;
    for (int axis = 0; axis < 3; ++axis) {
      const double cells = std::round((place[axis] - grid_.origin[axis]) / grid_.spacing);
      node[axis] = static_cast<int>(std::clamp(cells, 0.0, size_[axis] - 1.0));
    }
    return node;
  }

  // The body, with more room downstream. None if that is most of the plane.
  std::optional<Bounds> surroundings(const Picture& picture, const Plane& plane) const {
    Vec3 drift;
    for (std::size_t k = 0; k < picture.velocity[0].size(); ++k) {
      drift += std::isnan(picture.velocity[0][k]) ? Vec3{}
                                                  : Vec3{picture.velocity[0][k], picture.velocity[1][k], 0};
    }
    const double length = std::max(body_->size()[plane.axes[0]], body_->size()[plane.axes[1]]);
    const Vec3& box = box_.size;
    Bounds near = *body_;
    double share = 1;
    for (const int k : {0, 1}) {
      const int axis = plane.axes[k];
      const double wake = norm(drift) > 0 ? 6 * length * drift[k] / norm(drift) : 0;
      near.low[axis] = std::max(near.low[axis] - 2 * length + std::min(wake, 0.0), 0.0);
      near.high[axis] = std::min(near.high[axis] + 2 * length + std::max(wake, 0.0), box[axis]);
      share *= near.size()[axis] / box[axis];
    }
    return share > 0 && share < 0.6 ? std::optional(near) : std::nullopt;
  }

  std::vector<Sample> read(const std::vector<Int3>& places) const {
    const lattice::GridFlow& flow = run_.model.on_grid();
    std::vector<lbm::NodeId> nodes;
    std::vector<Sample> mine;
    for (std::size_t k = 0; k < places.size(); ++k) {
      if (const lbm::NodeId node = flow.voxels().find(grid_.along_grid(places[k]));
          flow.voxels().owns(node)) {
        nodes.push_back(node);
        mine.push_back({{{}, 0}, k});
      }
    }
    if (run_.summary.believable() && !nodes.empty()) {
      const std::vector<lbm::NodeFlow> flows = lbm::FlowMeter(flow.solver, nodes).now();
      for (std::size_t k = 0; k < flows.size(); ++k) {
        mine[k] = {flow.in_si(flows[k], flow.gauge()), mine[k].index};
      }
    }
    std::vector<Sample> all(places.size());
    for (const Sample& sample : flow.solver.team().joined(mine)) {
      all[sample.index] = sample;
    }
    return all;
  }

  void add_sheet(Picture& picture, const Plane& plane, const Int3& first, const Int3& last,
                 std::size_t most_nodes) const {
    const int a = plane.axes[0];
    const int b = plane.axes[1];
    // A periodic side may be one node long. It is shown as two.
    const auto count = [&](int axis) { return std::max(last[axis] - first[axis] + 1, 2); };
    const auto [columns, rows] = report::spread_lines(count(a), count(b), most_nodes);
    report::Sheet sheet = {static_cast<int>(columns.size()), static_cast<int>(rows.size()), {}, {}};
    std::vector<Int3> places;
    for (const int j : rows) {
      sheet.y.push_back(place_of(b, first[b] + j));
      for (const int i : columns) {
        Int3& place = places.emplace_back(middle_);
        place[a] = std::min(first[a] + i, last[a]);
        place[b] = std::min(first[b] + j, last[b]);
      }
    }
    for (const int i : columns) {
      sheet.x.push_back(place_of(a, first[a] + i));
    }
    const std::vector<Sample> samples = read(places);
    for (int k = 0; k < std::ssize(samples); ++k) {
      const int i = k % sheet.ni;
      const int j = k / sheet.ni;
      const Vec3& velocity = samples[k].velocity;
      const double spin = slope(sheet.x, i, [&](int at) { return samples[j * sheet.ni + at].velocity[b]; }) -
                          slope(sheet.y, j, [&](int at) { return samples[at * sheet.ni + i].velocity[a]; });
      picture.velocity[0].push_back(velocity[a]);
      picture.velocity[1].push_back(velocity[b]);
      picture.fields[0].values.push_back(norm(velocity));
      picture.fields[1].values.push_back(samples[k].pressure);
      picture.fields[2].values.push_back(std::isnan(velocity.x) ? Sample::none : spin / metres_);
    }
    picture.sheets.push_back(std::move(sheet));
  }

  const lattice::Reported& run_;
  const Box& box_;
  const geometry::Grid& grid_;
  Int3 size_;
  double metres_;
  std::optional<Bounds> body_;
  Int3 middle_;  // the node that all planes pass through
};

}  // namespace

report::Pictures pictures_of(const lattice::Reported& run, const Box& box) {
  const Sampler sampler(run, box);
  std::vector<Plane> planes = {{{0, 1}, 2}, {{0, 2}, 1}, {{1, 2}, 0}};
  planes.resize(run.setup.dimensions == 2 ? 1 : 3);
  std::ranges::stable_sort(planes, std::greater(),
                           [&](const Plane& plane) { return sampler.nodes_in(plane); });
  report::Pictures pictures;
  for (const Plane& plane : planes) {
    Picture picture = sampler.picture(plane, report::most_picture_nodes / planes.size());
    if (!std::ranges::all_of(picture.velocity[0], [](double value) { return std::isnan(value); })) {
      pictures.push_back(std::move(picture));
    }
  }
  return pictures;
}

}  // namespace bruit::box
