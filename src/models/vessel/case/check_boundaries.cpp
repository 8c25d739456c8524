#include "models/vessel/case/check_boundaries.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/vessel/case/case.hpp"

namespace bruit::vessel {
namespace {

struct KnownFlow {
  Value source;  // such as its `flow` or `speed`
  Waveform flow;

  bool is_speed() const { return source.name() == "speed"; }
  std::string text_of(double value) const {
    return is_speed() ? fmt::format("{:.4g} m/s", value) : fmt::format("{:.4g} mL/s", value * 1e6);
  }
};

double slack_of(const Waveform& flow) {
  return flow.peak() * (flow.steady() ? 1e-9 : sampling_error);
}

void check_direction(const std::vector<KnownFlow>& inlets) {
  // Speeds cannot be added up before the areas are known, so with one only the signs count.
  const bool by_signs = std::ranges::any_of(inlets, &KnownFlow::is_speed);
  double total = 0;
  double slack = 0;
  bool any_enters = false;
  const KnownFlow* lowest = &inlets.front();
  for (const KnownFlow& inlet : inlets) {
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

}  // namespace

void check_boundaries(const std::vector<Ruled>& rules, std::size_t listed) {
  std::vector<KnownFlow> inflows;
  std::vector<Value> shares;
  std::size_t inlets = 0;
  bool has_pressure = listed > 0;
  for (const auto& [source, condition] : rules) {
    inlets += condition->inlet ? 1 : 0;
    has_pressure = has_pressure || is_wired(condition->rule);
    if (std::holds_alternative<Share>(condition->rule)) {
      shares.push_back(source);
    } else if (const auto* given = std::get_if<GivenFlow>(&condition->rule);
               given != nullptr && condition->inlet) {
      inflows.push_back({source, given->flow});
    }
  }
  if (inflows.size() == inlets) {
    check_direction(inflows);
  } else if (!shares.empty()) {
    shares[0].refuse(
        "a share needs a known inflow, and here a pressure drives it; give this outlet a "
        "resistance or a flow, or let bruit calibrate find the resistances for the shares");
  }
  for (const auto& [source, condition] : rules) {
    if (const auto* given = std::get_if<GivenFlow>(&condition->rule);
        given != nullptr && given->flow.mean() < -slack_of(given->flow)) {
      source.warn(fmt::format("the mean is negative ({}), so fluid {}",
                              KnownFlow{source, 0}.text_of(given->flow.mean()),
                              condition->inlet ? "leaves through this inlet" : "enters through this outlet"));
    }
  }
  const std::size_t outlets = rules.size() - inlets + listed;
  if (!has_pressure && shares.size() < outlets) {
    rules.back().source.refuse(
        R"(every opening has a flow or a share, so nothing sets the pressure; give one outlet pressure = "0 mmHg", and it takes the rest)");
  }
  check_shares(shares, outlets);
}

}  // namespace bruit::vessel
