#include "parallel/shared_tallies.hpp"

#include "parallel/tasks.hpp"

namespace bruit::parallel {

SharedTallies::SharedTallies(const compute::Device& device, const Team& team, std::size_t count, bool adds)
    : device_(device), team_(team), own_(device, count), others_(device, count * (team.parts() - 1)) {
  const std::vector<int> adders = team.each(adds ? 1 : 0);
  for (int part = 0; part < team.parts(); ++part) {
    if (part != team.part() && adds) {
      outgoing_.push_back({part, own_.data(), own_.bytes()});
    }
    if (part != team.part() && adders[part] != 0) {
      incoming_.push_back({part, others_.data() + incoming_.size() * count, own_.bytes()});
    }
  }
}

void SharedTallies::queue_totals() {
  if (team_.parts() > 1) {
    team_.transport().send(device_, outgoing_);
    team_.transport().receive(device_, incoming_);
    const auto count = static_cast<int>(own_.size());
    compute::for_each(device_, count,
                      AddTallies{own_.data(), others_.data(), count, static_cast<int>(incoming_.size())});
  }
}

std::vector<compute::Tally> SharedTallies::take() {
  queue_totals();
  std::vector<compute::Tally> totals = own_.read();
  own_.clear();
  return totals;
}

}  // namespace bruit::parallel
