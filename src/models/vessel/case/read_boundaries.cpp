// The [inlets.NAME] and [outlets.NAME] tables with any [windkessels], and whether they agree with each other.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "case/cycle.hpp"
#include "case/read_flow.hpp"
#include "case/text.hpp"
#include "models/vessel/case/case.hpp"
#include "models/vessel/windkessels/listed.hpp"

namespace bruit::vessel {
namespace {

struct Inlet {
  Value source;  // its `flow` or `speed`
  Waveform flow;

  bool is_speed() const { return source.name() == "speed"; }
  std::string text_of(double value) const {
    return is_speed() ? fmt::format("{:.4g} m/s", value) : fmt::format("{:.4g} mL/s", value * 1e6);
  }
};

[[noreturn]] void refuse_as_missing(const Table& root, std::string_view key, std::string_view example) {
  root.find(key).value_or(root).refuse(
      fmt::format("the case has no {0}; add [{0}.NAME] with, for example, {1}", key, example));
}

void check_direction(const std::vector<Inlet>& inlets) {
  const auto slack_of = [](const Waveform& flow) {
    return flow.peak() * (flow.steady() ? 1e-9 : sampling_error);
  };
  // Speeds cannot be added up before the areas are known, so with one only the signs count.
  const bool by_signs = std::ranges::any_of(inlets, &Inlet::is_speed);
  double total = 0;
  double slack = 0;
  bool any_enters = false;
  const Inlet* lowest = &inlets.front();
  for (const Inlet& inlet : inlets) {
    total += inlet.flow.mean();
    slack += slack_of(inlet.flow);
    any_enters = any_enters || inlet.flow.mean() > slack_of(inlet.flow);
    lowest = inlet.flow.mean() < lowest->flow.mean() ? &inlet : lowest;
  }
  if (by_signs ? !any_enters && lowest->flow.mean() < -slack_of(lowest->flow) : total < -slack) {
    lowest->source.refuse(fmt::format(
        "the total mean inflow is negative ({}), but flow counts as positive into the vessel; {}",
        lowest->text_of(by_signs ? lowest->flow.mean() : total),
        lowest->flow.steady()
            ? "drop the minus sign (as scale = -1 does for a waveform)"
            : "reverse the waveform's sign with scale = -1, or drop that if it is already there"));
  }
  for (const Inlet& inlet : inlets) {
    if (inlet.flow.mean() < -slack_of(inlet.flow)) {
      inlet.source.warn(fmt::format("the mean is negative ({}), so fluid leaves through this inlet",
                                    inlet.text_of(inlet.flow.mean())));
    }
  }
}

void read_inlets(const Table& root, Case& result) {
  std::vector<Inlet> inlets;
  for (const Value& value : root.named_tables("inlets")) {
    const Table table = value.table({"at", "flow", "speed", "profile"});
    const std::optional<Value> given = table.one_of({"flow", "speed"});
    const Value flow = given ? *given : table.get("flow", R"("5 L/min")");
    Inflow inflow{read_flow(flow, flow.name() == "speed" ? dimension::speed : dimension::flow)};
    if (const auto profile = table.find("profile")) {
      inflow.profile = static_cast<Profile>(profile->choice({profile_names.begin(), profile_names.end()}));
    }
    inlets.push_back({flow, inflow.flow});
    result.boundaries.push_back({{table.name(), std::move(inflow)},
                                 table.point_if("at", result.geometry.unit),
                                 inlets.back().is_speed()});
  }
  if (inlets.empty()) {
    refuse_as_missing(root, "inlets", R"(flow = "5 L/min")");
  }
  std::vector<Drive> drives;
  drives.reserve(inlets.size());
  for (std::size_t k = 0; k < inlets.size(); ++k) {
    drives.push_back({inlets[k].source, &std::get<Inflow>(result.boundaries[k].condition.rule).flow});
  }
  share_one_cycle(drives);
  check_direction(inlets);
}

// Without a time constant it is one resistance, and the solver need not divide by zero to find that.
Windkessel simplified(const Windkessel& rcr) {
  return rcr.compliance == 0 || rcr.distal == 0
             ? Windkessel{rcr.proximal + rcr.distal, 0, 0, rcr.distal_pressure}
             : rcr;
}

// What is not given is as `listed`, if the outlet is.
Windkessel read_rcr(const Value& value, const ListedWindkessel* listed) {
  const Table table = value.table({"proximal", "compliance", "distal", "distal_pressure"});
  Windkessel rcr = listed != nullptr ? listed->rcr : Windkessel{};
  const auto read = [&](std::string_view key, const Dimension& dimension, double& part) {
    if (listed == nullptr || table.find(key)) {
      part = table.get(key, example_of(dimension)).quantity(dimension, Range::not_negative);
    }
  };
  read("proximal", dimension::resistance, rcr.proximal);
  read("compliance", dimension::compliance, rcr.compliance);
  read("distal", dimension::resistance, rcr.distal);
  if (const auto pressure = table.find("distal_pressure")) {
    rcr.distal_pressure = pressure->quantity(dimension::pressure);
  }
  return simplified(rcr);
}

decltype(Condition::rule) read_rule(const Value& rule, const ListedWindkessel* listed) {
  if (rule.name() == "pressure") {
    return Windkessel{.distal_pressure = rule.quantity(dimension::pressure)};
  }
  if (rule.name() == "resistance") {
    return Windkessel{.proximal = rule.quantity(dimension::resistance, Range::not_negative)};
  }
  if (rule.name() == "rcr") {
    return read_rcr(rule, listed);
  }
  const double fraction = rule.number(Range::not_negative);
  if (fraction > 1) {
    rule.refuse(fmt::format("{} exceeds 1; give a fraction of the inflow, such as 0.6 for 60%", fraction));
  }
  return Share{fraction};
}

void check_shares(const std::vector<Value>& shares, std::size_t outlets) {
  if (shares.empty()) {
    return;
  }
  double sum = 0;
  for (const Value& share : shares) {
    sum += share.number();
  }
  const auto overridden = std::ranges::find_if(shares, &Value::overridden);
  const Value& culprit = overridden == shares.end() ? shares.back() : *overridden;
  if (sum > 1 + share_tolerance) {
    culprit.refuse(fmt::format("the shares sum to {:.6g}, which exceeds 1; lower them", sum));
  }
  const bool whole = sum >= 1 - share_tolerance;
  if (shares.size() == outlets && !whole) {
    culprit.refuse(
        fmt::format("every outlet has a share, but they sum to {:.6g}; make them sum to 1, or give one "
                    "outlet a pressure so that it takes the rest",
                    sum));
  }
  if (shares.size() < outlets && whole) {
    culprit.refuse(
        "the shares sum to 1, which leaves nothing for the other outlets; "
        "lower them, or give every outlet a share");
  }
}

// An outlet that is listed takes a rule of its own only from --set.
Case::Boundary read_outlet(const Table& table, const std::optional<Value>& rule,
                           const ListedWindkessel* listed, const LengthUnit& unit) {
  if (!rule && listed == nullptr) {
    table.refuse(
        R"(this outlet has no rule; add pressure = "0 mmHg", or resistance, rcr or share, or a row of this name to the file of [windkessels])");
  }
  if (rule && listed != nullptr && !rule->overridden()) {
    rule->refuse(
        fmt::format("conflicts with this outlet's Windkessel ({}); keep only one of them", listed->origin));
  }
  const std::optional<Vec3> at = table.point_if("at", unit);
  return {{table.name(), rule ? read_rule(*rule, listed) : simplified(listed->rcr)},
          at || listed == nullptr ? at : listed->at};
}

void read_outlets(const Table& root, Case& result) {
  const std::vector<ListedWindkessel> windkessels = read_windkessels(root, result.geometry.unit);
  std::map<std::string, const ListedWindkessel*> listed;
  std::map<std::string, Case::Boundary> outlets;
  for (const ListedWindkessel& item : windkessels) {
    listed[folded(item.name)] = &item;
    outlets[item.name] = {{item.name, simplified(item.rcr)}, item.at};
    result.origins["outlets." + item.name] = result.origins["outlets." + item.name + ".at"] = item.origin;
  }
  std::vector<Value> shares;
  for (const Value& value : root.named_tables("outlets")) {
    const Table table = value.table({"at", "pressure", "resistance", "rcr", "share"});
    const std::optional<Value> rule = table.one_of({"pressure", "resistance", "rcr", "share"});
    const ListedWindkessel* row = listed[folded(table.name())];
    Case::Boundary outlet = read_outlet(table, rule, row, result.geometry.unit);
    std::string& name = outlet.condition.name;
    name = lower_case(name) == "others" ? "others" : name;
    // The case file's spelling of the name comes first, then the row's, and then that of --set.
    if (row != nullptr) {
      outlets.erase(row->name);
      name = table.origin().starts_with("--set") ? row->name : name;
    }
    result.origins["outlets." + name] = table.origin();
    outlets[name] = outlet;
    if (rule && rule->name() == "share") {
      shares.push_back(*rule);
    }
    if (const auto at = table.find("at"); at && name == "others") {
      at->refuse("[outlets.others] covers all the remaining openings; remove at, or rename the table");
    }
  }
  if (outlets.empty()) {
    refuse_as_missing(root, "outlets", R"(pressure = "0 mmHg")");
  }
  check_shares(shares, outlets.size());
  for (const Case::Boundary& inlet : result.boundaries) {
    if (const std::string& name = inlet.condition.name; name != "others" && outlets.contains(name)) {
      result.refuse("outlets." + name, "an inlet has the same name; rename one of them");
    }
  }
  for (const auto& [name, outlet] : outlets) {
    if (name == "others") {
      result.others = outlet.condition;
    } else {
      result.boundaries.push_back(outlet);
    }
  }
}

}  // namespace

void read_boundaries(const Table& root, Case& result) {
  read_inlets(root, result);
  read_outlets(root, result);
}

}  // namespace bruit::vessel
