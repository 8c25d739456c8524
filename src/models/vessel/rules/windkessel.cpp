#include "models/vessel/rules/windkessel.hpp"

#include "case/read_flow.hpp"

namespace bruit::vessel {

Windkessel Windkessel::read(const Value& rule, const Table& opening, const Windkessel* listed) {
  if (rule.name() == "pressure") {
    return {.distal_pressure = read_flow(rule, dimension::pressure)};
  }
  const bool is_rcr = rule.name() == "rcr";
  const Table table = is_rcr ? rule.table({"proximal", "compliance", "distal", "distal_pressure"}) : opening;
  Windkessel result = is_rcr && listed != nullptr ? *listed : Windkessel{};
  const auto read_part = [&](std::string_view key, const Dimension& dimension, double& part) {
    if (listed == nullptr || table.find(key)) {
      part = table.get(key, example_of(dimension)).quantity(dimension, Range::not_negative);
    }
  };
  read_part(is_rcr ? "proximal" : "resistance", dimension::resistance, result.proximal);
  if (is_rcr) {
    read_part("compliance", dimension::compliance, result.compliance);
    read_part("distal", dimension::resistance, result.distal);
  }
  if (const auto pressure = table.find("distal_pressure")) {
    result.distal_pressure = read_flow(*pressure, dimension::pressure);
  }
  return result.simplified();
}

Literals Windkessel::literals() const {
  const Literal pressure = literal::waveform(distal_pressure, dimension::pressure);
  const bool instant = compliance == 0 && distal == 0;
  if (instant && proximal == 0) {
    return {{"pressure", pressure}};
  }
  if (instant && distal_pressure.steady() && distal_pressure.mean() == 0) {
    return {{"resistance", literal::quantity(proximal, dimension::resistance)}};
  }
  return {{"rcr", literal::table({{"proximal", literal::quantity(proximal, dimension::resistance)},
                                  {"compliance", literal::quantity(compliance, dimension::compliance)},
                                  {"distal", literal::quantity(distal, dimension::resistance)},
                                  {"distal_pressure", pressure}})}};
}

Circuit::Node Windkessel::wire(Circuit& circuit) const {
  const Circuit::Node capacitor = circuit.add_before(circuit.add_held(distal_pressure), distal);
  circuit.add_compliance(capacitor, compliance, distal_pressure);
  return circuit.add_before(capacitor, proximal);
}

}  // namespace bruit::vessel
