#include "models/vessel/simvascular/offers.hpp"

#include <fmt/format.h>

#include <numeric>

#include "case/text.hpp"
#include "models/vessel/simvascular/job.hpp"
#include "models/vessel/windkessels/listed.hpp"

namespace bruit::vessel::simvascular {
namespace {

namespace fs = std::filesystem;

// SimVascular's three-dimensional solvers count an inflow as negative, and its others as positive.
std::string flow_offer(const fs::path& file, const LengthUnit& unit) {
  const Series lines = read_pairs(file);
  // The first line may count the others.
  const bool is_negative =
      !lines.values.empty() && std::reduce(lines.values.begin() + 1, lines.values.end()) < 0;
  return fmt::format("# flow = {{ file = {}, unit = {}{} }}  # found beside the model\n",
                     toml_string(file.string()), toml_string(unit.name + "^3/s"),
                     is_negative ? ", scale = -1" : "");
}

std::string windkessel_offer(const fs::path& file, const JobUnits& units) {
  Delimited table = read_delimited(file, file.string(), Delimited::Content::numbers);
  table.keep_below(0);
  const std::vector<ListedWindkessel> listed = read_rcrt(table, {});
  const bool has_names = !listed.empty() && !listed[0].name.empty();
  return fmt::format(
      "\n# This file was found beside the model. To use it, remove the rules of the outlets that it covers.\n"
      "# [windkessels]\n# file = {}\n# units = {}\n{}",
      toml_string(file.string()), toml_string(units.name),
      has_names
          ? ""
          : fmt::format("# order = []  # the names of its {} outlets, in its own order\n", listed.size()));
}

}  // namespace

Offers offers_beside(const fs::path& surface, const LengthUnit& unit, std::vector<std::string>& notes) {
  const std::optional<JobUnits> units = units_for(unit.metres);
  Offers offers;
  for (const fs::path& file : files_ending(fs::is_directory(surface) ? surface : surface.parent_path(), "")) {
    const bool is_flow = lower_case(file.extension().string()) == ".flow";
    if (!units || (!is_flow && lower_case(file.filename().string()) != "rcrt.dat")) {
      continue;
    }
    try {
      (is_flow ? offers.inlet : offers.outlets) +=
          is_flow ? flow_offer(file, unit) : windkessel_offer(file, *units);
      notes.push_back(fmt::format("{} lies beside the model, and a comment in the case shows how to use it.",
                                  file.filename().string()));
    } catch (const InputError& error) {
      notes.push_back(fmt::format("A file beside the model is not offered: {}", error.what()));
    }
  }
  return offers;
}

}  // namespace bruit::vessel::simvascular
