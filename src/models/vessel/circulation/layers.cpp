#include "models/vessel/circulation/layers.hpp"

#include <cmath>
#include <functional>

#include "core/bisect.hpp"

namespace bruit::vessel {
namespace {

using geometry::Station;

double size_of(const Station& station, int level, int power) {
  return std::ldexp(station.area * station.length, power * level);
}

// The ratio of the spacings at which the layers leave no more than that error.
double needed_ratio(std::span<const Layer> layers, const NextGrid& next) {
  return bisect(next.ratio, 100, [&](double ratio) { return error_of(layers, ratio) > next.error; });
}

// Each station's error for each update that it takes. Both are summed over a stretch as long as it is wide,
// since a shorter level would be mostly border.
std::vector<double> worths(std::span<const Station> stations, std::span<const int> levels,
                           std::span<const Layer> layers, double ratio) {
  std::vector<double> all;
  for (const Station& station : stations) {
    double error = 0;
    double updates = 0;
    for (std::size_t k = 0; k < stations.size(); ++k) {
      if (station.gap_to(stations[k].position) <= 0) {
        error += layers[k].error(ratio);
        updates += size_of(stations[k], levels[k], 4);
      }
    }
    all.push_back(updates > 0 ? error / updates : 0);
  }
  return all;
}

}  // namespace

void Layer::add(const Layer& other) {
  largest += other.largest;
  coarseness += largest > 0 ? (other.coarseness - coarseness) * other.largest / largest : 0;
}

double error_of(std::span<const Layer> layers, double ratio) {
  double sum = 0;
  for (const Layer& layer : layers) {
    sum += layer.error(ratio);
  }
  return sum;
}

double grid_size(std::span<const Station> stations, std::span<const int> levels, int power) {
  double sum = 0;
  for (std::size_t k = 0; k < stations.size(); ++k) {
    sum += size_of(stations[k], levels[k], power);
  }
  return sum;
}

std::vector<int> refine_layers(std::span<const Station> stations, std::span<const int> levels,
                               std::span<const Layer> layers, const NextGrid& next) {
  constexpr double cost_of_border = 1.2;
  // A change of the levels shows in the next error bar, so it must be worth that.
  constexpr double least_saving = 1.25;
  const auto cost = [&](std::span<const int> its_levels, std::span<const Layer> its_layers) {
    const auto [coarsest, finest] = std::ranges::minmax(its_levels);
    return grid_size(stations, its_levels, 4) * std::pow(needed_ratio(its_layers, next), 4) *
           std::pow(cost_of_border, finest - coarsest);
  };
  const double most_nodes = grid_size(stations, levels, 3) * std::pow(next.room / next.ratio, 3);
  std::vector<int> best(levels.begin(), levels.end());
  double least_cost = cost(levels, layers) / least_saving;
  const auto consider = [&](const std::function<bool(std::size_t)>& is_raised) {
    std::vector<int> raised(levels.begin(), levels.end());
    std::vector<Layer> finer(layers.begin(), layers.end());
    for (std::size_t k = 0; k < raised.size(); ++k) {
      raised[k] += is_raised(k) ? 1 : 0;
      finer[k].coarseness /= is_raised(k) ? 4 : 1;
    }
    if (const double own = cost(raised, finer);
        own < least_cost && grid_size(stations, raised, 3) <= most_nodes) {
      least_cost = own;
      best = raised;
    }
  };
  const std::vector<double> worth = worths(stations, levels, layers, needed_ratio(layers, next));
  const int coarsest = std::ranges::min(levels);
  constexpr int thresholds = 32;
  for (int step = 1; step <= thresholds; ++step) {
    const double least = std::ranges::max(worth) * std::exp2(-step / 3.0);
    consider([&](std::size_t k) { return worth[k] > least; });
    consider([&](std::size_t k) { return worth[k] > least || levels[k] == coarsest; });
  }
  return best;
}

}  // namespace bruit::vessel
