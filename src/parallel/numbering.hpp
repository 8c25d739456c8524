// Where a part keeps its share of a long list: a stretch of it, and after that single items from anywhere.
#pragma once

#include <functional>
#include <optional>
#include <unordered_map>

#include <cstdint>
#include <vector>
#include "parallel/halo.hpp"

namespace bruit::parallel {

class Numbering {
 public:
  // The parts own the list's items in order. This one owns those from `first` to `end`, and also holds ghosts
  // of `before` items before them and of `after` after them.
  Numbering(Team team, int first, int end, int before = 0, int after = 0)
      : team_(std::move(team)),
        first_(first),
        end_(end),
        first_held_(first - before),
        end_held_(end + after) {}

  int first() const { return first_; }
  int end() const { return end_; }
  int size() const { return end_held_ - first_held_ + static_cast<int>(strays_.size()); }

  // An item that is not held yet gets a ghost.
  int place_of(int item) {
    return item >= first_held_ && item < end_held_ ? item - first_held_ : stray_place(item);
  }
  int owned_place(int item) const { return item - first_held_; }
  int item_at(int place) const {
    return place < end_held_ - first_held_ ? first_held_ + place : strays_[place - (end_held_ - first_held_)];
  }

  // Fills the ghosts of an array in which an item's elements are at step * place + each of `offsets`. All
  // parts call this, once they have placed every item. A single part needs none.
  std::optional<Halo> halo(const compute::Device& device, void* array, int element_bytes, int step,
                           const std::vector<std::int64_t>& offsets) const;

 private:
  int stray_place(int item);

  Team team_;
  int first_;
  int end_;
  int first_held_;
  int end_held_;
  std::vector<int> strays_;
  std::unordered_map<int, int> stray_places_;
};

// Cuts a row of layers into stretches of equal weight.
// The first layer of each part, and then the number of layers. Each cut is the one nearest to its even share
// that leaves every part `least` layers, of which there must be enough.
std::vector<int> split_evenly(const std::vector<std::int64_t>& weights, int parts, int least);

}  // namespace bruit::parallel
