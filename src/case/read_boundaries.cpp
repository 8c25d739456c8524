#include "case/read_boundaries.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "case/read_flow.hpp"

namespace bruit {
namespace {

// Sampling leaves a zero-mean wave with a small mean of either sign. As a fraction of the peak:
constexpr double sampling_error = 0.02;

struct Inlet {
  Value source;  // its `flow`
  blood::Waveform flow;
};

std::vector<Value> tables_of(const Table& root, std::string_view key, std::string_view example) {
  const std::optional<Value> group = root.find(key);
  std::vector<Value> tables = root.named_tables(key);
  if (tables.empty()) {
    (group ? *group : root)
        .refuse(fmt::format("the case has no {0}; add [{0}.NAME] with, for example, {1}", key, example));
  }
  return tables;
}

std::optional<Vec3> read_at(const Table& table, const LengthUnit& unit) {
  const std::optional<Value> at = table.find("at");
  return at ? std::optional(at->point(unit)) : std::nullopt;
}

void check_periods(const std::vector<Inlet>& inlets) {
  const Inlet* first = nullptr;
  for (const Inlet& inlet : inlets) {
    if (inlet.flow.steady()) {
      continue;
    }
    first = first == nullptr ? &inlet : first;
    if (std::abs(inlet.flow.period() / first->flow.period() - 1) > 1e-6) {
      inlet.source.refuse(
          fmt::format("its period is {:.7g} s, but that of {} is {:.7g} s; give all waveforms one period",
                      inlet.flow.period(), first->source.key(), first->flow.period()));
    }
  }
}

void check_direction(const std::vector<Inlet>& inlets) {
  const auto slack_of = [](const blood::Waveform& flow) {
    return flow.peak() * (flow.steady() ? 1e-9 : sampling_error);
  };
  double total = 0;
  double slack = 0;
  const Inlet* lowest = &inlets.front();
  for (const Inlet& inlet : inlets) {
    total += inlet.flow.mean();
    slack += slack_of(inlet.flow);
    lowest = inlet.flow.mean() < lowest->flow.mean() ? &inlet : lowest;
  }
  if (total < -slack) {
    lowest->source.refuse(fmt::format(
        "the total mean inflow is negative ({:.4g} mL/s), but flow counts as positive into the vessel; {}",
        total * 1e6,
        lowest->flow.steady()
            ? "drop the minus sign (as scale = -1 does for a waveform)"
            : "reverse the waveform's sign with scale = -1, or drop that if it is already there"));
  }
  for (const Inlet& inlet : inlets) {
    if (inlet.flow.mean() < -slack_of(inlet.flow)) {
      inlet.source.warn(fmt::format("the mean is negative ({:.4g} mL/s), so fluid leaves through this inlet",
                                    inlet.flow.mean() * 1e6));
    }
  }
}

void read_inlets(const Table& root, Case& result) {
  std::vector<Inlet> inlets;
  for (const Value& value : tables_of(root, "inlets", R"(flow = "5 L/min")")) {
    const Table table = value.table({"at", "flow", "profile"});
    const Value flow = table.get("flow", R"("5 L/min")");
    blood::Inflow inflow{read_flow(flow)};
    if (const auto profile = table.find("profile")) {
      inflow.profile =
          static_cast<blood::Profile>(profile->choice({profile_names.begin(), profile_names.end()}));
    }
    inlets.push_back({flow, inflow.flow});
    result.boundaries.push_back({{table.name(), std::move(inflow)}, read_at(table, result.geometry.unit)});
  }
  check_periods(inlets);
  check_direction(inlets);
}

blood::Windkessel read_rcr(const Value& value) {
  const Table table = value.table({"proximal", "compliance", "distal", "distal_pressure"});
  const auto part = [&](std::string_view key, const Dimension& dimension) {
    return table.get(key, example_of(dimension)).quantity(dimension, Range::not_negative);
  };
  blood::Windkessel rcr{part("proximal", dimension::resistance), part("compliance", dimension::compliance),
                        part("distal", dimension::resistance)};
  if (const auto pressure = table.find("distal_pressure")) {
    rcr.distal_pressure = pressure->quantity(dimension::pressure);
  }
  // Without a time constant it is one resistance, and the solver need not divide by zero to find that.
  if (rcr.compliance == 0 || rcr.distal == 0) {
    return {rcr.proximal + rcr.distal, 0, 0, rcr.distal_pressure};
  }
  return rcr;
}

decltype(blood::Condition::rule) read_rule(const Value& rule) {
  if (rule.name() == "pressure") {
    return blood::Windkessel{.distal_pressure = rule.quantity(dimension::pressure)};
  }
  if (rule.name() == "resistance") {
    return blood::Windkessel{.proximal = rule.quantity(dimension::resistance, Range::not_negative)};
  }
  if (rule.name() == "rcr") {
    return read_rcr(rule);
  }
  const double fraction = rule.number(Range::not_negative);
  if (fraction > 1) {
    rule.refuse(fmt::format("{} exceeds 1; give a fraction of the inflow, such as 0.6 for 60%", fraction));
  }
  return blood::Share{fraction};
}

void check_shares(const std::vector<Value>& shares, std::size_t outlets) {
  if (shares.empty()) {
    return;
  }
  double sum = 0;
  for (const Value& share : shares) {
    sum += share.number();
  }
  const auto overridden = std::find_if(
      shares.begin(), shares.end(), [](const Value& share) { return share.origin().starts_with("--set"); });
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
        "the shares sum to 1, which leaves nothing for the other outlets; lower them, or give every outlet a "
        "share");
  }
}

void read_outlets(const Table& root, Case& result) {
  const std::vector<Value> outlets = tables_of(root, "outlets", R"(pressure = "0 mmHg")");
  std::vector<Value> shares;
  for (const Value& value : outlets) {
    const Table table = value.table({"at", "pressure", "resistance", "rcr", "share"});
    const std::optional<Value> rule = table.one_of({"pressure", "resistance", "rcr", "share"});
    if (!rule) {
      table.refuse(R"(this outlet has no rule; add pressure = "0 mmHg", or resistance, rcr or share)");
    }
    const blood::Condition condition{table.name(), read_rule(*rule)};
    if (rule->name() == "share") {
      shares.push_back(*rule);
    }
    if (table.name() == "others") {
      if (const auto at = table.find("at")) {
        at->refuse("[outlets.others] covers all the remaining openings; remove at, or rename the table");
      }
      result.others = condition;
      continue;
    }
    for (const Case::Boundary& boundary : result.boundaries) {
      if (boundary.condition.name == table.name()) {
        table.refuse("an inlet has the same name; rename one of them");
      }
    }
    result.boundaries.push_back({condition, read_at(table, result.geometry.unit)});
  }
  check_shares(shares, outlets.size());
}

}  // namespace

void read_boundaries(const Table& root, Case& result) {
  read_inlets(root, result);
  read_outlets(root, result);
}

}  // namespace bruit
