#include "studies/calibrate/shares.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "case/text.hpp"
#include "core/short_list.hpp"
#include "models/vessel/case/assign_conditions.hpp"

namespace bruit::studies {
namespace {

// Thirds typed as 0.333 still make a whole.
constexpr double rounding = 0.002;

// Openings that divide a share.
struct Takers {
  std::vector<int> openings;
  double share = 0;
};

// Moves those of the `named` openings that are still in `rest` out of it.
Takers take(const std::vector<int>& named, double share, std::vector<int>& rest) {
  Takers takers = {named, share};
  std::erase_if(takers.openings, [&](int k) { return std::erase(rest, k) == 0; });
  return takers;
}

Takers take_named(const NamedShare& given, const vessel::Vessel& vessel, const std::vector<int>& outlets,
                  std::vector<int>& rest) {
  const std::string share = fmt::format("{}={}", given.name, given.fraction);
  if (!(given.fraction > 0 && given.fraction <= 1)) {
    throw InputError(
        fmt::format("--share {}: a share is above 0 and at most 1; write, for example, 0.3 or 30%", share));
  }
  const std::vector<int> named = outlets_named(given.name, vessel, outlets);
  if (named.empty()) {
    throw InputError(
        fmt::format("--share {}: no outlet has this name; use one of {}", share, names_of(vessel, outlets)));
  }
  Takers takers = take(named, given.fraction, rest);
  if (takers.openings.empty()) {
    throw InputError(fmt::format("--share {}: this outlet has a share already; give it once", share));
  }
  return takers;
}

// Each opening's area, with those of a group divided anew by its rule, and those of coronary outlets by
// the flows that the case gives them.
std::vector<double> weights_of(vessel::Case setup, const vessel::Vessel& vessel) {
  for (vessel::Group& group : setup.groups) {
    group.condition.rule = vessel::Windkessel{.compliance = 1};
  }
  const std::vector<vessel::Condition> parts = vessel::assign_conditions(
      setup, vessel.shape().openings(), [&](const auto&) -> auto& { return vessel.lines(); });
  const auto is_grouped = [&](int k) {
    return std::ranges::count(setup.boundaries, parts[k].name,
                              [](const auto& table) { return table.condition.name; }) == 0;
  };
  std::map<std::string, double> areas;
  for (int k = 0; k < vessel.opening_count(); ++k) {
    areas[parts[k].group] += is_grouped(k) ? vessel.opening(k).area : 0;
  }
  std::vector<double> weights(parts.size());
  for (int k = 0; k < vessel.opening_count(); ++k) {
    weights[k] = is_grouped(k)
                     ? areas[parts[k].group] * std::get<vessel::Windkessel>(parts[k].rule).compliance
                     : vessel.opening(k).area;
  }
  double area = 0;
  double conductance = 0;
  for (int k = 0; k < vessel.opening_count(); ++k) {
    if (const auto* bed = vessel.rule<vessel::Coronary>(k)) {
      area += weights[k];
      conductance += 1 / bed->resistance();
    }
  }
  for (int k = 0; k < vessel.opening_count(); ++k) {
    if (const auto* bed = vessel.rule<vessel::Coronary>(k)) {
      weights[k] = area / conductance / bed->resistance();
    }
  }
  return weights;
}

void check_sum(double sum, const std::vector<int>& rest, const vessel::Vessel& vessel) {
  if (sum > 1 + rounding) {
    throw InputError(fmt::format("--share: the shares sum to {:.4g}, which exceeds 1; lower them", sum));
  }
  if (rest.empty() && sum < 1 - rounding) {
    throw InputError(fmt::format(
        "--share: every outlet has a share, but they sum to {:.4g}; leave one out, and it takes the rest",
        sum));
  }
  if (!rest.empty() && sum > 1 - 1e-6) {
    throw InputError(fmt::format("--share: the shares sum to {:.4g}, which leaves nothing for {}; lower them",
                                 sum, names_of(vessel, rest)));
  }
}

}  // namespace

NamedShare parse_share(std::string_view text) {
  const std::size_t sign = std::min(text.rfind('='), text.size());
  std::string_view rest = trimmed(text.substr(std::min(sign + 1, text.size())));
  const std::optional<double> number = take_number(rest);
  const bool is_percent = trimmed(rest) == "%";
  if (!number || !(rest.empty() || is_percent)) {
    throw InputError(fmt::format("--share {}: write NAME=0.3 or NAME=30%, with a decimal point", text));
  }
  return {std::string(trimmed(text.substr(0, sign))), *number / (is_percent ? 100 : 1)};
}

std::string names_of(const vessel::Vessel& vessel, const std::vector<int>& openings) {
  std::vector<std::string> names;
  names.reserve(openings.size());
  for (const int k : openings) {
    names.push_back(toml_string(vessel.name(k)));
  }
  return short_list(names, " (bruit inspect lists them)");
}

std::vector<int> outlets_named(const std::string& name, const vessel::Vessel& vessel,
                               const std::vector<int>& outlets) {
  const bool is_outlet = std::ranges::any_of(outlets, [&](int k) { return vessel.name(k) == name; });
  std::vector<int> named = outlets;
  std::erase_if(named, [&](int k) {
    return name.empty() || (is_outlet ? vessel.name(k) : vessel.conditions()[k].group) != name;
  });
  return named;
}

std::vector<double> read_shares(std::vector<NamedShare> shares, std::optional<double> coronary,
                                const vessel::Case& setup, const vessel::Vessel& vessel,
                                const std::vector<int>& outlets) {
  // What its members' own shares leave of a named group's goes to its other openings.
  std::ranges::stable_sort(
      shares, {}, [&](const NamedShare& share) { return outlets_named(share.name, vessel, outlets).size(); });
  std::vector<int> rest = outlets;
  std::vector<Takers> all;
  double sum = 0;
  for (const NamedShare& share : shares) {
    Takers takers = take_named(share, vessel, outlets, rest);
    const std::vector<int> members = outlets_named(share.name, vessel, outlets);
    for (const Takers& earlier : all) {
      takers.share -=
          share.name != "others" && std::ranges::count(members, earlier.openings[0]) > 0 ? earlier.share : 0;
    }
    if (takers.share <= 0) {
      throw InputError(fmt::format("--share {}: its outlets' own shares leave nothing for {}; lower them",
                                   share.name, names_of(vessel, takers.openings)));
    }
    sum += takers.share;
    if (coronary && vessel.rule<vessel::Coronary>(takers.openings[0]) != nullptr) {
      *coronary -= takers.share;
    }
    all.push_back(takers);
  }
  std::vector<int> beds = rest;
  std::erase_if(beds, [&](int k) { return vessel.rule<vessel::Coronary>(k) == nullptr; });
  if (coronary && (beds.empty() || *coronary <= 0)) {
    throw InputError("--flow: the shares leave none of this for the coronary outlets; give one or the other");
  }
  if (coronary) {
    all.push_back(take(beds, *coronary, rest));
    sum += *coronary;
  } else if (!beds.empty() && beds.size() < rest.size()) {
    throw InputError(
        fmt::format("their areas do not tell the flow of the coronary outlets {}; give it, as in "
                    "--flow '200 mL/min', or their --share",
                    names_of(vessel, beds)));
  }
  check_sum(sum, rest, vessel);
  all.push_back({rest, 1 - sum});
  const std::vector<double> weights = weights_of(setup, vessel);
  std::vector<double> result(outlets.size());
  for (const auto& [openings, share] : all) {
    double total = 0;
    for (const int k : openings) {
      total += weights[k];
    }
    for (const int k : openings) {
      result[std::ranges::find(outlets, k) - outlets.begin()] =
          share / (rest.empty() ? sum : 1) * weights[k] / total;
    }
  }
  return result;
}

}  // namespace bruit::studies
