#include "lattice/ladder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bruit::lattice {
namespace {

void keep_if_known(parallel::Archive& archive, const std::string& name, std::optional<double>& value) {
  std::vector<double> values(value ? 1 : 0, value.value_or(0));
  archive.keep(name, values);
  value = values.empty() ? std::nullopt : std::optional(values[0]);
}

template <class Item>
void keep_count(parallel::Archive& archive, const std::string& name, std::vector<Item>& items) {
  std::size_t count = items.size();
  archive.keep(name, count);
  items.resize(count);
}

void keep_zones(parallel::Archive& archive, std::vector<geometry::Zone>& zones) {
  constexpr std::size_t each = 8;
  std::vector<double> numbers;
  for (const auto& [from, to, radius, level, has_round_ends] : zones) {
    numbers.insert(numbers.end(),
                   {from.x, from.y, from.z, to.x, to.y, to.z, radius, static_cast<double>(level)});
  }
  archive.keep("ladder.zones", numbers);
  zones.resize(numbers.size() / each);
  for (std::size_t k = 0; k < zones.size(); ++k) {
    const double* row = &numbers[each * k];
    zones[k] = {{row[0], row[1], row[2]}, {row[3], row[4], row[5]}, row[6], static_cast<int>(row[7])};
  }
}

}  // namespace

// Of a coarser grid's figures, only these parts are used again.
void Ladder::keep(parallel::Archive& archive) {
  archive.keep("ladder.failures", failures);
  archive.keep("ladder.starts_from_rest", starts_from_rest);
  archive.keep("ladder.in_lockstep", in_lockstep);
  archive.keep("ladder.settling_tolerance", settling_tolerance);
  std::vector<std::string> texts = {answer};
  archive.keep("ladder.answer", texts);
  answer = texts.at(0);
  keep_zones(archive, zones);
  archive.keep("ladder.dropped_levels", dropped_levels);
  std::vector<double> changes =
      first_cycle ? std::vector{first_cycle->means, first_cycle->extremes} : std::vector<double>();
  archive.keep("ladder.first_cycle", changes);
  first_cycle = changes.empty() ? std::nullopt : std::optional(FirstCycle{changes[0], changes.at(1)});
  keep_count(archive, "ladder.finished", finished);
  for (std::size_t k = 0; k < finished.size(); ++k) {
    Rung& rung = finished[k];
    const std::string name = fmt::format("ladder.{}", k);
    archive.keep(name + ".spacing", rung.spacing);
    archive.keep(name + ".finest_spacing", rung.finest_spacing);
    archive.keep(name + ".fluid_nodes", rung.fluid_nodes);
    archive.keep(name + ".length", rung.length);
    keep_if_known(archive, name + ".error", rung.error);
    keep_count(archive, name + ".figures", rung.figures);
    for (std::size_t n = 0; n < rung.figures.size(); ++n) {
      Figure& figure = rung.figures[n];
      archive.keep(fmt::format("{}.{}.path", name, n), figure.path);
      archive.keep(fmt::format("{}.{}.value", name, n), figure.value);
      keep_if_known(archive, fmt::format("{}.{}.first_cycle", name, n), figure.first_cycle);
    }
  }
}

// A steady flow's bar falls with the square of the spacing. Any other falls only about as the spacing does,
// and a small ratio magnifies the noise in it.
double next_ratio(std::optional<double> grid_error, double tolerance, bool is_steady) {
  if (!grid_error) {
    return Ladder::usual_ratio;
  }
  constexpr double aim = 0.75;
  const double excess = *grid_error / tolerance;
  return std::clamp(is_steady ? std::sqrt(excess) : excess / aim, Ladder::least_ratio, Ladder::usual_ratio);
}

}  // namespace bruit::lattice
