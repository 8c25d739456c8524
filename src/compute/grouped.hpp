// Lists of items on a device, laid out for a tally with one total for each list.
#pragma once

#include <vector>

#include "compute/buffer.hpp"
#include "compute/launch.hpp"

namespace bruit::compute {

// Each list is padded to whole runs with items that hold nothing but a valid `node`.
template <class Item>
class Grouped {
 public:
  Grouped(const Device& device, const std::vector<std::vector<Item>>& lists)
      : items_(device, 0), owners_(device, 0) {
    std::vector<Item> items;
    std::vector<int> owners;
    for (std::size_t list = 0; list < lists.size(); ++list) {
      items.insert(items.end(), lists[list].begin(), lists[list].end());
      while (items.size() % tally_run != 0) {
        Item blank;
        blank.node = items.back().node;
        items.push_back(blank);
      }
      owners.resize(items.size() / tally_run, static_cast<int>(list));
    }
    items_ = Buffer<Item>(device, items);
    owners_ = Buffer<int>(device, owners);
  }

  std::int64_t size() const { return static_cast<std::int64_t>(items_.size()); }
  std::size_t bytes() const { return items_.bytes() + owners_.bytes(); }
  const Item* items() const { return items_.data(); }
  const int* owners() const { return owners_.data(); }  // the list of each run

 private:
  Buffer<Item> items_;
  Buffer<int> owners_;
};

}  // namespace bruit::compute
