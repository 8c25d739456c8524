#include "geometry/closing/naming.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <span>

namespace bruit::geometry::closing {
namespace {

// Sorts by area (key 0) or a coordinate (keys 1 to 3), then each run of near ties by the next key.
// A comparison with a tolerance would not be a strict order.
void sort_from_key(std::span<std::size_t> order, const std::vector<Opening>& openings, int key) {
  const auto value = [&](std::size_t i) {
    return key == 0 ? -openings[i].area : openings[i].centre[key - 1];
  };
  const auto margin = [&](std::size_t i) {
    return key == 0 ? 1e-3 * openings[i].area : 0.05 * openings[i].radius();
  };
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return value(a) < value(b); });
  std::size_t first = 0;
  for (std::size_t i = 1; i <= order.size() && key < 3; ++i) {
    if (i == order.size() || value(order[i]) - value(order[i - 1]) > margin(order[i])) {
      sort_from_key(order.subspan(first, i - first), openings, key + 1);
      first = i;
    }
  }
}

}  // namespace

std::vector<std::size_t> order_openings(const std::vector<Opening>& openings) {
  std::vector<std::size_t> order(openings.size());
  std::iota(order.begin(), order.end(), 0);
  sort_from_key(order, openings, 0);
  return order;
}

void name_openings(std::vector<Opening>& openings) {
  std::map<std::string, int> uses;
  for (const Opening& opening : openings) {
    ++uses[opening.name];
  }
  std::map<std::string, int> last_number;
  for (Opening& opening : openings) {
    if (opening.name.empty() || uses[opening.name] > 1) {
      const std::string stem = opening.name.empty() ? "opening" : opening.name;
      do {
        opening.name = fmt::format("{}_{}", stem, ++last_number[stem]);
      } while (uses.contains(opening.name));
    }
  }
}

}  // namespace bruit::geometry::closing
