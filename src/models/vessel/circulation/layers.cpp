#include "models/vessel/circulation/layers.hpp"

#include <cmath>

#include "core/bisect.hpp"

namespace bruit::vessel {
namespace {

using geometry::Station;

double work_of(const Station& station, int level, bool in_lockstep) {
  return std::ldexp(station.area * station.length, (in_lockstep ? 3 : 4) * level);
}

// The ratio of the spacings at which the layers leave no more than that error.
double needed_ratio(std::span<const Layer> layers, const NextGrid& next) {
  return bisect(next.ratio, 100, [&](double ratio) { return error_of(layers, ratio) > next.error; });
}

// For each station, those that its zone takes in, with the overlap beyond.
std::vector<std::vector<std::size_t>> neighbours_of(std::span<const Station> stations) {
  std::vector<std::vector<std::size_t>> all(stations.size());
  for (std::size_t k = 0; k < stations.size(); ++k) {
    for (std::size_t other = 0; other < stations.size(); ++other) {
      if (stations[k].gap_to(stations[other].position) <= stations[k].width / 4) {
        all[k].push_back(other);
      }
    }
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

double step_work(std::span<const Station> stations, std::span<const int> levels, bool in_lockstep) {
  double sum = 0;
  for (std::size_t k = 0; k < stations.size(); ++k) {
    sum += work_of(stations[k], levels[k], in_lockstep);
  }
  return sum;
}

std::vector<bool> layers_to_refine(std::span<const Station> stations, std::span<const int> levels,
                                   std::span<const Layer> layers, const NextGrid& next) {
  // On the large grids that thin layers need. Levels lack the wavefront.
  constexpr double cost_of_levels = 1.4;
  constexpr double cost_of_border = 1.2;
  // A change of the levels shows in the next error bar, so it must be worth that.
  constexpr double least_saving = 1.25;
  const std::vector<std::vector<std::size_t>> neighbours = neighbours_of(stations);
  const auto cost = [&](const std::vector<bool>& chosen) {
    std::vector<int> raised(levels.begin(), levels.end());
    for (std::size_t k = 0; k < stations.size(); ++k) {
      for (const std::size_t other : neighbours[k]) {
        raised[other] = std::max(raised[other], chosen[k] ? levels[k] + 1 : 0);
      }
    }
    std::vector<Layer> finer(layers.begin(), layers.end());
    for (std::size_t k = 0; k < stations.size(); ++k) {
      finer[k].coarseness /= std::pow(4, raised[k] - levels[k]);
    }
    const auto [coarsest, finest] = std::ranges::minmax(raised);
    return step_work(stations, raised, next.in_lockstep) * std::pow(needed_ratio(finer, next), 4) *
           (finest > coarsest ? cost_of_levels : 1) * std::pow(cost_of_border, finest - coarsest);
  };

  const double ratio = needed_ratio(layers, next);
  std::vector<double> worths;
  for (const std::vector<std::size_t>& near : neighbours) {
    double error = 0;
    double work = 0;
    for (const std::size_t k : near) {
      error += layers[k].error(ratio);
      work += work_of(stations[k], levels[k], next.in_lockstep);
    }
    worths.push_back(work > 0 ? error / work : 0);
  }

  std::vector<bool> best(stations.size());
  double least_cost = cost(best) / least_saving;
  const int coarsest = std::ranges::min(levels);
  constexpr int thresholds = 32;
  for (int step = 0; step < thresholds; ++step) {
    const double least_worth = std::ranges::max(worths) * std::exp2(-step / 3.0);
    for (const bool drops_coarsest : {false, true}) {
      std::vector<bool> chosen(stations.size());
      for (std::size_t k = 0; k < stations.size(); ++k) {
        chosen[k] = worths[k] > least_worth || (drops_coarsest && levels[k] == coarsest);
      }
      if (const double own = cost(chosen); own < least_cost) {
        least_cost = own;
        best = chosen;
      }
    }
  }
  return best;
}

}  // namespace bruit::vessel
