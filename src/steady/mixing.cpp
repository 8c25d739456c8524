#include "steady/mixing.hpp"

#include "core/solve_symmetric.hpp"

namespace bruit::steady {

std::vector<double> Mixing::mix(std::span<const double> errors, std::span<const double> aims) {
  constexpr std::size_t depth = 8;
  // The lattice has more to its state than the blocks show, so a blend must not reach far.
  constexpr double ridge = 0.01;
  const std::size_t rounds = rows_.size() / row_;
  std::array<std::array<double, depth>, depth> products = {};
  std::array<double, depth> right = {};
  double size = 0;
  for (std::size_t k = 0; k < errors_; ++k) {
    std::array<double, depth> gains = {};
    for (std::size_t i = 0; i < rounds; ++i) {
      gains[i] = errors[k] - rows_[i * row_ + k];
      right[i] += gains[i] * errors[k];
      for (std::size_t j = 0; j <= i; ++j) {
        products[i][j] += gains[i] * gains[j];
      }
    }
    size += errors[k] * errors[k];
  }
  for (std::size_t i = 0; i < depth; ++i) {
    products[i][i] += size > 0 ? ridge * size : 1;
    for (std::size_t j = 0; j < i; ++j) {
      products[j][i] = products[i][j];
    }
  }
  const auto shares = solve_symmetric(products, right);
  std::vector<double> blend(aims.begin(), aims.end());
  for (std::size_t i = 0; i < rounds; ++i) {
    for (std::size_t k = 0; k < blend.size(); ++k) {
      blend[k] += shares[i] * (rows_[i * row_ + errors_ + k] - aims[k]);
    }
  }
  rows_.insert(rows_.end(), errors.begin(), errors.end());
  rows_.insert(rows_.end(), aims.begin(), aims.end());
  rows_.erase(rows_.begin(), rows_.begin() + static_cast<std::ptrdiff_t>(rounds == depth ? row_ : 0));
  return blend;
}

// Every part holds them all, and keeps its share.
void Mixing::keep(parallel::Archive& archive, const parallel::Team& team) {
  std::size_t count = rows_.size();
  archive.keep("steady.mixed", count);
  rows_.resize(count);
  const std::span own = std::span(rows_)
                            .first(count * (team.part() + 1) / team.parts())
                            .subspan(count * team.part() / team.parts());
  archive.slices.push_back({"steady.rounds", compute::Device::cpu(), own.data(), own.size_bytes()});
  archive.when_restored.emplace_back(
      [this, own, team] { rows_ = team.joined(std::vector(own.begin(), own.end())); });
}

}  // namespace bruit::steady
