#include "lattice/means.hpp"

#include <fmt/format.h>

namespace bruit::lattice {

std::int64_t Means::next_sample(std::int64_t step) const {
  return setup_.output.average_from
             ? sampling_.step_of(std::max<std::int64_t>(sampling_.first_after(step), 1))
             : never;
}

void Means::sample() {
  const std::int64_t sample = sampling_.first_after(flow_.steps()) - 1;
  started(running_).add(sample);
  if (sampling_.ends_cycle(sample)) {
    started(whole_cycles_).copy_from(*running_);
  }
}

void Means::keep(parallel::Archive& archive) {
  const std::int64_t first = sampling_.step_of(1);
  if (!setup_.output.average_from || first > flow_.steps()) {
    return;
  }
  const std::vector<double> from = {static_cast<double>(first)};
  if (archive.restores && archive.numbers["mean.first_step"] != from) {
    setup_.refuse("output.average_from", fmt::format("the checkpoint holds no mean from that time; put back "
                                                     "the earlier value, or start after {:.6g} s",
                                                     flow_.time()));
  }
  archive.numbers["mean.first_step"] = from;
  archive.numbers["mean.from"] = {*setup_.output.average_from};
  for (std::optional<MeanFlow>* kept : {&running_, &whole_cycles_}) {
    const std::string name = kept == &running_ ? "mean.running" : "mean.whole_cycles";
    if (archive.restores ? archive.numbers.contains(name + ".gauge") : kept->has_value()) {
      started(*kept).keep(archive, name);
    }
  }
}

}  // namespace bruit::lattice
