// `bruit calibrate`: the outlets that give a patient's pressures and flows.
#pragma once

#include <filesystem>

#include "models/any_case.hpp"

namespace bruit::studies {

struct NamedShare {
  std::string name;
  double fraction = 0;
};

// Of NAME=0.3 or NAME=30%.
NamedShare parse_share(std::string_view text);

// Quantities are as people type them, such as "120 mmHg".
struct CalibrateOptions {
  std::string systolic;
  std::string diastolic;
  std::string mean;
  std::string flow;
  std::string cuff;  // a second one, as NAME=95 mmHg or NAME=95/70 mmHg
  std::optional<double> hyperaemia;
  std::string at;  // the opening that has those pressures; by default the main inlet
  std::vector<NamedShare> shares;
  std::optional<double> proximal;  // the part of each outlet's resistance that comes before its capacitor
  std::string distal_pressure = "0 mmHg";
  std::string pressure_tolerance = "1 mmHg";
  double share_tolerance = 0.005;
  int most_runs = 4;  // and as many coarse ones before them, if the case leaves its grid open
  std::filesystem::path folder;
  ProgressCallback progress = {};  // of each 3D run
};

// Everything is in SI.
struct Calibration {
  // What is aimed at, or what was found.
  struct State {
    double systolic = 0;
    double diastolic = 0;
    std::vector<double> shares;  // of the mean outflow, for each of `outlets`
    double mean = 0;
    double flow = 0;  // that mean outflow
    double second_systolic = 0;
    double second_diastolic = 0;
  };
  // One of its numbers that is aimed at, as all the shares are.
  struct Goal {
    double State::*value = nullptr;
    std::string key;    // in calibration.json
    std::string label;  // with its unit
    double unit = 1;
    double tolerance = 0;
    std::vector<std::string> figure = {};  // in a run's summary; none for the flow
  };
  struct Run {
    std::filesystem::path folder;
    std::vector<vessel::Rule> rules;  // for each of `outlets`
    State found;
    double miss = 0;         // the largest mismatch, in tolerances
    bool is_coarse = false;  // on only the first grid of a case that leaves its grid open
    std::optional<State> error_bars = std::nullopt;
  };

  // `converged` if the best run is within tolerance, `not_converged` if not, or else how a run was cut short.
  Status status = Status::not_converged;
  std::vector<std::string> warnings;
  std::string at;
  std::vector<std::string> outlets;
  std::vector<Goal> goals;
  State target;
  double pressure_tolerance = 0;
  double share_tolerance = 0;
  std::vector<Run> runs;
  std::optional<std::size_t>
      best;  // among the runs, and coarse only if all are; none if the first was cut short
  std::filesystem::path case_file;  // exactly the best run's case
  // Of that case in hyperaemia, if it was asked for: its run, and the lowest FFR of each artery.
  std::filesystem::path hyperaemic_folder;
  std::vector<std::pair<std::string, double>> ffr;
};

// Every part calls it, and gets the same answer. It writes calibrated.toml, calibration.json and each run's
// results into the folder. Throws InputError, before it touches anything, for targets far out of reach.
Calibration calibrate(const AnyCase& given, const CalibrateOptions& options, const Context& context);

// Runs count from 1.
inline std::filesystem::path run_folder(const std::filesystem::path& folder, std::size_t run) {
  return folder / ("run" + std::to_string(run));
}

std::string calibration_json(const Calibration& calibration);
std::string calibration_text(const Calibration& calibration);

}  // namespace bruit::studies
