// A flow problem in a vessel, before any grid is chosen. Everything is in SI.
#pragma once

#include <memory>
#include <variant>

#include "geometry/centre_lines.hpp"
#include "lattice/flow/scales.hpp"
#include "models/vessel/circulation/conditions.hpp"

namespace bruit::vessel {

class Vessel {
 public:
  // One condition for each of the shape's openings. Throws InputError if fluid has no way out.
  Vessel(std::shared_ptr<const geometry::Shape> shape, const lattice::Fluid& fluid,
         std::vector<Condition> conditions);

  const geometry::Shape& shape() const { return *shape_; }
  const lattice::Fluid& fluid() const { return fluid_; }
  const geometry::CentreLines& lines() const { return lines_; }

  int opening_count() const { return static_cast<int>(conditions_.size()); }
  const geometry::Opening& opening(int index) const { return shape_->openings()[index]; }
  const std::string& name(int index) const { return conditions_[index].name; }

  // Each is null unless the opening is of that kind. With steady inflow a Windkessel is its total
  // resistance, and when every outlet has a share the largest holds zero pressure instead.
  const Inflow* inflow(int index) const { return std::get_if<Inflow>(&conditions_[index].rule); }
  const Windkessel* windkessel(int index) const { return std::get_if<Windkessel>(&conditions_[index].rule); }
  const Share* share(int index) const { return std::get_if<Share>(&conditions_[index].rule); }
  // For an outlet that has one. A new vessel would trace its centre lines again.
  void set_windkessel(int index, const Windkessel& values) {
    std::get<Windkessel>(conditions_[index].rule) = values;
  }

  // The one with the largest mean flow, from which pressure drops are measured.
  int main_inlet() const { return main_inlet_; }
  double period() const { return period_; }  // 0 when steady
  double total_inflow(double time) const;
  bool is_one_lumen() const;

 private:
  void simplify_outlets();
  void check_ways_out() const;

  std::shared_ptr<const geometry::Shape> shape_;
  lattice::Fluid fluid_;
  std::vector<Condition> conditions_;
  double period_ = 0;
  int main_inlet_ = 0;
  geometry::CentreLines lines_;
};

}  // namespace bruit::vessel
