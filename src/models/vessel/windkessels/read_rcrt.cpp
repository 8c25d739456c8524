// svSolver's files. An rcrt.dat starts with the largest number of pressure samples in it. Each entry then
// has, one to a line: its own number of them, its face's name if it is for the reduced-order solvers, Rp, C,
// Rd, and the samples as a time and a distal pressure.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "case/text.hpp"
#include "models/vessel/windkessels/number_lines.hpp"

namespace bruit::vessel {
namespace {

namespace fs = std::filesystem;
using Row = Delimited::Row;

fs::path presolver_file_beside(const Value& solver_input) {
  std::vector<fs::path> found;
  std::error_code failure;
  for (const fs::directory_entry& entry :
       fs::directory_iterator(solver_input.path().parent_path(), failure)) {
    if (entry.path().extension() == ".svpre") {
      found.push_back(entry.path());
    }
  }
  if (found.size() != 1) {
    solver_input.refuse(fmt::format(
        R"(its faces are named by the .svpre file beside it, but there are {}; keep one there, or give the names, as in ["first", "second"])",
        found.size()));
  }
  return found[0];
}

}  // namespace

bool is_rcrt(const Delimited& table) {
  return table.rows.size() >= 2 && has_numbers(table.rows[0], 1) && has_numbers(table.rows[1], 1);
}

std::vector<ListedWindkessel> read_rcrt(const Delimited& table, const CircuitUnits& units) {
  NumberLines lines(table, "an rcrt.dat");
  const int most = lines.count("the largest number of pressure samples", 1000000);
  // Four lines then come before the first sample, and not three. A name may be a number.
  const auto is_word = [](const Row& row) {
    return !has_numbers(row, 1) && !matches(row.text, R"(^\s*\d+,\d)");
  };
  const bool has_names = table.rows.size() > 5 && (is_word(table.rows[2]) || has_numbers(table.rows[5], 1));
  std::vector<ListedWindkessel> listed;
  while (!lines.have_ended()) {
    ListedWindkessel& item = listed.emplace_back();
    item.origin = lines.origin();
    const int samples = lines.count("an entry's number of pressure samples", most);
    item.name = has_names ? lines.text("a name") : "";
    item.rcr.proximal = lines.number("the proximal resistance") * units.resistance();
    item.rcr.compliance = lines.number("the compliance") * units.compliance();
    item.rcr.distal = lines.number("the distal resistance") * units.resistance();
    item.rcr.distal_pressure = lines.pressure(samples, units, "a time and a distal pressure");
  }
  return listed;
}

std::vector<std::string> read_rcrt_order(const Value& solver_input) {
  const auto read = [&](const fs::path& file) {
    Delimited table = read_delimited(file, solver_input.origin(), Delimited::Content::numbers);
    table.keep_below(0);
    return table;
  };
  const Delimited input = read(solver_input.path());
  const auto lists_them = [](const Row& row) {
    return matches(row.text, R"((?i)^\s*List\s+of\s+RCR\s+Surfaces)");
  };
  if (std::ranges::count_if(input.rows, lists_them) != 1) {
    solver_input.refuse(
        R"(this file does not have one line "List of RCR Surfaces:"; name svSolver's solver.inp, or give the outlets' names, as in ["first", "second"])");
  }
  const Row& row = *std::ranges::find_if(input.rows, lists_them);
  const Delimited presolver = read(presolver_file_beside(solver_input));
  // From lines such as "set_surface_id_vtp mesh-complete/mesh-surfaces/cap_aorta.vtp 3".
  std::multimap<std::string, std::string> faces;
  for (const Row& line : presolver.rows) {
    if (const auto items = items_of(line); items.size() >= 3 && items[0] == "set_surface_id_vtp") {
      faces.emplace(items.back(), fs::path(replaced(items.end()[-2], "\\", "/")).stem().string());
    }
  }
  std::vector<std::string> names;
  for (const std::string& id : words_of(rewritten(row.text, "^[^:]*+:|#.*|[,;]", " "))) {
    if (faces.count(id) != 1) {
      input.refuse(row.line,
                   "{} gives the number {} to {} faces; give it to one, or list the outlets' "
                   "names in windkessels.order",
                   presolver.file.filename().string(), toml_string(id), faces.count(id));
    }
    names.push_back(faces.find(id)->second);
  }
  return names;
}

}  // namespace bruit::vessel
