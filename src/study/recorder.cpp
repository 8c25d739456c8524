#include "study/recorder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "case/text.hpp"
#include "core/error.hpp"
#include "study/shape_words.hpp"

namespace bruit::study {
namespace {

constexpr double none = std::numeric_limits<double>::quiet_NaN();
constexpr std::array<std::string_view, 4> quantities = {"u_m_s", "v_m_s", "w_m_s", "pressure_pa"};

}  // namespace

Recorder::Recorder(const Simulation& simulation) : simulation_(simulation), sampling_(simulation.plan()) {
  const std::vector<bool> hidden = simulation.hidden();
  const Case& setup = simulation.plan().resolved;
  std::vector<Vec3> places;
  probe_history_.push_back({"time_s", {}});
  for (const Case::Probe& probe : setup.output.probes) {
    places.push_back(probe.at);
    for (const std::string_view quantity : quantities) {
      probe_history_.push_back({fmt::format("{}_{}", probe.name, quantity), {}});
    }
    if (!locate("", {probe.at}, hidden).located.any_inside()) {
      const std::string key = "probes." + toml_key(probe.name);
      throw InputError(fmt::format("{}: {}: {} is not in the fluid; move it", setup.where(key), key,
                                   place_text(probe.at, setup.geometry.unit)));
    }
  }
  probes_ = locate("probes", places, hidden);
  for (const Case::Line& line : setup.output.lines) {
    places.clear();
    for (int k = 0; k < line.points; ++k) {
      places.push_back(line.from + (line.to - line.from) * (k / (line.points - 1.0)));
    }
    lines_.push_back(locate(line.name, places, hidden));
    if (!lines_.back().located.any_inside()) {
      const std::string key = "lines." + toml_key(line.name);
      throw InputError(fmt::format("{}: {}: no point of it is in the fluid; check its ends and geometry.unit",
                                   setup.where(key), key));
    }
  }
}

Recorder::Points Recorder::locate(const std::string& name, const std::vector<Vec3>& places,
                                  const std::vector<bool>& hidden) const {
  const auto wall_velocity = [&](const geometry::Cut& cut) { return simulation_.wall_velocity(cut); };
  return {name, places, {simulation_.voxels(), simulation_.plan().team, places, wall_velocity, hidden}};
}

std::optional<std::int64_t> Recorder::next_sample() const {
  const std::int64_t next = sampling_.first_after(simulation_.steps());
  if (!probes_.places.empty()) {
    return sampling_.step_of(next);
  }
  const bool averages = simulation_.plan().resolved.output.average_from.has_value();
  return averages ? std::optional(sampling_.step_of(std::max<std::int64_t>(next, 1))) : std::nullopt;
}

void Recorder::sample() {
  const std::int64_t now = simulation_.steps();
  if (std::exchange(last_sampled_, now) == now) {
    return;
  }
  const std::int64_t latest = sampling_.first_after(now) - 1;
  const bool is_due = sampling_.step_of(latest) == now;
  if (is_due || now == 0) {
    read_probes();
  }
  if (is_due && latest >= 1 && simulation_.plan().resolved.output.average_from) {
    add_to_means(latest);
  }
}

void Recorder::finish() {
  if (const std::vector<double>& times = probe_history_[0].values;
      times.empty() || times.back() < simulation_.time()) {
    read_probes();
  }
}

void Recorder::read_probes() {
  if (probes_.places.empty()) {
    return;
  }
  if (!probe_meter_) {
    probe_meter_.emplace(simulation_.solver(), probes_.located.nodes());
  }
  auto column = probe_history_.begin();
  (column++)->values.push_back(simulation_.time());
  for (const std::array<double, 4>& point : values(probes_, probe_meter_->now(), simulation_.gauge())) {
    for (const double value : point) {
      (column++)->values.push_back(value);
    }
  }
}

void Recorder::add_to_means(std::int64_t sample) {
  if (!running_) {
    running_ = std::make_unique<Mean>(simulation_.solver());
  }
  running_->meter.sample();
  running_->gauge += (simulation_.gauge() - running_->gauge) / static_cast<double>(sample);
  if (sampling_.ends_cycle(sample)) {
    if (!whole_cycles_) {
      whole_cycles_ = std::make_unique<Mean>(simulation_.solver());
    }
    whole_cycles_->meter.copy_from(running_->meter);
    whole_cycles_->gauge = running_->gauge;
  }
}

void Recorder::keep(parallel::Archive& archive) {
  last_sampled_ = simulation_.steps();
  keep_probes(archive);
  keep_means(archive);
}

// A probe that is new, or has been moved, has no past. One that is left out keeps its own, in case it
// returns.
void Recorder::keep_probes(parallel::Archive& archive) {
  if (archive.restores) {
    std::ranges::copy_if(archive.numbers, std::inserter(earlier_probes_, earlier_probes_.end()),
                         [](const auto& item) { return item.first.starts_with("probe."); });
  } else {
    archive.numbers.insert(earlier_probes_.begin(), earlier_probes_.end());
  }
  archive.keep("probes.times", probe_history_[0].values);
  for (std::size_t k = 0; k < probes_.places.size(); ++k) {
    const std::string name = "probe." + simulation_.plan().resolved.output.probes[k].name;
    const std::vector<double> place = {probes_.places[k].x, probes_.places[k].y, probes_.places[k].z};
    const bool is_new = archive.restores && archive.numbers[name + ".at"] != place;
    archive.numbers[name + ".at"] = place;
    for (std::size_t quantity = 0; quantity < quantities.size(); ++quantity) {
      std::vector<double>& past = probe_history_[1 + 4 * k + quantity].values;
      if (!is_new) {
        archive.keep(fmt::format("{}.{}", name, quantities[quantity]), past);
      }
      past.resize(probe_history_[0].values.size(), none);
    }
  }
}

void Recorder::keep_means(parallel::Archive& archive) {
  const Case& setup = simulation_.plan().resolved;
  const std::int64_t first = sampling_.step_of(1);
  if (!setup.output.average_from || first > simulation_.steps()) {
    return;
  }
  const std::vector<double> from = {static_cast<double>(first)};
  if (archive.restores && archive.numbers["mean.first_step"] != from) {
    throw InputError(
        fmt::format("{}: output.average_from: the checkpoint holds no mean from that time; put back the "
                    "earlier value, or start after {:.6g} s",
                    setup.where("output.average_from"), simulation_.time()));
  }
  archive.numbers["mean.first_step"] = from;
  archive.numbers["mean.from"] = {*setup.output.average_from};
  for (std::unique_ptr<Mean>* kept : {&running_, &whole_cycles_}) {
    const std::string name = kept == &running_ ? "mean.running" : "mean.whole_cycles";
    if (archive.restores && archive.numbers.contains(name + ".gauge")) {
      *kept = std::make_unique<Mean>(simulation_.solver());
    }
    if (*kept) {
      (*kept)->meter.keep(archive, name);
      archive.keep(name + ".gauge", (*kept)->gauge);
    }
  }
}

std::vector<std::array<double, 4>> Recorder::values(const Points& points,
                                                    const std::vector<lbm::NodeFlow>& flows,
                                                    double gauge) const {
  const blood::Scales scales = simulation_.plan().scales();
  std::vector<std::array<double, 4>> result;
  for (const std::optional<lbm::NodeFlow>& found : points.located.values(flows)) {
    const lbm::NodeFlow flow = found.value_or(lbm::NodeFlow{none, {none, none, none}});
    const Vec3 velocity = simulation_.voxels().grid().along_space(flow.velocity) * scales.velocity();
    result.push_back({velocity.x, velocity.y, velocity.z, gauge + flow.density / 3 * scales.pressure()});
  }
  return result;
}

CsvFile Recorder::line_table(const Points& line, const std::string& suffix,
                             const std::vector<lbm::NodeFlow>& flows, double gauge) const {
  CsvFile file = {fmt::format("lines/{}{}.csv", line.name, suffix), {{"x_m", {}}, {"y_m", {}}, {"z_m", {}}}};
  for (const std::string_view quantity : quantities) {
    file.columns.push_back({std::string(quantity), {}});
  }
  const std::vector<std::array<double, 4>> found = values(line, flows, gauge);
  for (std::size_t k = 0; k < found.size(); ++k) {
    for (int column = 0; column < 7; ++column) {
      file.columns[column].values.push_back(column < 3 ? line.places[k][column] : found[k][column - 3]);
    }
  }
  return file;
}

std::vector<CsvFile> Recorder::tables() const {
  std::vector<CsvFile> files;
  if (!probes_.places.empty()) {
    files.push_back({"probes.csv", probe_history_});
  }
  const std::vector<lbm::NodeFlow> means =
      mean() && !lines_.empty() ? mean()->meter.mean() : std::vector<lbm::NodeFlow>();
  for (const Points& line : lines_) {
    std::vector<lbm::NodeFlow> flows = lbm::FlowMeter(simulation_.solver(), line.located.nodes()).now();
    files.push_back(line_table(line, "", flows, simulation_.gauge()));
    if (mean()) {
      std::ranges::transform(line.located.nodes(), flows.begin(), [&](lbm::NodeId node) {
        return means[node - simulation_.voxels().first_owned()];
      });
      files.push_back(line_table(line, ".mean", flows, mean()->gauge));
    }
  }
  return files;
}

void Recorder::add_fields(std::vector<io::Field>& fields, const std::string& prefix,
                          const std::vector<lbm::NodeFlow>& flows, double gauge) const {
  const blood::Scales scales = simulation_.plan().scales();
  io::Field velocities = {prefix + "velocity_m_s", 3, {}};
  io::Field pressures = {prefix + "pressure_pa", 1, {}};
  velocities.values.reserve(3 * flows.size());
  for (const lbm::NodeFlow& flow : flows) {
    const Vec3 velocity = simulation_.voxels().grid().along_space(flow.velocity) * scales.velocity();
    velocities.values.insert(velocities.values.end(), {velocity.x, velocity.y, velocity.z});
    pressures.values.push_back(gauge + flow.density / 3 * scales.pressure());
  }
  fields.push_back(std::move(velocities));
  fields.push_back(std::move(pressures));
}

std::vector<io::Field> Recorder::fields() const {
  std::vector<io::Field> fields;
  add_fields(fields, "",
             simulation_.solver().flow(simulation_.voxels().first_owned(), simulation_.solver().nodes()),
             simulation_.gauge());
  if (mean()) {
    add_fields(fields, "mean_", mean()->meter.mean(), mean()->gauge);
  }
  return fields;
}

}  // namespace bruit::study
