// What a run of any model comes to, and the words that all use for it.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

#include "core/choice.hpp"
#include "core/series.hpp"
#include "core/vec.hpp"

namespace bruit {

using Json = nlohmann::ordered_json;  // see json.hpp

enum class Status { converged, finished, not_converged, diverged, implausible, interrupted };

constexpr auto names(Status) {
  return std::to_array<std::string_view>(
      {"converged", "finished", "not_converged", "diverged", "implausible", "interrupted"});
}

// Whether a run ended with numbers that may be quoted.
constexpr bool has_answer(Status status) {
  return status <= Status::not_converged;
}

struct Failure {
  bool diverged = false;  // or else still finite, but not to be believed
  std::string what;
  Vec3 place;
  double time = 0;
};

// What a run took. The times cover only the steps since it was resumed.
struct Performance {
  std::string device;
  int parts = 1;
  std::int64_t resumed_at = 0;
  double setup_seconds = 0;
  double solve_seconds = 0;
  std::size_t device_bytes = 0;
  double updates = 0;  // of one node by one step or iteration

  double mflups() const { return updates > 0 ? updates / solve_seconds / 1e6 : 0; }
};

// In SI. Each model adds its own figures.
struct RunSummary {
  Status status = Status::finished;
  bool goes_on = false;               // to a finer grid, though this one has finished
  std::vector<std::string> warnings;  // each casts doubt on the results
  std::vector<std::string> notes;     // and these do not
  std::optional<Failure> failure;
  std::int64_t steps = 0;
  Window window;  // that the figures describe
  std::optional<double> mass_imbalance;
  double peak_mach = 0;
  Performance performance;

  bool believable() const { return status != Status::diverged && status != Status::implausible; }
  bool has_figures() const { return has_answer(status) || (goes_on && believable()); }
  bool varies() const { return window.to > window.from; }
};

// Such as "Steady after 2 s of flow.", where `settled` is "Steady".
std::string headline(Status status, std::string_view settled, const std::string& length);
std::string verdict_line(std::size_t warnings);
// One of the checks that follow it.
std::string check_line(std::string_view what, const std::string& value);
// Such as "NVIDIA H100, in 3 parts".
std::string device_text(const std::string& device, int parts);

}  // namespace bruit
