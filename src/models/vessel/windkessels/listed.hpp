// What the readers of files of Windkessels share.
#pragma once

#include "case/delimited.hpp"
#include "case/table.hpp"
#include "models/vessel/circulation/conditions.hpp"

namespace bruit::vessel {

struct ListedWindkessel {
  std::string name;    // empty if the file has no names
  std::string origin;  // "rcr.csv:3"
  Windkessel rcr;
  std::optional<Vec3> at;
};

// Their sizes in SI.
struct CircuitUnits {
  double pressure = 1;
  double volume = 1;

  double resistance() const { return pressure / volume; }
  double compliance() const { return volume / pressure; }
  double loss() const { return pressure / (volume * volume); }
};

// By the name of a system, such as "cgs".
CircuitUnits read_units(const Value& given);

// A row for each outlet under a line of headings. `keys` is the case's [windkessels].
std::vector<ListedWindkessel> read_rcr_table(Delimited table, const Table& keys,
                                             const std::optional<CircuitUnits>& units,
                                             const LengthUnit& length);

// SimVascular's rcrt.dat.
bool is_rcrt(const Delimited& table);
std::vector<ListedWindkessel> read_rcrt(const Delimited& table, const CircuitUnits& units);

// The faces in the order of an rcrt.dat, from svSolver's solver.inp and the .svpre file beside it.
std::vector<std::string> read_rcrt_order(const Value& solver_input);

// The table [windkessels], with names that differ, and values that are finite and not negative.
std::vector<ListedWindkessel> read_windkessels(const Table& root, const LengthUnit& length);

}  // namespace bruit::vessel
