#include "steady/block_flow.hpp"

#include <cmath>
#include <utility>

namespace bruit::steady {

BlockFlow::BlockFlow(const lbm::Solver& solver, const Blocks& blocks, const Labels& labels)
    : solver_(solver),
      sums_(solver.device(), solver.team(), blocks.blocks.size(), true),
      changes_(solver.device(), blocks.blocks.size()) {
  for (int index = 0; index < solver.levels(); ++index) {
    levels_.push_back(list_members(blocks, labels[index], index));
  }
}

BlockFlow::Level BlockFlow::list_members(const Blocks& blocks, const std::vector<Label>& labels,
                                         int index) const {
  const int followers = static_cast<int>(blocks.blocks.size());
  const auto list_of = [&](const Label& label) { return label.counts ? label.block : followers; };
  std::vector<int> places(followers + 1);
  for (const Label& label : labels) {
    if (label.block >= 0) {
      ++places[list_of(label)];
    }
  }
  std::vector<Stretch> stretches;
  int count = 0;
  for (int list = 0; list <= followers; ++list) {
    if (places[list] > 0 && list < followers) {
      const Block& block = blocks.blocks[list];
      stretches.push_back(
          {list, count, count + places[list], static_cast<float>(std::pow(block.cell, 3) / block.volume)});
    }
    count += std::exchange(places[list], count);
  }
  std::vector<Member> members(count);
  const geometry::Voxels& voxels = solver_.level(index).voxels();
  const lbm::NodeId first = voxels.first_owned();
  for (const geometry::Span& span : voxels.spans()) {
    for (int k = 0; k < span.length; ++k) {
      if (const Label label = labels[span.first + k - first]; label.block >= 0) {
        const Vec3 offset =
            position_of(span.start + Int3{k, 0, 0}, index) - blocks.blocks[label.block].centre;
        members[places[list_of(label)]++] = {span.first + k, label.block, offset.as<float>()};
      }
    }
  }
  return {{solver_.device(), members}, {solver_.device(), stretches}};
}

std::vector<compute::Tally> BlockFlow::read(bool with_viscosity) {
  for (int index = 0; index < solver_.levels(); ++index) {
    const auto& [members, stretches] = levels_[index];
    compute::for_each(solver_.device(), std::ssize(stretches),
                      SumBlocks{solver_.level(index).reader(), members.data(), stretches.data(),
                                with_viscosity, sums_.data()});
  }
  return sums_.take();
}

void BlockFlow::change(const std::vector<BlockChange>& changes) {
  changes_.write(changes);
  for (int index = 0; index < solver_.levels(); ++index) {
    const lbm::Solver& level = solver_.level(index);
    const auto stress = static_cast<float>(std::ldexp(0.5 + 3 * level.state().viscosity, -index));
    compute::for_each(solver_.device(), std::ssize(levels_[index].members),
                      ChangeBlocks{level.reader(), levels_[index].members.data(), changes_.data(), stress});
  }
}

}  // namespace bruit::steady
