// The forces on a box's walls and obstacles over time, in SI.
#pragma once

#include <fmt/format.h>

#include <functional>

#include "lattice/flow/flow.hpp"
#include "lbm/measure/forces.hpp"
#include "models/box/case.hpp"
#include "run/model.hpp"

namespace bruit::box {

class Forces : public Monitor {
 public:
  struct Body {
    std::string name;  // empty for an opening, which has no force
    bool is_obstacle = false;
    std::array<Series, 4> loads = {};  // the force along x, y and z, and the moment about z
  };

  // `read` gives a load for each of the box's boundaries, each obstacle, and all together.
  Forces(const lattice::Flow& flow, const Box& box, std::int64_t interval,
         std::function<std::vector<lbm::Load>()> read)
      : flow_(flow), interval_(interval), read_(std::move(read)) {
    for (const Box::Boundary& boundary : box.boundaries) {
      bodies_.push_back({boundary.kind == Box::Boundary::Kind::wall ? boundary.name : ""});
    }
    for (const Box::Obstacle& obstacle : box.obstacles) {
      bodies_.push_back({obstacle.name, true});
    }
    bodies_.push_back({"total"});
  }

  std::int64_t next_sample(std::int64_t step) const override {
    return (step + interval_) / interval_ * interval_;
  }

  // Does nothing if the present flow has been read.
  void sample() override {
    if (const std::vector<double>& times = bodies_[0].loads[0].times;
        !times.empty() && times.back() == flow_.time()) {
      return;
    }
    const std::vector<lbm::Load> loads = read_();
    for (std::size_t k = 0; k < 4 * loads.size(); ++k) {
      bodies_[k / 4].loads[k % 4].add(
          flow_.time(), k % 4 < 3 ? loads[k / 4].force[static_cast<int>(k % 4)] : loads[k / 4].moment);
    }
  }

  void keep(parallel::Archive& archive) override {
    for (std::size_t k = 0; k < 4 * bodies_.size(); ++k) {
      archive.keep(fmt::format("box.body.{}.load.{}", k / 4, k % 4), bodies_[k / 4].loads[k % 4]);
    }
  }

  const std::vector<Body>& bodies() const { return bodies_; }

 private:
  lattice::Flow flow_;
  std::int64_t interval_;
  std::function<std::vector<lbm::Load>()> read_;
  std::vector<Body> bodies_;
};

}  // namespace bruit::box
