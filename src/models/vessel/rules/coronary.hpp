// The bed behind a coronary artery, which the heart squeezes as it beats (Kim and others 2010):
//
//   opening - arterial -+- micro -+- venous - distal_pressure
//                       |         |
//      arterial_compliance       myocardial_compliance
//                       |         |
//                    ground      myocardial_pressure
#pragma once

#include "case/resolved_case.hpp"
#include "case/table.hpp"
#include "models/vessel/circuit/circuit.hpp"

namespace bruit::vessel {

enum class Ventricle { left, right };

constexpr std::array<std::string_view, 2> names(Ventricle) {
  return {"left", "right"};
}

struct Coronary {
  static constexpr std::array<std::string_view, 1> keys = {"coronary"};

  double arterial = 0;
  double arterial_compliance = 0;
  double micro = 0;
  double myocardial_compliance = 0;
  double venous = 0;
  Waveform myocardial_pressure = 0;
  Waveform distal_pressure = 0;
  // The one whose built-in pressure is to become the myocardial pressure.
  std::optional<Ventricle> ventricle = std::nullopt;

  static Coronary read(const Value& rule, const Table&);
  Literals literals() const;
  Coronary part(double fraction) const;
  std::vector<Waveform*> waveforms() { return {&myocardial_pressure, &distal_pressure}; }
  Circuit::Node wire(Circuit& circuit) const;

  double resistance() const { return arterial + micro + venous; }
  void dilate(double factor);
};

}  // namespace bruit::vessel
