// The flow at chosen nodes, or at all that a part owns: now, or as a mean over time kept on the device.
#pragma once

#include <vector>

#include "lbm/solver.hpp"

namespace bruit::lbm {

class FlowMeter {
 public:
  FlowMeter(const Solver& solver, const std::vector<NodeId>& nodes)
      : solver_(solver), nodes_(solver.device(), nodes), flows_(solver.device(), nodes.size()) {}
  explicit FlowMeter(const Solver& solver)
      : solver_(solver), nodes_(solver.device(), 0), flows_(solver.device(), solver.nodes()) {}

  // Queues the present flow as one more sample of the mean.
  void sample(double weight = 1) {
    const AddFlow task = {solver_.reader(), nodes_.size() == 0 ? nullptr : nodes_.data(),
                          solver_.layout().view().first, samples_ / (samples_ + weight), flows_.data()};
    compute::for_each(solver_.device(), static_cast<std::int64_t>(flows_.size()), task);
    samples_ += weight;
  }
  std::vector<NodeFlow> mean() const { return flows_.read(); }
  const NodeFlow* on_device() const { return flows_.data(); }

  void copy_from(const FlowMeter& other) {
    solver_.device().copy(flows_.data(), other.flows_.data(), flows_.bytes());
    samples_ = other.samples_;
  }
  void keep(parallel::Archive& archive, const std::string& name) {
    archive.keep(name + ".samples", samples_);
    archive.slices.push_back({name, solver_.device(), flows_.data(), flows_.bytes()});
  }

  // Forgets the mean.
  std::vector<NodeFlow> now() {
    samples_ = 0;
    sample();
    return mean();
  }

 private:
  const Solver& solver_;
  compute::Buffer<NodeId> nodes_;
  compute::Buffer<NodeFlow> flows_;
  double samples_ = 0;
};

}  // namespace bruit::lbm
