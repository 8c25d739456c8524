#include "study/recorder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "case/text.hpp"
#include "core/error.hpp"
#include "study/load_shape.hpp"

namespace bruit::study {
namespace {

constexpr std::array<std::string_view, 4> quantities = {"u_m_s", "v_m_s", "w_m_s", "pressure_pa"};

}  // namespace

Recorder::Recorder(const Simulation& simulation) : simulation_(simulation), hidden_(simulation.hidden()) {
  const Case& setup = simulation.plan().resolved;
  std::vector<Vec3> places;
  probe_history_.push_back({"time_s", {}});
  for (const Case::Probe& probe : setup.output.probes) {
    places.push_back(probe.at);
    for (const std::string_view quantity : quantities) {
      probe_history_.push_back({fmt::format("{}_{}", probe.name, quantity), {}});
    }
    if (locate("", {probe.at}).nodes.empty()) {
      const std::string key = "probes." + toml_key(probe.name);
      throw InputError(fmt::format("{}: {}: {} is not in the fluid; move it", setup.where(key), key,
                                   place_text(probe.at, setup.geometry.unit)));
    }
  }
  probes_ = locate("probes", places);
  for (const Case::Line& line : setup.output.lines) {
    places.clear();
    for (int k = 0; k < line.points; ++k) {
      places.push_back(line.from + (line.to - line.from) * (k / (line.points - 1.0)));
    }
    lines_.push_back(locate(line.name, places));
    if (lines_.back().nodes.empty()) {
      const std::string key = "lines." + toml_key(line.name);
      throw InputError(fmt::format("{}: {}: no point of it is in the fluid; check its ends and geometry.unit",
                                   setup.where(key), key));
    }
  }
  if (setup.output.average_from) {
    plan_means(*setup.output.average_from);
  }
}

// A periodic flow is sampled at evenly spaced phases, over the whole cycles that end with the run.
void Recorder::plan_means(double from) {
  const Plan& plan = simulation_.plan();
  const double first = from / plan.timing.step;
  origin_ = (std::ceil(first / interval_) - 1) * interval_;
  if (plan.period > 0) {
    const double cycle = plan.period / plan.timing.step;
    // A run that stops by itself does so after whole cycles.
    const auto end = static_cast<double>(plan.timing.steps.value_or(0));
    const double cycles = std::floor((end - first + 0.5) / cycle);
    if (plan.timing.steps && cycles < 1) {
      throw InputError(
          fmt::format("{}: output.average_from: means cover whole cycles of {:.4g} s, and the run ends "
                      "before one is over; "
                      "start earlier, or run for longer",
                      plan.resolved.where("output.average_from"), plan.period));
    }
    origin_ = end - cycles * cycle;
    interval_ = std::max(1.0, cycle / std::ceil(cycle / interval_));
  }
  next_ = -std::llround(origin_ / interval_);
}

std::int64_t Recorder::step_of(std::int64_t sample) const {
  return std::llround(origin_ + static_cast<double>(sample) * interval_);
}

Recorder::Points Recorder::locate(const std::string& name, const std::vector<Vec3>& places) const {
  Points points = {name, places, {}, {}};
  for (const Vec3& place : places) {
    std::optional<lbm::Interpolation> weights =
        lbm::interpolation_at(simulation_.voxels(), place,
                              [&](const geometry::Cut& cut) { return simulation_.wall_velocity(cut); });
    if (weights &&
        std::ranges::all_of(weights->terms, [&](const auto& term) { return hidden_[term.node]; })) {
      weights.reset();
    }
    for (std::size_t k = 0; weights && k < weights->terms.size(); ++k) {
      points.nodes.push_back(weights->terms[k].node);
    }
    points.weights.push_back(std::move(weights));
  }
  return points;
}

std::optional<std::int64_t> Recorder::next_sample() const {
  if (!probes_.places.empty()) {
    return step_of(next_);
  }
  const bool averages = simulation_.plan().resolved.output.average_from.has_value();
  return averages ? std::optional(step_of(std::max<std::int64_t>(next_, 1))) : std::nullopt;
}

void Recorder::sample() {
  if (std::exchange(last_sampled_, simulation_.steps()) == simulation_.steps()) {
    return;
  }
  if (!probes_.places.empty()) {
    if (!probe_meter_) {
      probe_meter_.emplace(simulation_.solver(), probes_.nodes);
    }
    auto column = probe_history_.begin();
    (column++)->values.push_back(simulation_.time());
    for (const std::array<double, 4>& point : values(probes_, probe_meter_->now(), simulation_.gauge())) {
      for (const double value : point) {
        (column++)->values.push_back(value);
      }
    }
  }
  while (step_of(next_) <= simulation_.steps()) {
    ++next_;
  }
  if (simulation_.plan().resolved.output.average_from && next_ > 1 &&
      step_of(next_ - 1) == simulation_.steps()) {
    if (!mean_meter_) {
      mean_meter_.emplace(simulation_.solver());
    }
    mean_meter_->sample();
    mean_gauge_ += (simulation_.gauge() - mean_gauge_) / ++mean_samples_;
  }
}

std::vector<std::array<double, 4>> Recorder::values(const Points& points,
                                                    const std::vector<lbm::NodeFlow>& flows,
                                                    double gauge) const {
  constexpr double none = std::numeric_limits<double>::quiet_NaN();
  const blood::Scales scales = simulation_.plan().scales();
  std::vector<std::array<double, 4>> result;
  std::size_t first = 0;
  for (const std::optional<lbm::Interpolation>& weights : points.weights) {
    if (!weights) {
      result.push_back({none, none, none, none});
      continue;
    }
    const lbm::NodeFlow flow = weights->apply([&](std::size_t k) { return flows[first + k]; });
    const Vec3 velocity = simulation_.voxels().grid().along_space(flow.velocity) * scales.velocity();
    result.push_back({velocity.x, velocity.y, velocity.z, gauge + flow.density / 3 * scales.pressure()});
    first += weights->terms.size();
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
      mean_meter_ && !lines_.empty() ? mean_meter_->mean() : std::vector<lbm::NodeFlow>();
  for (const Points& line : lines_) {
    std::vector<lbm::NodeFlow> flows = lbm::FlowMeter(simulation_.solver(), line.nodes).now();
    files.push_back(line_table(line, "", flows, simulation_.gauge()));
    if (mean_meter_) {
      std::ranges::transform(line.nodes, flows.begin(), [&](lbm::NodeId node) { return means[node]; });
      files.push_back(line_table(line, ".mean", flows, mean_gauge_));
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
  add_fields(fields, "", simulation_.solver().flow(0, simulation_.voxels().count()), simulation_.gauge());
  if (mean_meter_) {
    add_fields(fields, "mean_", mean_meter_->mean(), mean_gauge_);
  }
  return fields;
}

}  // namespace bruit::study
