#include "parallel/numbering.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace bruit::parallel {

int Numbering::stray_place(int item) {
  const auto [entry, is_new] = stray_places_.try_emplace(item, size());
  if (is_new) {
    strays_.push_back(item);
  }
  return entry->second;
}

std::optional<Halo> Numbering::halo(const compute::Device& device, void* array, int element_bytes, int step,
                                    const std::vector<std::int64_t>& offsets) const {
  if (team_.parts() == 1) {
    return std::nullopt;
  }
  struct Wish {
    int part;
    int item;
  };
  const std::vector<int> ends = team_.each(end_);
  std::map<int, Route> incoming;
  std::map<int, Route> outgoing;
  const auto add = [&](std::map<int, Route>& routes, int part, int place) {
    routes[part].part = part;
    for (const std::int64_t offset : offsets) {
      routes[part].elements.push_back(std::int64_t{step} * place + offset);
    }
  };
  std::vector<Wish> wishes;
  for (int place = 0; place < size(); ++place) {
    if (const int item = item_at(place); item < first_ || item >= end_) {
      wishes.push_back({team_.part(), item});
      add(incoming, static_cast<int>(std::ranges::upper_bound(ends, item) - ends.begin()), place);
    }
  }
  for (const Wish& wish : team_.joined(wishes)) {
    if (wish.item >= first_ && wish.item < end_) {
      add(outgoing, wish.part, owned_place(wish.item));
    }
  }
  // A transport may count on traffic both ways.
  const auto listed = [&](std::map<int, Route>& routes, const std::map<int, Route>& others) {
    for (const auto& [part, route] : others) {
      routes[part].part = part;
    }
    std::vector<Route> list;
    list.reserve(routes.size());
    for (const auto& [part, route] : routes) {
      list.push_back(route);
    }
    return list;
  };
  return Halo(device, team_, array, element_bytes, listed(outgoing, incoming), listed(incoming, outgoing));
}

std::vector<int> split_evenly(const std::vector<std::int64_t>& weights, int parts, int least) {
  const int layers = static_cast<int>(weights.size());
  std::vector<std::int64_t> before(layers + 1);
  std::partial_sum(weights.begin(), weights.end(), before.begin() + 1);
  std::vector<int> cuts = {0};
  for (int part = 1; part < parts; ++part) {
    const std::int64_t share = before.back() * part / parts;
    int cut = static_cast<int>(std::ranges::lower_bound(before, share) - before.begin());
    cut -= cut > 0 && share - before[cut - 1] < before[cut] - share ? 1 : 0;
    cuts.push_back(std::clamp(cut, cuts.back() + least, layers - (parts - part) * least));
  }
  cuts.push_back(layers);
  return cuts;
}

}  // namespace bruit::parallel
