// `bruit refine`: how much of a case's answer is due to its grid and its time step.
#pragma once

#include <filesystem>

#include "models/any_case.hpp"
#include "studies/refine/extrapolate.hpp"
#include "studies/runs/figures.hpp"

namespace bruit::studies {

// Without a list, the middle grid is the case's own.
struct RefineOptions {
  std::string spacings;  // such as "0.4mm,0.3mm,0.22mm"
  std::string cells;     // along i of a compressible case's grid, such as "128,192,256"
  std::filesystem::path folder;
};

// Everything is in SI.
struct Refinement {
  struct Run {
    std::string name;  // of its folder
    // A compressible case has cells instead, and this is the reciprocal of those along i.
    double spacing = 0;
    std::optional<std::array<int, 2>> cells = std::nullopt;
    std::optional<double> step = std::nullopt;  // none for a gas's steady state
    std::optional<Figures> figures = std::nullopt;
  };
  struct Quantity {
    Figures::Path path;  // in summary.json, or "shares" and an outlet
    std::array<double, 3> values = {};
    Extrapolation extrapolation = {};
    std::optional<double> step_change = std::nullopt;  // of the middle value, when the time step is halved
  };

  // The worst of the runs'. There are quantities only if all have results.
  Status status = Status::converged;
  std::vector<std::string> warnings;
  std::vector<Run> runs;  // coarse, middle and fine, and then the middle with half its step if it has one
  std::vector<Quantity> quantities;
};

// Every part calls it, and gets the same answer. It checks all the grids before it touches the folder, into
// which it writes refinement.json, refinement.csv and each run's results.
Refinement refine(const AnyCase& setup, const RefineOptions& options, const Context& context);

std::string refinement_json(const Refinement& refinement);
std::string refinement_csv(const Refinement& refinement);
std::string refinement_text(const Refinement& refinement);

struct GridSeries {
  std::vector<Refinement::Run> runs;
  std::vector<AnyCase> cases;  // one for each run, known to pass every check
  std::vector<std::string> warnings;
};

GridSeries grid_series(const AnyCase& setup, const RefineOptions& options, const Context& context);

}  // namespace bruit::studies
