#include "study/resume.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "case/case_keys.hpp"
#include "case/text.hpp"
#include "core/error.hpp"

namespace bruit::study {
namespace {

constexpr std::string_view key_prefix = "case.";

template <class Choice>
void take_choice(std::optional<Choice>& choice, const std::string& text) {
  for (std::size_t k = 0; k < names(Choice{}).size() && !choice; ++k) {
    if (toml_string(names(Choice{})[k]) == text) {
      choice = static_cast<Choice>(k);
    }
  }
}

double number_of(parallel::Archive& archive, const std::string& name) {
  double value = 0;
  archive.keep(name, value);
  return value;
}

// The same surfaces may come back under each other's names.
void note_patches(parallel::Archive& archive, const Simulation& simulation) {
  // The number of cuts, and the sums of their nodes' coordinates.
  std::map<int, std::array<std::int64_t, 4>> sums;
  for (const geometry::Cut& cut : simulation.voxels().cuts()) {
    if (cut.patch != geometry::wall_patch && cut.patch != geometry::border_patch) {
      const Int3 place = simulation.voxels().place(cut.node);
      std::array<std::int64_t, 4>& sum = sums[cut.patch];
      sum = {sum[0] + 1, sum[1] + place.x, sum[2] + place.y, sum[3] + place.z};
    }
  }
  for (const auto& [patch, name] : simulation.patch_names()) {
    for (const std::int64_t mine : sums[patch]) {
      archive.numbers["patch." + name].push_back(static_cast<double>(simulation.plan().team.count(mine)));
    }
  }
}

}  // namespace

void note_keys(parallel::Archive& archive, const CaseKeys& keys, const Case::Time& asked, double step) {
  for (const auto& [key, value] : keys) {
    archive.texts[std::string(key_prefix) + key] = value;
  }
  archive.numbers["time.step"] = {step};
  archive.numbers["time.step_asked"] = {asked.step.value_or(step)};
}

CaseKeys noted_keys(const parallel::Archive& archive) {
  CaseKeys keys;
  for (const auto& [name, text] : archive.texts) {
    if (name.starts_with(key_prefix)) {
      keys[name.substr(key_prefix.size())] = text;
    }
  }
  return keys;
}

void refuse_other_model(const CaseFile& setup, const parallel::Archive& archive, bool is_compressible) {
  if ((noted_keys(archive)["model"] != toml_string("incompressible")) != is_compressible) {
    throw InputError(fmt::format("{}: the checkpoint is of {} case; run without --resume",
                                 setup.where("model"),
                                 is_compressible ? "an incompressible" : "a compressible"));
  }
}

void keep_time_step(const CaseFile& setup, Case::Time& time, parallel::Archive& archive) {
  const double step = number_of(archive, "time.step");
  const auto asks_for = [&](double other) { return std::abs(time.step.value_or(other) / other - 1) < 1e-9; };
  if (!asks_for(step) && !asks_for(number_of(archive, "time.step_asked"))) {
    setup.refuse(
        "time.step",
        fmt::format("the checkpoint is tied to a step of {:.6g} us; remove the key, or run without --resume",
                    step * 1e6));
  }
  time.kept_step = step;
}

void refuse_earlier_end(const CaseFile& setup, const Timing& timing, std::int64_t kept_steps) {
  if (timing.steps && *timing.steps < kept_steps) {
    throw InputError(fmt::format(
        "{}: the checkpoint is at step {}{}, past the end of the run; lengthen it in [time], or run without "
        "--resume",
        setup.where("time"), kept_steps,
        timing.step > 0 ? fmt::format(" ({:.6g} s)", static_cast<double>(kept_steps) * timing.step) : ""));
  }
}

void note_case(parallel::Archive& archive, const Case& asked, const Plan& plan) {
  note_keys(archive, deciding_keys(plan.resolved), asked.time, plan.timing.step);
  archive.numbers["grid.spacing"] = {plan.resolved.spacing.value()};
}

Case resumed_case(Case setup, parallel::Archive& archive) {
  refuse_other_model(setup, archive, false);
  CaseKeys before = noted_keys(archive);
  setup.spacing = setup.spacing.value_or(number_of(archive, "grid.spacing"));
  take_choice(setup.solver.collision, before["solver.collision"]);
  take_choice(setup.solver.turbulence, before["solver.turbulence"]);
  refuse_changes(setup, deciding_keys(setup), before);
  // A mean that is under way would otherwise be lost with a forgotten --set.
  if (!setup.output.average_from && archive.numbers.contains("mean.from")) {
    setup.output.average_from = number_of(archive, "mean.from");
  }
  keep_time_step(setup, setup.time, archive);
  return setup;
}

void note_grid(parallel::Archive& archive, const Simulation& simulation) {
  // Both are sums, so that the cuts between parts do not matter.
  std::uint32_t nodes = 0;
  for (const geometry::Span& span : simulation.voxels().spans()) {
    std::uint32_t hash = 0;
    for (const int number : {span.start.x, span.start.y, span.start.z, span.length}) {
      hash = (hash + static_cast<std::uint32_t>(number)) * 0x9e3779b1U;
      hash ^= hash >> 15;
    }
    nodes += hash;
  }
  std::int64_t walls = 0;
  for (const geometry::Cut& cut : simulation.voxels().cuts()) {
    walls += std::llround(cut.fraction * 1e4 * (cut.link + cut.patch % 8));
  }
  const parallel::Team& team = simulation.plan().team;
  archive.numbers["grid.fingerprint"] = {static_cast<double>(team.sum(std::vector{nodes})),
                                         static_cast<double>(team.count(walls))};
  note_patches(archive, simulation);
}

void check_grid(const parallel::Archive& noted, parallel::Archive& checkpoint, const Simulation& simulation) {
  const Case& setup = simulation.plan().resolved;
  const std::vector<double>& found = noted.numbers.at("grid.fingerprint");
  std::vector<double> kept;
  checkpoint.keep("grid.fingerprint", kept);
  // Another machine may round the walls' places differently.
  if (kept.at(0) != found[0] || std::abs(kept.at(1) - found[1]) > 1e-7 * found[1]) {
    throw InputError(
        fmt::format("{}: the geometry's surface has changed since the checkpoint; put back its files, or run "
                    "without --resume",
                    setup.where("geometry.surface")));
  }
  // It may also give a link at a rim to the wall.
  const auto is_near = [](double now, double before) { return std::abs(now - before) <= 1e-3 * before; };
  for (const auto& [patch, name] : simulation.patch_names()) {
    if (const std::string key = "patch." + name;
        !std::ranges::equal(noted.numbers.at(key), checkpoint.numbers[key], is_near)) {
      throw InputError(
          fmt::format("{}: {} is not where it was at the checkpoint; put back the surface's files, or run "
                      "without --resume",
                      setup.where("geometry"), toml_string(name)));
    }
  }
}

}  // namespace bruit::study
