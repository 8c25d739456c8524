// The flow through plane figures, and the mean pressure on them.
#pragma once

#include "lattice/flow/grid_flow.hpp"

namespace bruit::lattice {

class SectionReader {
 public:
  struct Value {
    double flow = 0;      // along the figure's normal
    double pressure = 0;  // NaN if the figure is too small to hold a node
  };

  SectionReader(const GridFlow& flow, const std::vector<geometry::Opening>& figures);

  std::size_t device_bytes() const;
  std::vector<Value> read();

 private:
  const GridFlow& flow_;
  std::vector<double> areas_;
  std::vector<double> read_shares_;                       // of each figure, where its pressure is read
  std::vector<compute::Grouped<lbm::ProbeNode>> probes_;  // for each level
  parallel::SharedTallies readings_;
};

}  // namespace bruit::lattice
