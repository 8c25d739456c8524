#include "lbm/border/border.hpp"

#include <numeric>

namespace bruit::lbm {

Border::Transfer::Transfer(const compute::Device& device, const TransferPlan& plan)
    : donors(device, plan.donors),
      flows(device, plan.numbering.size()),
      receivers(device, plan.receivers),
      terms(device, plan.terms) {
  std::vector<std::int64_t> numbers(sizeof(DonorFlow) / sizeof(float));
  std::iota(numbers.begin(), numbers.end(), 0);
  halo = plan.numbering.halo(device, flows.data(), sizeof(float), static_cast<int>(numbers.size()), numbers);
}

Border::Border(const compute::Device& device, const parallel::Team& team, const BorderPlan& plan)
    : device_(device),
      to_coarser_(device, plan.to_coarser),
      to_finer_(device, plan.to_finer),
      balances_(device, plan.to_finer.receivers.size()),
      sums_(device, team, balances_.size(), to_coarser_.receivers.size() + to_finer_.receivers.size() > 0) {}

void Border::read(Transfer& transfer, const BorderSide& side) {
  const std::int64_t donors = std::ssize(transfer.donors);
  compute::for_each(side.queue, donors + (&transfer == &to_finer_ ? std::ssize(balances_) : 0),
                    ReadDonors{side.reader, transfer.donors.data(), transfer.flows.data(), donors,
                               sums_.data(), balances_.data()});
  parallel::exchange(transfer.halo);
}

void Border::fill(const Transfer& transfer, const BorderSide& side, DonorFlow::When when) {
  const FillReceivers task = {side.reader,
                              transfer.receivers.items(),
                              transfer.receivers.owners(),
                              transfer.terms.data(),
                              transfer.flows.data(),
                              balances_.data(),
                              &transfer == &to_finer_ ? 1.0 : -1.0,
                              when};
  compute::tally(side.queue, transfer.receivers.size(), task, sums_.data());
}

void Border::read_coarser(const BorderSide& coarser, const compute::Device& finer_queue) {
  coarser.queue.follow(finer_queue.mark());
  read(to_finer_, coarser);
  coarser_read_ = coarser.queue.mark();
}

void Border::fill_halfway(const BorderSide& finer) {
  finer.queue.follow(coarser_read_);
  fill(to_finer_, finer, DonorFlow::halfway);
}

void Border::fill_both(const BorderSide& coarser, const BorderSide& finer) {
  finer.queue.follow(coarser_read_);
  read(to_coarser_, finer);
  coarser.queue.follow(finer.queue.mark());
  fill(to_finer_, finer, DonorFlow::now);
  fill(to_coarser_, coarser, DonorFlow::now);
  sums_.queue_totals();
}

std::vector<Balance> Border::settled_balances(const Reader& reader) {
  compute::for_each(device_, std::ssize(balances_),
                    ReadDonors{reader, nullptr, nullptr, 0, sums_.data(), balances_.data()});
  return balances_.read();
}

void Border::renew(const Reader& coarser, double ratio) {
  std::vector<Balance> balances = settled_balances(coarser);
  // Both offsets make up for errors in the flow, and so grow as it does.
  for (Balance& balance : balances) {
    balance = {ratio * balance.gained, ratio * balance.lean};
  }
  balances_.write(balances);
  read(to_finer_, {device_, coarser});
}

void Border::keep(parallel::Archive& archive, const std::string& prefix, const Reader& coarser) {
  std::vector<Balance> balances = settled_balances(coarser);
  for (const auto& [name, part] :
       {std::pair("border.gained", &Balance::gained), {"border.lean", &Balance::lean}}) {
    std::vector<double> values(balances.size());
    std::ranges::transform(balances, values.begin(), part);
    archive.keep(prefix + name, values);
    for (std::size_t k = 0; k < balances.size(); ++k) {
      balances[k].*part = values.at(k);
    }
  }
  balances_.write(balances);
  archive.slices.push_back({prefix + "border.donors", device_, to_finer_.flows.data(),
                            to_finer_.donors.size() * sizeof(DonorFlow)});
}

}  // namespace bruit::lbm
