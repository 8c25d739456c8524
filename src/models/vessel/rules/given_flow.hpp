// Openings whose flow is known in advance.
#pragma once

#include <fmt/format.h>

#include "case/read_flow.hpp"
#include "case/resolved_case.hpp"

namespace bruit::vessel {

// Positive into the vessel at an inlet, and out of it at an outlet.
struct GivenFlow {
  static constexpr std::array<std::string_view, 2> keys = {"flow", "speed"};

  Waveform flow;
  bool is_speed = false;  // the mean over the opening, until its area is known

  static GivenFlow read(const Value& rule, const Table&) {
    const bool is_speed = rule.name() == "speed";
    return {read_flow(rule, is_speed ? dimension::speed : dimension::flow), is_speed};
  }
  Literals literals() const {
    return {{keys[is_speed ? 1 : 0], literal::waveform(flow, is_speed ? dimension::speed : dimension::flow)}};
  }
  GivenFlow part(double fraction) const { return {flow.scaled(is_speed ? 1 : fraction), is_speed}; }
  std::vector<Waveform*> waveforms() { return {&flow}; }
};

// A fixed fraction of the total inflow at each instant.
struct Share {
  static constexpr std::array<std::string_view, 1> keys = {"share"};

  double fraction = 0;

  static Share read(const Value& rule, const Table&) {
    const double fraction = rule.number(Range::not_negative);
    if (fraction > 1) {
      rule.refuse(fmt::format("{} exceeds 1; give a fraction of the inflow, such as 0.6 for 60%", fraction));
    }
    return {fraction};
  }
  Literals literals() const { return {{keys[0], literal::number(fraction)}}; }
  Share part(double own) const { return {fraction * own}; }
  std::vector<Waveform*> waveforms() { return {}; }
};

}  // namespace bruit::vessel
