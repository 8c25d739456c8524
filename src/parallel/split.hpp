// Cuts a row of layers into stretches of equal weight.
#pragma once

#include <cstdint>
#include <vector>

namespace bruit::parallel {

// The first layer of each part, and then the number of layers. Each cut is the one nearest to its even share
// that leaves every part `least` layers, of which there must be enough.
std::vector<int> split_evenly(const std::vector<std::int64_t>& weights, int parts, int least);

}  // namespace bruit::parallel
