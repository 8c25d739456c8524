#include "parallel/split.hpp"

#include <algorithm>
#include <numeric>

namespace bruit::parallel {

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
