#include "study/validate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "compute/stopwatch.hpp"
#include "core/error.hpp"
#include "study/json.hpp"
#include "study/progress.hpp"
#include "study/validate/validator.hpp"

namespace bruit::study {
namespace {

struct Suite {
  std::string_view name;
  void (*run)(Validator&);
  bool is_quick;
};

constexpr auto suites = std::to_array<Suite>({
    {"taylor-green", validate_taylor_green, true},
    {"pipe", validate_pipe, true},
    {"channel", validate_channel, true},
    {"womersley", validate_womersley, true},
    {"carreau", validate_carreau, true},
    {"cavity", validate_cavity, true},
    {"cylinder", validate_cylinder, true},
    {"elbow", validate_elbow, true},
    {"wall-shear", validate_wall_shear, false},
    {"cavity-3d", validate_cavity_3d, false},
    {"vortex-street", validate_vortex_street, false},
    {"cylinder-3d", validate_cylinder_3d, false},
    {"fda-nozzle", validate_fda_nozzle, false},
    {"fda-turbulent", validate_fda_turbulent, false},
    {"stenosis", validate_stenosis, false},
    {"long-pipe", validate_long_pipe, false},
    {"nozzle", validate_nozzle, true},
    {"diamond", validate_diamond, true},
    {"bump", validate_bump, true},
    {"sod", validate_sod, true},
    {"gas-vortex", validate_gas_vortex, true},
    {"naca", validate_naca, true},
    {"cone", validate_cone, true},
    {"couette", validate_couette, true},
    {"plate", validate_plate, true},
    {"naca-laminar", validate_naca_laminar, true},
    {"dual-time", validate_dual_time, true},
    {"gas-cylinder", validate_gas_cylinder, false},
});

std::vector<Suite> chosen_suites(const ValidateOptions& options) {
  std::vector<Suite> chosen;
  std::vector<std::string_view> names;
  for (const Suite& suite : suites) {
    names.push_back(suite.name);
    if (options.names.empty() ? suite.is_quick || !options.quick
                              : std::ranges::count(options.names, suite.name) > 0) {
      chosen.push_back(suite);
    }
  }
  for (const std::string& name : options.names) {
    if (std::ranges::count(names, name) == 0) {
      throw InputError(
          fmt::format("there is no validation case \"{}\"; choose from {}", name, fmt::join(names, ", ")));
    }
  }
  return chosen;
}

std::string as_json(const Validator& validator) {
  Json json = {{"device", validator.device().name()},
               {"checks", Json::array()},
               {"reported", Json::array()},
               {"curves", Json::array()}};
  for (const Check& check : validator.checks) {
    if (check.bound == Check::Bound::none) {
      json["reported"].push_back({{"name", check.name}, {"value", check.value}});
    } else {
      json["checks"].push_back({{"name", check.name},
                                {"value", check.value},
                                {"reference", check.reference},
                                {"tolerance", check.tolerance},
                                {"at_least", check.bound == Check::Bound::at_least},
                                {"passed", check.passed()}});
    }
  }
  for (const Curve& curve : validator.curves) {
    json["curves"].push_back({{"plot", curve.plot},
                              {"label", curve.label},
                              {"is_reference", curve.is_reference},
                              {"x", curve.x},
                              {"y", curve.y}});
  }
  return json_text(json);
}

std::string as_text(const std::vector<Check>& checks) {
  const std::size_t width =
      std::ranges::max(checks, {}, [](const Check& check) { return check.name.size(); }).name.size();
  std::string text =
      fmt::format("{:{}}  {:>10}  {:>10}  {:>10}\n", "check", width, "value", "reference", "tolerance");
  int passed = 0;
  int failed = 0;
  for (const Check& check : checks) {
    text += fmt::format("{:{}}  {:10.5g}", check.name, width, check.value);
    if (check.bound != Check::Bound::none) {
      const std::string tolerance = check.bound == Check::Bound::at_least
                                        ? fmt::format(">= {:.3g}", check.reference - check.tolerance)
                                        : fmt::format("{:.3g}", check.tolerance);
      text +=
          fmt::format("  {:10.5g}  {:>10}  {}", check.reference, tolerance, check.passed() ? "ok" : "FAILED");
      ++(check.passed() ? passed : failed);
    }
    text += '\n';
  }
  return text + fmt::format("\n{} passed, {} failed\n", passed, failed);
}

}  // namespace

Validation validate(const ValidateOptions& options, const compute::Device& device, std::FILE* log) {
  Validator validator(device, options.quick);
  for (const Suite& suite : chosen_suites(options)) {
    const compute::Stopwatch watch;
    const std::size_t first = validator.checks.size();
    try {
      suite.run(validator);
    } catch (const FailedRun& failure) {
      validator.within(failure.what(), std::nan(""), 0, 0);
    } catch (const ResourceError& error) {
      if (!options.names.empty()) {
        throw;
      }
      fmt::print(log, "warning: {} does not fit this device: {}\n", suite.name, error.what());
      validator.report("not run, too large for the device", std::nan(""));
    }
    for (std::size_t k = first; k < validator.checks.size(); ++k) {
      validator.checks[k].name = fmt::format("{}: {}", suite.name, validator.checks[k].name);
    }
    fmt::print(log, "{} took {}\n", suite.name, duration_text(watch.seconds()));
  }
  return {options.json ? as_json(validator) : as_text(validator.checks),
          std::ranges::all_of(validator.checks, &Check::passed)};
}

}  // namespace bruit::study
