#include "lattice/probes.hpp"

#include <algorithm>
#include <iterator>

#include "case/text.hpp"

namespace bruit::lattice {
namespace {

constexpr std::array<const char*, 4> component_names = {"u_m_s", "v_m_s", "w_m_s", "pressure_pa"};

std::vector<Vec3> probe_places(const Flow& flow, const Case& setup) {
  std::vector<Vec3> places;
  for (const Case::Probe& probe : setup.probes) {
    places.push_back(probe.at);
    if (!flow.at({probe.at}).any_inside()) {
      setup.refuse("probes." + toml_key(probe.name),
                   place_text(probe.at, setup.geometry.unit) + " is not in the fluid; move it");
    }
  }
  return places;
}

std::vector<Vec3> places_along(const Case::Line& line) {
  std::vector<Vec3> places(line.points);
  for (int k = 0; k < line.points; ++k) {
    places[k] = line.from + (line.to - line.from) * (k / (line.points - 1.0));
  }
  return places;
}

}  // namespace

std::vector<double> component_of(const std::vector<PointValue>& values, int k) {
  std::vector<double> numbers(values.size());
  std::ranges::transform(values, numbers.begin(),
                         [&](const PointValue& value) { return k < 3 ? value.velocity[k] : value.pressure; });
  return numbers;
}

Probes::Probes(const Flow& flow, const Case& setup, const Plan& plan)
    : flow_(flow),
      probes_(setup.probes),
      sampling_(setup, plan),
      reader_(flow.at(probe_places(flow, setup))),
      histories_(probes_.size()) {}

std::int64_t Probes::next_sample(std::int64_t step) const {
  return probes_.empty() ? never : step < 0 ? 0 : sampling_.step_of(sampling_.first_after(step));
}

void Probes::sample() {
  if (!probes_.empty() && (times_.empty() || times_.back() < flow_.time())) {
    times_.push_back(flow_.time());
    const std::vector<PointValue> values = reader_.read();
    for (std::size_t k = 0; k < values.size(); ++k) {
      histories_[k].push_back(values[k]);
    }
  }
}

// A probe that is new, or has been moved, has no past. One that is left out keeps its own, in case it
// returns.
void Probes::keep(parallel::Archive& archive) {
  if (archive.restores) {
    std::ranges::copy_if(archive.numbers, std::inserter(earlier_, earlier_.end()),
                         [](const auto& item) { return item.first.starts_with("probe."); });
  } else {
    archive.numbers.insert(earlier_.begin(), earlier_.end());
  }
  archive.keep("probes.times", times_);
  for (std::size_t k = 0; k < probes_.size(); ++k) {
    const std::string name = "probe." + probes_[k].name + '.';
    const std::vector<double> place = {probes_[k].at.x, probes_[k].at.y, probes_[k].at.z};
    const bool is_new = archive.restores && archive.numbers[name + "at"] != place;
    archive.numbers[name + "at"] = place;
    histories_[k].resize(times_.size());
    for (int component = 0; component < 4 && !is_new; ++component) {
      std::vector<double> past = component_of(histories_[k], component);
      archive.keep(name + component_names[component], past);
      for (std::size_t row = 0; row < std::min(past.size(), times_.size()); ++row) {
        PointValue& value = histories_[k][row];
        (component < 3 ? value.velocity[component] : value.pressure) = past[row];
      }
    }
  }
}

std::vector<io::Column> Probes::table() const {
  std::vector<io::Column> columns = {{"time_s", times_}};
  for (std::size_t k = 0; k < probes_.size(); ++k) {
    for (int component = 0; component < 4; ++component) {
      columns.push_back(
          {probes_[k].name + '_' + component_names[component], component_of(histories_[k], component)});
    }
  }
  return columns;
}

std::vector<io::Column> LineProfile::table() const {
  std::vector<io::Column> columns;
  for (const Vec3& place : places) {
    io::add_row(columns, {{"x_m", place.x}, {"y_m", place.y}, {"z_m", place.z}});
  }
  for (int component = 0; component < 4; ++component) {
    columns.push_back({component_names[component], component_of(values, component)});
  }
  return columns;
}

void check_lines(const Flow& flow, const Case& setup) {
  for (const Case::Line& line : setup.lines) {
    if (!flow.at(places_along(line)).any_inside()) {
      setup.refuse("lines." + toml_key(line.name),
                   "no point of it is in the fluid; check its ends and geometry.unit");
    }
  }
}

std::vector<LineProfile> read_lines(const Flow& flow, const Case& setup, const MeanFlow* mean) {
  std::vector<LineProfile> profiles;
  for (const Case::Line& line : setup.lines) {
    const std::vector<Vec3> places = places_along(line);
    const PointReader reader = flow.at(places);
    profiles.push_back({line.name, false, places, reader.read()});
    if (mean != nullptr) {
      profiles.push_back({line.name, true, places, reader.read(*mean)});
    }
  }
  return profiles;
}

}  // namespace bruit::lattice
