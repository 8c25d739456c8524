#include "run/resume.hpp"

#include <fmt/format.h>

#include <cmath>

#include "case/text.hpp"

namespace bruit {
namespace {

constexpr std::string_view key_prefix = "case.";

}  // namespace

void note_case(parallel::Archive& archive, const ResolvedCase& resolved, const RunCase::Time& asked,
               double step) {
  for (const auto& [key, value] : resolved.fixed_keys()) {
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

double noted_number(parallel::Archive& archive, const std::string& name) {
  double value = 0;
  archive.keep(name, value);
  return value;
}

void refuse_other_model(const CaseFile& setup, const parallel::Archive& archive, bool is_compressible) {
  if ((noted_keys(archive)["model"] != toml_string("incompressible")) != is_compressible) {
    throw InputError(fmt::format("{}: the checkpoint is of {} case; run without --resume",
                                 setup.where("model"),
                                 is_compressible ? "an incompressible" : "a compressible"));
  }
}

void keep_time_step(RunCase& setup, parallel::Archive& archive) {
  RunCase::Time& time = setup.time;
  const double step = noted_number(archive, "time.step");
  const auto asks_for = [&](double other) { return std::abs(time.step.value_or(other) / other - 1) < 1e-9; };
  if (!asks_for(step) && !asks_for(noted_number(archive, "time.step_asked"))) {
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

}  // namespace bruit
