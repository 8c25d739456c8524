#include "studies/calibrate/calibrate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <variant>

#include "case/text.hpp"
#include "models/vessel/case/assign_conditions.hpp"
#include "models/vessel/plan.hpp"
#include "studies/calibrate/lumped_fit.hpp"
#include "studies/runs/run_once.hpp"

namespace bruit::studies {
namespace {

namespace fs = std::filesystem;
using State = Calibration::State;
using Limit = LumpedFit::Limit;

constexpr const char* case_name = "calibrated.toml";

vessel::Vessel vessel_with_windkessels(const vessel::Case& setup) {
  const lattice::LoadedShape loaded = vessel::load_checked_vessel(setup);
  std::vector<vessel::Condition> conditions = vessel::assign_conditions(setup, loaded.shape->openings());
  for (vessel::Condition& condition : conditions) {
    if (!std::holds_alternative<vessel::Inflow>(condition.rule)) {
      condition.rule = vessel::Windkessel{};
    }
  }
  return blaming(setup.where("geometry"),
                 [&] { return vessel::Vessel(loaded.shape, setup.fluid, conditions); });
}

// To five digits in the unit in which it will be written.
double short_in(double value, const Dimension& dimension) {
  const double unit = unit_in_si(dimension.spoken[0], dimension);
  return rounded(value / unit, 5) * unit;
}

// Each opening under [outlets.others] gets a table of its own.
vessel::Case with_windkessels(vessel::Case setup, const vessel::Vessel& vessel,
                              const std::vector<int>& outlets,
                              const std::vector<vessel::Windkessel>& windkessels) {
  const std::vector<geometry::Opening>& openings = vessel.shape().openings();
  for (std::size_t k = 0; k < outlets.size(); ++k) {
    const std::string& name = vessel.name(outlets[k]);
    auto table = std::ranges::find(setup.boundaries, name,
                                   [](const vessel::Case::Boundary& other) { return other.condition.name; });
    if (table == setup.boundaries.end()) {
      const bool name_will_do = openings[outlets[k]].name == name &&
                                std::ranges::count(openings, name, &geometry::Opening::name) == 1;
      table = setup.boundaries.insert(
          table, {{name, {}}, name_will_do ? std::nullopt : std::optional(openings[outlets[k]].centre)});
    }
    table->condition.rule = windkessels[k];
  }
  setup.others.reset();
  setup.warnings.clear();
  std::ranges::sort(setup.boundaries, {}, [](const vessel::Case::Boundary& boundary) {
    return std::pair(!std::holds_alternative<vessel::Inflow>(boundary.condition.rule),
                     boundary.condition.name);
  });
  return setup;
}

// `found` is what the fit's Windkessels give.
std::string cause_of(const LumpedFit::Result& fit, const State& found, const Calibration& calibration,
                     const Targets& targets) {
  const std::string pulses = fmt::format("the pulse pressure is {:.3g} mmHg, and {:.3g} is wanted",
                                         (found.systolic - found.diastolic) / mmhg,
                                         (targets.state.systolic - targets.state.diastolic) / mmhg);
  switch (fit.limit) {
    case Limit::drop:
      return fmt::format(
          "the vessel's own pressure drop is too large: with next to no resistance at {}, that outlet takes "
          "{:.1f}% of the flow at {:.0f}/{:.0f} mmHg, and {:.1f}% at {:.0f}/{:.0f} is wanted; check its "
          "share, the inflow and geometry.unit",
          toml_string(calibration.outlets[fit.starved]), 100 * found.shares[fit.starved],
          found.systolic / mmhg, found.diastolic / mmhg, 100 * targets.state.shares[fit.starved],
          targets.state.systolic / mmhg, targets.state.diastolic / mmhg);
    case Limit::least_pulse:
      return fmt::format("the vessel's own pressure drop{} swings too much: with the best compliance {}; {}",
                         targets.proximal ? ", with that of the proximal resistances," : "", pulses,
                         targets.proximal ? "lower --proximal, or leave it out"
                                          : "check the inflow and geometry.unit, and name the cuff's outlet "
                                            "with --at");
    default:
      return fmt::format("the inflow varies too little: with next to no compliance {}; check the waveform",
                         pulses);
  }
}

// The lumped model may have a drop wrong by a factor of two, so anything nearer is left to a 3D run.
bool is_hopeless(const LumpedFit::Result& fit, const Targets& targets) {
  const State& wanted = targets.state;
  const double pulses = (fit.state.systolic - fit.state.diastolic) / (wanted.systolic - wanted.diastolic);
  return fit.limit != Limit::none &&
         (pulses > 2 || pulses < 0.5 || fit.state.shares[fit.starved] < 0.6 * wanted.shares[fit.starved] ||
          fit.state.systolic - targets.distal_pressure > 2 * (wanted.systolic - targets.distal_pressure));
}

std::optional<State> error_bars_in(const Figures& figures, const Calibration& calibration) {
  const auto of_pressure = [&](const char* part) {
    return figures.find({"uncertainty", "openings", calibration.at, "pressure_pa", part});
  };
  const std::optional<double> systolic = of_pressure("max");
  if (!systolic) {
    return std::nullopt;
  }
  State bars = {*systolic, of_pressure("min").value(), {}};
  double outflow = 0;
  for (const std::string& outlet : calibration.outlets) {
    outflow += figures.at({"openings", outlet, "flow_m3_s", "mean"});
  }
  for (const std::string& outlet : calibration.outlets) {
    bars.shares.push_back(figures.at({"uncertainty", "openings", outlet, "flow_m3_s", "mean"}) / outflow);
  }
  return bars;
}

class Calibrator {
 public:
  Calibrator(const AnyCase& given, const CalibrateOptions& options, const Context& context)
      : setup_(pulsatile_vessel(given)),
        options_(options),
        context_(context),

        vessel_(vessel_with_windkessels(setup_)),
        targets_(read_targets(options, setup_, vessel_)),
        folder_(options.folder, context.team, OutputFolder::Access::write, "calibration.json") {
    result_.at = vessel_.name(targets_.cuff);
    for (const int k : targets_.outlets) {
      result_.outlets.push_back(vessel_.name(k));
    }
    result_.target = targets_.state;
    result_.pressure_tolerance = targets_.pressure_tolerance;
    result_.share_tolerance = targets_.share_tolerance;
    folder_.claim({case_name, "calibration.json"}, {setup_.file});
    for (std::int64_t run = 1; run <= (has_coarse_runs() ? 2LL : 1LL) * options.most_runs; ++run) {
      OutputFolder(run_folder(options.folder, run), context.team, OutputFolder::Access::look)
          .claim({"resolved.toml"}, {setup_.file});
    }
  }

  Calibration carry_out() {
    LumpedFit model(vessel_, targets_);
    LumpedFit::Result fit = model.fit(targets_.state);
    if (is_hopeless(fit, targets_)) {
      throw InputError(fmt::format("{}: the targets cannot be met. By the lumped model, {}",
                                   setup_.file.string(), cause_of(fit, fit.state, result_, targets_)));
    }
    if (fit.limit != Limit::none) {
      context_.say(fmt::format(
          "warning: the targets may be out of reach, which a run will show. By the lumped model, {}\n",
          cause_of(fit, fit.state, result_, targets_)));
    }
    std::ranges::for_each(setup_.warnings, [&](const std::string& text) { warn(text); });
    warn_of_distal_pressures();
    if (!has_coarse_runs() || search(model, fit, true)) {
      search(model, fit, false);
    }
    write_results();
    return result_;
  }

 private:
  bool has_coarse_runs() const { return setup_.leaves_grid_open(); }

  // Runs and refits until the targets are met, or will not be. That leaves `fit` as the best guess for
  // another run. A coarse grid overstates drops, so its misses prove nothing. Says whether all runs had
  // results.
  bool search(LumpedFit& model, LumpedFit::Result& fit, bool is_coarse) {
    std::vector<State> lumped;
    std::vector<State> found;
    while (run_with(fit.windkessels, is_coarse)) {
      const double miss = result_.runs.back().miss;
      if (miss <= 1 && !is_coarse) {
        return true;
      }
      lumped.push_back(fit.state);
      found.push_back(result_.runs.back().found);
      const LumpedFit::Result tried = std::exchange(fit, model.fit(next_aim(lumped, found, targets_)));
      const bool is_last = std::ssize(found) == options_.most_runs;
      const bool is_stuck = tried.limit != Limit::none && fit.limit == tried.limit &&
                            (is_last || distance(fit.state, tried.state, targets_) < miss / 4);
      if (miss > 1 && !is_stuck && !is_last) {
        continue;
      }
      if (!is_coarse) {
        warn(is_stuck ? "the targets cannot be met, since " + cause_of(tried, found.back(), result_, targets_)
                      : "the targets are not yet met; repeat the command with more --runs, and it carries on "
                        "from here");
      }
      return true;
    }
    return false;
  }

  void warn(const std::string& text) {
    result_.warnings.push_back(text);
    context_.warn(text);
  }

  void warn_of_distal_pressures() {
    const auto differs = [&](const vessel::Condition& condition) {
      const auto* rule = std::get_if<vessel::Windkessel>(&condition.rule);
      return rule != nullptr && rule->compliance > 0 && rule->distal_pressure != 0;
    };
    if (targets_.distal_pressure == 0 &&
        (std::ranges::any_of(setup_.boundaries, differs, &vessel::Case::Boundary::condition) ||
         (setup_.others && differs(*setup_.others)))) {
      warn("the case's distal pressures are replaced with zero; to have another, give --distal-pressure");
    }
  }

  // Says whether the run has results.
  bool run_with(std::vector<vessel::Windkessel> windkessels, bool is_coarse) {
    for (vessel::Windkessel& outlet : windkessels) {
      outlet.proximal = short_in(outlet.proximal, dimension::resistance);
      outlet.compliance = short_in(outlet.compliance, dimension::compliance);
      outlet.distal = short_in(outlet.distal, dimension::resistance);
    }
    const vessel::Case trial = with_windkessels(setup_, vessel_, targets_.outlets, windkessels);
    const fs::path folder = run_folder(options_.folder, result_.runs.size() + 1);
    context_.say(fmt::format("Run {}{}\n", result_.runs.size() + 1,
                             is_coarse           ? ", to fit on a coarse grid"
                             : has_coarse_runs() ? ", to confirm on finer grids"
                                                 : fmt::format(" of at most {}", options_.most_runs)));
    const Figures figures = run_once(
        trial, {.folder = folder, .progress = options_.progress, .first_grid_only = is_coarse}, context_);
    if (!figures.has_results()) {
      result_.status = figures.status;
      result_.warnings.push_back(fmt::format("the run in {} was cut short", folder.string()));
      result_.warnings.insert(result_.warnings.end(), figures.warnings.begin(), figures.warnings.end());
      return false;
    }
    const State found = {figures.at({"openings", result_.at, "pressure_pa", "max"}),
                         figures.at({"openings", result_.at, "pressure_pa", "min"}),
                         figures.shares(result_.outlets)};
    result_.runs.push_back({folder, windkessels, found, distance(found, targets_.state, targets_), is_coarse,
                            error_bars_in(figures, result_)});
    context_.say(
        fmt::format("Found      {:.1f}/{:.1f} mmHg; the worst mismatch is {:.2g} times its tolerance\n\n",
                    found.systolic / mmhg, found.diastolic / mmhg, result_.runs.back().miss));
    const auto rank = [](const Calibration::Run& run) { return std::pair(run.is_coarse, run.miss); };
    if (!result_.best || rank(result_.runs.back()) < rank(result_.runs[*result_.best])) {
      result_.best = result_.runs.size() - 1;
      result_.case_file = options_.folder / case_name;
      const bool is_met = result_.runs.back().miss <= 1 && figures.status != Status::not_converged;
      result_.status = is_met ? Status::converged : Status::not_converged;
      best_case_ = trial;
      best_warnings_ = is_coarse ? std::vector<std::string>() : figures.warnings;
    }
    return true;
  }

  void write_results() {
    result_.warnings.insert(result_.warnings.end(), best_warnings_.begin(), best_warnings_.end());
    if (result_.best) {
      folder_.write(case_name, fmt::format("# Written by bruit calibrate, for {:.4g}/{:.4g} mmHg at {}. "
                                           "calibration.json has the mismatch.\n{}",
                                           targets_.state.systolic / mmhg, targets_.state.diastolic / mmhg,
                                           toml_string(result_.at), vessel::write_case(best_case_).text()));
    } else {
      folder_.remove(case_name);
    }
    folder_.write("calibration.json", calibration_json(result_));
  }

  const vessel::Case& setup_;
  const CalibrateOptions& options_;
  const Context& context_;

  vessel::Vessel vessel_;
  Targets targets_;
  OutputFolder folder_;
  Calibration result_;
  vessel::Case best_case_;
  std::vector<std::string> best_warnings_;
};

}  // namespace

Calibration calibrate(const AnyCase& given, const CalibrateOptions& options, const Context& context) {
  return Calibrator(given, options, context).carry_out();
}

}  // namespace bruit::studies
