// An opening that is joined to the circuit in the case's [circuit] file.
#pragma once

#include <memory>

#include "case/resolved_case.hpp"
#include "case/table.hpp"
#include "models/vessel/circuit/circuit.hpp"

namespace bruit::vessel {

struct Block {
  static constexpr std::array<std::string_view, 1> keys = {"block"};

  std::string name;
  // Once the file has been read. A vessel's circuit starts as a copy of this one.
  std::shared_ptr<const Circuit> circuit = nullptr;
  Circuit::Node node = 0;

  static Block read(const Value& rule, const Table&) { return {rule.text()}; }
  Literals literals() const { return {{keys[0], literal::text(name)}}; }
  Block part(double) const { return *this; }
  std::vector<Waveform*> waveforms() { return {}; }
  Circuit::Node wire(Circuit&) const { return node; }
};

}  // namespace bruit::vessel
