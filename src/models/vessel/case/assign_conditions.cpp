#include "models/vessel/case/assign_conditions.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <variant>

#include "case/text.hpp"
#include "core/short_list.hpp"

namespace bruit::vessel {
namespace {

using geometry::Opening;

constexpr double reach_in_radii = 4;
constexpr double clear_margin = 1.5;  // how much further than the nearest opening the next must be

std::string key_of(const Case::Boundary& boundary) {
  return (boundary.condition.inlet ? "inlets." : "outlets.") + boundary.condition.name;
}

std::string describe(const std::vector<Opening>& openings, const LengthUnit& unit) {
  std::vector<std::string> parts;
  parts.reserve(openings.size());
  for (const Opening& opening : openings) {
    parts.push_back(
        fmt::format("{} at {} {}", toml_string(opening.name), centre_text(opening, unit), unit.name));
  }
  return short_list(parts, " (bruit inspect lists them)");
}

std::size_t pick_by_place(const Case& setup, const Case::Boundary& boundary,
                          const std::vector<Opening>& openings) {
  const auto distance = [&](std::size_t k) { return norm(openings[k].centre - *boundary.at); };
  std::vector<std::size_t> order(openings.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](std::size_t a, std::size_t b) { return distance(a) < distance(b); });

  const LengthUnit& unit = setup.geometry.unit;
  const std::string key = key_of(boundary) + ".at";
  const std::size_t best = order[0];
  if (distance(best) > reach_in_radii * openings[best].radius()) {
    setup.refuse(
        key, fmt::format(
                 "this point is {:.4g} {} from the nearest opening; check that it is in geometry.unit, and "
                 "give the centre of one of {}",
                 distance(best) / unit.metres, unit.name, describe(openings, unit)));
  }
  if (order.size() > 1 && distance(order[1]) < clear_margin * distance(best)) {
    setup.refuse(key, fmt::format("this point is about as near to two openings; give the centre of one of {}",
                                  describe({openings[best], openings[order[1]]}, unit)));
  }
  return best;
}

// The openings with just this name, or else those that have it in another letter case.
std::vector<std::size_t> openings_named(const std::vector<Opening>& openings, const std::string& name) {
  const bool is_exact = std::ranges::count(openings, name, &Opening::name) > 0;
  std::vector<std::size_t> found;
  for (std::size_t k = 0; k < openings.size(); ++k) {
    if (is_exact ? openings[k].name == name : folded(openings[k].name) == folded(name)) {
      found.push_back(k);
    }
  }
  return found;
}

std::size_t pick_by_name(const Case& setup, const Case::Boundary& boundary,
                         const std::vector<Opening>& openings) {
  const std::vector<std::size_t> found = openings_named(openings, boundary.condition.name);
  if (found.size() != 1) {
    setup.refuse(key_of(boundary),
                 fmt::format("{} has this name; add at = [x, y, z] under [{}], or use the name of one of {}",
                             found.empty() ? "no opening" : "more than one opening", key_of(boundary),
                             describe(openings, setup.geometry.unit)));
  }
  return found[0];
}

std::size_t pick(const Case& setup, const Case::Boundary& boundary, const std::vector<Opening>& openings) {
  return boundary.at ? pick_by_place(setup, boundary, openings) : pick_by_name(setup, boundary, openings);
}

// The case was checked on the understanding that [outlets.others] would take some of the flow.
void check_without_others(const Case& setup) {
  double shared = 0;
  bool takes_the_rest = false;
  for (const Condition* condition : setup.conditions()) {
    if (const auto* share = std::get_if<Share>(&condition->rule);
        condition != &setup.groups.back().condition) {
      takes_the_rest = takes_the_rest || is_wired(condition->rule);
      shared += share != nullptr ? share->fraction : 0;
    }
  }
  const Rule& lost = setup.groups.back().condition.rule;
  if ((std::holds_alternative<Share>(lost) && std::get<Share>(lost).fraction > 0) ||
      std::holds_alternative<GivenFlow>(lost) || (!takes_the_rest && shared < 1 - share_tolerance)) {
    setup.refuse("outlets.others",
                 "every opening has a table of its own, so none is left to take this part of the flow; "
                 "remove this table and give the flow to the outlets that there are");
  }
}

// Gives the openings that have no table of their own to the groups.
class Grouper {
 public:
  Grouper(const Case& setup, const std::vector<Opening>& openings, std::vector<Condition>& conditions,
          const Tracer& trace)
      : setup_(setup), openings_(openings), conditions_(conditions) {
    if (std::ranges::any_of(setup.groups, &Group::needs_lines)) {
      lines_ = trace(conditions);
    }
    for (std::size_t k = 0; k < openings.size(); ++k) {
      (is_free(k) ? reserved_ : used_).insert(is_free(k) ? openings[k].name : conditions[k].name);
    }
  }

  void add(const Group& group) {
    const std::vector<int> members = members_of(group);
    if (members.empty() && group.takes_the_rest()) {
      return check_without_others(setup_);
    }
    const std::vector<double> fractions = fractions_of(group, members, openings_, lines_);
    for (std::size_t k = 0; k < members.size(); ++k) {
      conditions_[members[k]] = {
          name_for(openings_[members[k]]),
          std::visit([&](const auto& own) { return Rule(own.part(fractions[k])); }, group.condition.rule),
          std::nullopt, group.condition.name};
    }
  }

  void refuse_the_rest() const {
    std::vector<Opening> rest;
    for (std::size_t k = 0; k < openings_.size(); ++k) {
      rest.insert(rest.end(), is_free(k) ? 1 : 0, openings_[k]);
    }
    const bool listed = setup_.origins.contains("windkessels.file");
    if (!rest.empty()) {
      throw InputError(fmt::format(
          "{}: the case says nothing of {}; give each opening an [outlets.NAME] or [inlets.NAME] "
          "table with its at{}, or add [outlets.others]",
          setup_.where(listed ? "windkessels.file" : "outlets"), describe(rest, setup_.geometry.unit),
          listed ? " or a Windkessel in this file, which lists too few" : ""));
    }
  }

 private:
  bool is_free(std::size_t opening) const {
    return !conditions_[opening].inlet && conditions_[opening].name.empty();
  }

  std::string name_for(const Opening& opening) {
    const std::string stem = opening.name.empty() ? "opening" : opening.name;
    std::string name = stem;
    for (int copy = 2; used_.contains(name) || (name != stem && reserved_.contains(name)); ++copy) {
      name = fmt::format("{}_{}", stem, copy);
    }
    used_.insert(name);
    return name;
  }

  // An opening's own table comes first, but no opening is in two groups.
  std::vector<int> members_of(const Group& group) const {
    const std::string key =
        fmt::format("outlets.{}.{}", group.condition.name, group.beyond ? "beyond" : "openings");
    std::vector<bool> wanted(openings_.size(), group.takes_the_rest());
    if (group.beyond) {
      wanted =
          blaming(setup_.where(key) + ": " + key, [&] { return openings_beyond(*group.beyond, lines_); });
    }
    for (const std::string& pattern : group.openings) {
      const std::vector<std::size_t> namesakes = openings_named(openings_, pattern);
      bool is_found = false;
      for (std::size_t k = 0; k < openings_.size(); ++k) {
        if (namesakes.empty() ? fnmatch(folded(pattern).c_str(), folded(openings_[k].name).c_str(), 0) == 0
                              : std::ranges::count(namesakes, k) > 0) {
          wanted[k] = true;
          is_found = is_found || is_free(k) || is_grouped(k);
        }
      }
      if (!is_found) {
        setup_.refuse(key,
                      fmt::format("no opening without a table of its own is named {}; the openings are {}",
                                  toml_string(pattern), describe(openings_, setup_.geometry.unit)));
      }
    }
    std::vector<int> members;
    for (int k = 0; k < std::ssize(openings_); ++k) {
      if (wanted[k] && is_grouped(k) && !group.takes_the_rest()) {
        setup_.refuse(key, fmt::format("{} is in the group {} too; keep it in one",
                                       toml_string(openings_[k].name), toml_string(conditions_[k].group)));
      }
      members.insert(members.end(), wanted[k] && is_free(k) ? 1 : 0, k);
    }
    if (members.empty() && group.beyond) {
      setup_.refuse(key,
                    "no outlet without a table of its own lies beyond this point; move it towards the inlet");
    }
    return members;
  }

  bool is_grouped(std::size_t opening) const {
    const auto owns = [&](const Case::Boundary& table) {
      return table.condition.name == conditions_[opening].name;
    };
    return !is_free(opening) && std::ranges::none_of(setup_.boundaries, owns);
  }

  const Case& setup_;
  const std::vector<Opening>& openings_;
  std::vector<Condition>& conditions_;
  geometry::CentreLines lines_;
  std::set<std::string> used_;
  std::set<std::string> reserved_;
};

void turn_speeds_into_flows(std::vector<Condition>& conditions, const std::vector<Opening>& openings) {
  for (std::size_t k = 0; k < conditions.size(); ++k) {
    if (auto* given = std::get_if<GivenFlow>(&conditions[k].rule); given != nullptr && given->is_speed) {
      *given = {given->flow.scaled(openings[k].area)};
    }
  }
}

}  // namespace

std::string centre_text(const Opening& opening, const LengthUnit& unit) {
  const double decimals = std::clamp(std::ceil(2 - std::log10(opening.radius() / unit.metres)), 0.0, 15.0);
  const double scale = std::pow(10, decimals);
  // Adding zero turns -0 into 0.
  const auto coordinate = [&](int axis) {
    return std::round(opening.centre[axis] / unit.metres * scale) / scale + 0.0;
  };
  return fmt::format("[{}, {}, {}]", coordinate(0), coordinate(1), coordinate(2));
}

lattice::LoadedShape lumens_in_use(const Case& setup, lattice::LoadedShape loaded) {
  std::vector<int> named;
  for (const Case::Boundary& boundary : setup.boundaries) {
    if (!loaded.shape->openings().empty()) {
      named.push_back(static_cast<int>(pick(setup, boundary, loaded.shape->openings())));
    }
  }
  return lattice::only_lumens_at(std::move(loaded), named, setup.geometry.unit);
}

std::vector<Condition> assign_conditions(const Case& setup, const std::vector<Opening>& openings,
                                         const Tracer& trace) {
  if (openings.empty()) {
    setup.refuse(
        "geometry",
        "the vessel has no openings; cut its ends open with tables [geometry.cuts.NAME], which bruit init "
        "can write");
  }
  std::vector<const Case::Boundary*> owners(openings.size());
  std::vector<Condition> conditions(openings.size());
  for (const Case::Boundary& boundary : setup.boundaries) {
    const std::size_t k = pick(setup, boundary, openings);
    if (owners[k] != nullptr) {
      setup.refuse(
          key_of(boundary),
          fmt::format(
              "this and {} ({}) both pick {}; check at and its unit, and give each a different one of {}",
              key_of(*owners[k]), setup.where(key_of(*owners[k])), toml_string(openings[k].name),
              describe(openings, setup.geometry.unit)));
    }
    owners[k] = &boundary;
    conditions[k] = boundary.condition;
  }
  turn_speeds_into_flows(conditions, openings);
  Grouper grouper(setup, openings, conditions, trace);
  for (const Group& group : setup.groups) {
    grouper.add(group);
  }
  grouper.refuse_the_rest();
  turn_speeds_into_flows(conditions, openings);
  apply_heart(setup, setup.heart, setup.period, conditions);
  return conditions;
}

}  // namespace bruit::vessel
