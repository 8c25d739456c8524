// What a run found, in SI. docs/results.md describes each entry.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "blood/series.hpp"
#include "lbm/failure.hpp"
#include "lbm/method.hpp"

namespace bruit::study {

inline constexpr double mmhg = 133.322387415;  // in Pa

enum class Status { converged, finished, not_converged, diverged, implausible, interrupted };

constexpr auto names(Status) {
  return std::to_array<std::string_view>(
      {"converged", "finished", "not_converged", "diverged", "implausible", "interrupted"});
}

// Whether a run ended with numbers that may be quoted.
constexpr bool has_answer(Status status) {
  return status <= Status::not_converged;
}

struct Summary {
  struct Opening {
    std::string name;
    bool is_inlet = false;
    blood::Statistics flow;
    blood::Statistics pressure;
  };
  struct Drop {
    std::string name;
    double mean = 0;
    double peak = 0;
    double peak_to_peak = 0;
    std::string from = {};  // these two only for the case's own [drops.NAME]
    std::string to = {};
    std::optional<double> ffr = std::nullopt;  // only at physiological pressures
  };
  struct Section {
    std::string name;
    Vec3 centre;
    double area = 0;
    blood::Statistics flow;
    blood::Statistics pressure;
  };
  // On the way to an outlet.
  struct Narrowest {
    std::string outlet;
    Vec3 centre;
    double area = 0;
    double distance = 0;
  };
  // Weighted by area.
  struct Wall {
    double area = 0;
    double mean_tawss = 0;
    double p99_tawss = 0;
    double mean_osi = 0;
  };

  struct Force {
    struct Coefficients {
      double lift = 0;
      double drag = 0;
      double moment = 0;
    };
    std::string name;
    Vec3 force;
    std::optional<Coefficients> coefficients;
  };

  Status status = Status::finished;
  std::vector<std::string> warnings;
  std::optional<lbm::Failure> failure;

  lbm::Method method;
  std::int64_t fluid_nodes = 0;
  std::int64_t extension_nodes = 0;
  double spacing = 0;
  double step = 0;
  std::int64_t steps = 0;
  double period = 0;
  blood::Window window;

  std::optional<double> mass_imbalance;
  std::optional<double> wall_leak;
  double peak_mach = 0;
  double cells_across_narrowest = 0;
  std::optional<double> layer_cells;  // the boundary layer is thinner where a quarter of the shear acts
  std::optional<double> last_change;

  std::vector<Opening> openings;
  std::string main_inlet;
  std::vector<Drop> drops;
  std::vector<Force> forces;
  std::vector<Section> sections;
  std::vector<Drop> named_drops;
  std::vector<Narrowest> narrowest;
  std::optional<Wall> wall;

  std::string device;
  int parts = 1;
  std::int64_t resumed_at = 0;  // the times below cover only the steps since
  double setup_seconds = 0;
  double solve_seconds = 0;
  std::size_t device_bytes = 0;

  bool believable() const { return status != Status::diverged && status != Status::implausible; }
  double mflups() const {
    const double updates =
        static_cast<double>(fluid_nodes + extension_nodes) * static_cast<double>(steps - resumed_at);
    return updates > 0 ? updates / solve_seconds / 1e6 : 0;
  }
};

std::string summary_json(const Summary& summary);
// For the terminal, in the units that people speak in.
std::string summary_text(const Summary& summary);

// A flow that only sloshes to and fro has none.
constexpr bool has_shares(double mean_flow, double peak_flow) {
  return mean_flow > 0.01 * peak_flow;
}
// Of the inflow, such as "25.5%". Empty for a flow without shares.
std::string share_text(const Summary& summary, double flow);
// Such as "3 cycles".
std::string length_text(const Summary& summary);
// Such as "Steady after 2 s of flow.", where `settled` is "Steady".
std::string headline(Status status, std::string_view settled, const std::string& length);
std::string verdict_line(std::size_t warnings);
// Of a dry run.
std::string needs_text(std::size_t bytes, double free_bytes, double seconds, const std::string& device);
// Such as "NVIDIA H100, in 3 parts".
std::string device_text(const std::string& device, int parts);
// Such as "D3Q19, regularised, smagorinsky, f64".
std::string method_text(const lbm::Method& method);

}  // namespace bruit::study
