#include "models/vessel/case/assign_conditions.hpp"

#include <fmt/format.h>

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
  const bool inlet = std::holds_alternative<Inflow>(boundary.condition.rule);
  return (inlet ? "inlets." : "outlets.") + boundary.condition.name;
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

std::size_t pick_by_name(const Case& setup, const Case::Boundary& boundary,
                         const std::vector<Opening>& openings) {
  const auto matches = [&](const Opening& opening) { return opening.name == boundary.condition.name; };
  const auto count = std::count_if(openings.begin(), openings.end(), matches);
  if (count != 1) {
    setup.refuse(key_of(boundary),
                 fmt::format("{} has this name; add at = [x, y, z] under [{}], or use the name of one of {}",
                             count == 0 ? "no opening" : "more than one opening", key_of(boundary),
                             describe(openings, setup.geometry.unit)));
  }
  return std::find_if(openings.begin(), openings.end(), matches) - openings.begin();
}

std::size_t pick(const Case& setup, const Case::Boundary& boundary, const std::vector<Opening>& openings) {
  return boundary.at ? pick_by_place(setup, boundary, openings) : pick_by_name(setup, boundary, openings);
}

Condition condition_at(const Case::Boundary& boundary, const Opening& opening) {
  Condition condition = boundary.condition;
  if (boundary.is_speed) {
    Waveform& flow = std::get<Inflow>(condition.rule).flow;
    std::vector<double> values = flow.values();
    for (double& value : values) {
      value *= opening.area;
    }
    flow = {flow.times(), std::move(values)};
  }
  return condition;
}

// The part of a total rule that falls to `fraction` of the area. Parts in parallel make the total again.
Condition part_of(Condition total, double fraction) {
  if (auto* share = std::get_if<Share>(&total.rule)) {
    share->fraction *= fraction;
  } else if (auto* windkessel = std::get_if<Windkessel>(&total.rule)) {
    windkessel->proximal /= fraction;
    windkessel->distal /= fraction;
    windkessel->compliance *= fraction;
  }
  return total;
}

// The case was checked on the understanding that [outlets.others] would take some of the flow.
void check_without_others(const Case& setup) {
  double shared = 0;
  bool takes_the_rest = false;
  for (const Case::Boundary& boundary : setup.boundaries) {
    takes_the_rest = takes_the_rest || std::holds_alternative<Windkessel>(boundary.condition.rule);
    if (const auto* share = std::get_if<Share>(&boundary.condition.rule)) {
      shared += share->fraction;
    }
  }
  const auto* lost = std::get_if<Share>(&setup.others->rule);
  if ((lost != nullptr && lost->fraction > 0) || (!takes_the_rest && shared < 1 - share_tolerance)) {
    setup.refuse("outlets.others",
                 "every opening has a table of its own, so none is left to take this part of the flow; "
                 "remove this table and give the flow to the outlets that there are");
  }
}

std::vector<Condition> share_out(const Case& setup, const std::vector<Opening>& rest) {
  if (!setup.others && !rest.empty()) {
    const bool listed = setup.origins.contains("windkessels.file");
    throw InputError(
        fmt::format("{}: the case says nothing of {}; give each opening an [outlets.NAME] or [inlets.NAME] "
                    "table with its at{}, or add [outlets.others]",
                    setup.where(listed ? "windkessels.file" : "outlets"), describe(rest, setup.geometry.unit),
                    listed ? " or a Windkessel in this file, which lists too few" : ""));
  }
  if (setup.others && rest.empty()) {
    check_without_others(setup);
  }
  std::set<std::string> used;
  for (const Case::Boundary& boundary : setup.boundaries) {
    used.insert(boundary.condition.name);
  }
  double area = 0;
  std::set<std::string> reserved;
  for (const Opening& opening : rest) {
    area += opening.area;
    reserved.insert(opening.name);
  }
  std::vector<Condition> conditions;
  for (const Opening& opening : rest) {
    std::string name = opening.name;
    for (int copy = 2; used.contains(name) || (name != opening.name && reserved.contains(name)); ++copy) {
      name = fmt::format("{}_{}", opening.name, copy);
    }
    used.insert(name);
    conditions.push_back(part_of({name, setup.others->rule}, opening.area / area));
  }
  return conditions;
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

std::vector<Condition> assign_conditions(const Case& setup, const std::vector<Opening>& openings) {
  if (openings.empty()) {
    setup.refuse(
        "geometry",
        "the vessel has no openings; cut its ends open with tables [geometry.cuts.NAME], which bruit init "
        "can write");
  }
  std::vector<const Case::Boundary*> owners(openings.size());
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
  }

  std::vector<Opening> rest;
  for (std::size_t k = 0; k < openings.size(); ++k) {
    if (owners[k] == nullptr) {
      rest.push_back(openings[k]);
    }
  }
  const std::vector<Condition> others = share_out(setup, rest);
  auto next = others.begin();
  std::vector<Condition> conditions;
  conditions.reserve(owners.size());
  for (std::size_t k = 0; k < owners.size(); ++k) {
    conditions.push_back(owners[k] == nullptr ? *next++ : condition_at(*owners[k], openings[k]));
  }
  return conditions;
}

}  // namespace bruit::vessel
