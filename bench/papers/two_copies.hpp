// The basic and the indirect solver of Nita, Itu and Suciu.
#pragma once

#include <vector>

#include "compute/buffer.hpp"
#include "papers/launch.hpp"
#include "papers/problems.hpp"
#include "papers/two_copies_tasks.hpp"

namespace bruit::papers {

class TwoCopies {
 public:
  enum class Version { basic, indirect };

  // The fluid starts at rest.
  TwoCopies(const compute::Device& device, const Problem& problem, Version version);

  // Queues the steps. The launch must be on the solver's GPU, or with any number of the CPU's threads.
  void advance(const Launch& launch, int steps);
  std::vector<lbm::NodeFlow> flow() const;

 private:
  struct Tables;

  static Tables make_tables(const Problem& problem, Version version);
  TwoCopies(const compute::Device& device, const Int3& size, Version version, const Tables& tables);

  compute::Device device_;
  Version version_;
  compute::Buffer<std::int32_t> slot_of_node_;
  compute::Buffer<std::int32_t> slot_of_;
  compute::Buffer<std::int32_t> wall_of_;
  compute::Buffer<WallNode> walls_;
  compute::Buffer<double> arrived_;
  compute::Buffer<double> leaving_;
  compute::Buffer<double> macroscopic_;
  Fields fields_;
};

}  // namespace bruit::papers
