// The work that exchanges between parts do on a device.
#pragma once

#include "compute/launch.hpp"

namespace bruit::parallel {

template <class Word>
struct MoveElements {
  Word* array;
  Word* packed;
  const std::int64_t* elements;
  bool packs;

  BRUIT_INLINE void operator()(std::int64_t i) const {
    if (packs) {
      packed[i] = array[elements[i]];
    } else {
      array[elements[i]] = packed[i];
    }
  }
};

struct AddTallies {
  compute::Tally* totals;
  const compute::Tally* others;  // [other][total]
  int count;
  int other_count;

  BRUIT_INLINE void operator()(std::int64_t i) const {
    for (int other = 0; other < other_count; ++other) {
      totals[i].add(others[other * count + i]);
    }
  }
};

}  // namespace bruit::parallel
