// Keeps two levels in step across their border. node/border.hpp gives the method.
#pragma once

#include <optional>
#include <string>

#include "compute/grouped.hpp"
#include "lbm/border/border_plan.hpp"
#include "parallel/archive.hpp"
#include "parallel/shared_tallies.hpp"

namespace bruit::lbm {

// A level's flow, and the queue that takes its work.
struct BorderSide {
  const compute::Device& queue;
  Reader reader;
};

// Its calls queue their work, and every part makes the same ones.
class Border {
 public:
  Border(const compute::Device& device, const parallel::Team& team, const BorderPlan& plan);

  // Before the coarser level's first step, and after each.
  void read_coarser(const BorderSide& coarser, const compute::Device& finer_queue);
  // After the first of the finer level's two steps, and after the second.
  void fill_halfway(const BorderSide& finer);
  void fill_both(const BorderSide& coarser, const BorderSide& finer);

  // After a task has changed the flows of both levels, and their step has grown by `ratio`.
  void renew(const Reader& coarser, double ratio);
  void keep(parallel::Archive& archive, const std::string& prefix, const Reader& coarser);
  std::size_t bytes() const { return to_coarser_.bytes() + to_finer_.bytes(); }

 private:
  struct Transfer {
    Transfer(const compute::Device& device, const TransferPlan& plan);
    std::size_t bytes() const { return donors.bytes() + flows.bytes() + receivers.bytes() + terms.bytes(); }

    compute::Buffer<NodeId> donors;
    compute::Buffer<DonorFlow> flows;  // of those, and then of other parts' donors
    compute::Grouped<Receiver> receivers;
    compute::Buffer<BorderTerm> terms;
    std::optional<parallel::Halo> halo;
  };

  std::vector<Balance> settled_balances(const Reader& reader);
  void read(Transfer& transfer, const BorderSide& side);
  void fill(const Transfer& transfer, const BorderSide& side, DonorFlow::When when);

  compute::Device device_;
  Transfer to_coarser_;
  Transfer to_finer_;
  compute::Buffer<Balance> balances_;
  parallel::SharedTallies sums_;
  compute::Mark coarser_read_;
};

}  // namespace bruit::lbm
