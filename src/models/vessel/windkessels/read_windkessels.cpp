// The table [windkessels], which takes many outlets' values from one file.
#include <fmt/format.h>

#include <cmath>
#include <map>

#include "case/text.hpp"
#include "models/vessel/windkessels/listed.hpp"

namespace bruit::vessel {
namespace {

constexpr CircuitUnits cgs{0.1, 1e-6};

// SimVascular has no units: its values follow those of the model's lengths.
CircuitUnits units_of_rcrt(const Table& keys, const LengthUnit& length) {
  if (length.metres != 0.01) {
    keys.refuse(fmt::format(
        R"(SimVascular's values are in cgs for a model in cm, but this one is in {}; add units = "cgs", or "mm-g-s" or "si")",
        length.name));
  }
  return cgs;
}

void name_in_order(const Table& keys, std::vector<ListedWindkessel>& listed) {
  if (!listed[0].name.empty()) {
    return keys.forbid({"order"}, "the file names its outlets already; remove this");
  }
  const std::optional<Value> order = keys.find("order");
  if (!order) {
    keys.refuse(fmt::format(
        R"(the file does not say which outlet each of its {} Windkessels belongs to; add order = ["first", "second", ...], )"
        R"(or for an rcrt.dat order = "solver.inp", or for a table name_column)",
        listed.size()));
  }
  std::vector<std::string> names;
  if (order->is(Entry::Kind::list)) {
    for (const Value& item : order->list()) {
      names.push_back(item.text());
    }
  } else {
    names = read_rcrt_order(*order);
  }
  if (names.size() != listed.size()) {
    order->refuse(
        fmt::format("this names {} outlets, but the file has {} Windkessels; give one name for each, and "
                    "check that the file is whole",
                    names.size(), listed.size()));
  }
  for (std::size_t k = 0; k < names.size(); ++k) {
    listed[k].name = names[k];
  }
}

void check(const std::vector<ListedWindkessel>& listed) {
  std::map<std::string, std::string> origins;
  for (const ListedWindkessel& item : listed) {
    const auto refuse = [&](const std::string& problem) {
      throw InputError(fmt::format("{}: {} {}", item.origin, toml_string(item.name), problem));
    };
    if (trimmed(item.name).empty() || lower_case(item.name) == "others") {
      refuse("cannot be the name of an outlet; use another");
    }
    if (const auto [first, is_new] = origins.emplace(folded(item.name), item.origin); !is_new) {
      refuse(fmt::format("has a Windkessel already ({}); give each outlet one", first->second));
    }
    const Windkessel& rcr = item.rcr;
    if (rcr.proximal < 0 || rcr.compliance < 0 || rcr.distal < 0) {
      refuse("has a negative resistance or compliance; give zero or more");
    }
    if (!std::isfinite(rcr.proximal + rcr.compliance + rcr.distal + norm(item.at.value_or(Vec3{}))) ||
        !(rcr.distal_pressure.peak() < 1e90)) {
      refuse("has a value that is too large; check it and its unit");
    }
  }
}

}  // namespace

CircuitUnits read_units(const Value& given) {
  const std::array<CircuitUnits, 4> systems = {
      {cgs, {1, 1}, {1, 1e-9}, {unit_in_si("mmHg", dimension::pressure), 1e-6}}};
  return systems[given.choice({"cgs", "si", "mm-g-s", "mmHg-mL-s"})];
}

std::vector<ListedWindkessel> read_windkessels(const Table& root, const LengthUnit& length) {
  if (!root.find("windkessels")) {
    return {};
  }
  const Table keys = root.table("windkessels", {"file", "units", "order", "name_column"});
  const Value file = keys.get("file", R"("rcr.csv")");
  const Delimited table = read_delimited(file.path(), file.origin(), Delimited::Content::numbers);
  const std::optional<CircuitUnits> units =
      keys.find("units") ? std::optional(read_units(*keys.find("units"))) : std::nullopt;
  Delimited plain = table;
  plain.keep_below(0);
  const bool from_simvascular = is_rcrt(plain);
  if (const auto column = keys.find("name_column"); column && from_simvascular) {
    column->refuse("an rcrt.dat has no columns; remove this");
  }
  std::vector<ListedWindkessel> listed = from_simvascular
                                             ? read_rcrt(plain, units ? *units : units_of_rcrt(keys, length))
                                             : read_rcr_table(table, keys, units, length);
  if (listed.empty()) {
    table.refuse(1, "the file lists no Windkessels, so it may be truncated; give one for each outlet");
  }
  name_in_order(keys, listed);
  check(listed);
  return listed;
}

}  // namespace bruit::vessel
