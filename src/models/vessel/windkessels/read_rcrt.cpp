// svSolver's files. An rcrt.dat starts with the largest number of pressure samples in it. Each entry then
// has, one to a line: its own number of them, its face's name if it is for the reduced-order solvers, Rp, C,
// Rd, and the samples as a time and a distal pressure.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "case/text.hpp"
#include "models/vessel/windkessels/listed.hpp"

namespace bruit::vessel {
namespace {

namespace fs = std::filesystem;
using Row = Delimited::Row;

// Most lines of these files have no separator, so the table's own may be any.
std::vector<std::string> items_of(const Row& row) {
  return words_of(rewritten(fmt::to_string(fmt::join(row.cells, " ")), "[,;]", " "));
}

bool has_numbers(const Row& row, std::size_t count) {
  const std::vector<std::string> items = items_of(row);
  return items.size() == count &&
         std::ranges::all_of(items, [](const auto& item) { return cell_number(item).has_value(); });
}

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

std::vector<ListedWindkessel> read_rcrt(const Delimited& table, const RcrUnits& units) {
  auto row = table.rows.begin();
  // The last of the next line's numbers. A count is whole, and from 1 to `most`.
  const auto take = [&](std::string_view what, std::size_t count = 1, double most = 0) {
    if (row == table.rows.end()) {
      table.refuse(row[-1].line, "the file ends before {}, so it is truncated; copy it again", what);
    }
    const double value =
        has_numbers(*row, count) ? cell_number(items_of(*row).back()).value_or(0) : std::nan("");
    if (std::isnan(value) || (most > 0 && value != std::clamp(std::floor(value), 1.0, most))) {
      table.refuse(
          row->line, "found {} where an rcrt.dat has {}; give {}, in SimVascular's order",
          toml_string(row->text.substr(0, 40)), what,
          most > 0 ? fmt::format("a whole number from 1 to {}", most) : "finite numbers with decimal points");
    }
    ++row;
    return value;
  };
  const double most = take("the largest number of pressure samples", 1, 1e6);
  // Four lines then come before the first sample, and not three. A name may be a number.
  const bool has_names =
      table.rows.size() > 5 && (!has_numbers(table.rows[2], 1) || has_numbers(table.rows[5], 1));
  std::vector<ListedWindkessel> listed;
  while (row != table.rows.end()) {
    ListedWindkessel& item = listed.emplace_back();
    item.origin = fmt::format("{}:{}", table.file.string(), row->line);
    const int samples = static_cast<int>(take("an entry's number of pressure samples", 1, most));
    item.name = has_names && row != table.rows.end() ? trimmed(row++->text) : "";
    item.rcr.proximal = take("the proximal resistance") * units.resistance();
    item.rcr.compliance = take("the compliance") * units.compliance();
    item.rcr.distal = take("the distal resistance") * units.resistance();
    item.rcr.distal_pressure = take("a time and a distal pressure", 2) * units.pressure;
    for (int k = 1; k < samples; ++k) {
      if (take("a time and a distal pressure", 2) * units.pressure != item.rcr.distal_pressure) {
        table.refuse(
            row[-1].line,
            "the distal pressure changes in time, and Bruit's is constant; give all its samples one value");
      }
    }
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
    return trimmed(row.text).starts_with("List of RCR Surfaces");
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
