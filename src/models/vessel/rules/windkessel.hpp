// p = p_c + proximal Q, with compliance dp_c/dt = Q - (p_c - distal_pressure) / distal.
//
// A resistance has no `compliance` and no `distal`, and a pressure that is held has only `distal_pressure`.
#pragma once

#include "case/resolved_case.hpp"
#include "case/table.hpp"
#include "models/vessel/circuit/circuit.hpp"

namespace bruit::vessel {

struct Windkessel {
  static constexpr std::array<std::string_view, 3> keys = {"pressure", "resistance", "rcr"};

  double proximal = 0;
  double compliance = 0;
  double distal = 0;
  Waveform distal_pressure = 0;

  // What an `rcr` leaves out is as `listed`, if there is one.
  static Windkessel read(const Value& rule, const Table& opening, const Windkessel* listed = nullptr);
  Literals literals() const;
  Windkessel part(double fraction) const {
    return {proximal / fraction, compliance * fraction, distal / fraction, distal_pressure};
  }
  std::vector<Waveform*> waveforms() { return {&distal_pressure}; }
  // Its storage, if it has one, holds compliance * (p_c - the mean distal pressure).
  Circuit::Node wire(Circuit& circuit) const;

  Windkessel as_resistance() const { return {proximal + distal, 0, 0, distal_pressure}; }
  // Without a time constant it is one resistance, and a solver need not divide by zero to find that.
  Windkessel simplified() const { return compliance == 0 || distal == 0 ? as_resistance() : *this; }
};

}  // namespace bruit::vessel
