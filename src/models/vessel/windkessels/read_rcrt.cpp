// svSolver's files. An rcrt.dat starts with the largest number of pressure samples in it. Each entry then
// has, one to a line: its own number of them, its face's name if it is for the reduced-order solvers, Rp, C,
// Rd, and the samples as a time and a distal pressure.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "case/text.hpp"
#include "io/words.hpp"
#include "models/vessel/windkessels/listed.hpp"

namespace bruit::vessel {
namespace {

namespace fs = std::filesystem;
using Row = Delimited::Row;

// Most lines of these files have no separator, so the table's own may be any.
std::vector<std::string> words_of(const Row& row) {
  std::vector<std::string> words;
  for (std::string_view rest : row.cells) {
    for (std::string_view word = io::take_list_item(rest); !word.empty(); word = io::take_list_item(rest)) {
      words.emplace_back(word);
    }
  }
  return words;
}

bool is_one_number(const Row& row) {
  const std::vector<std::string> words = words_of(row);
  return words.size() == 1 && cell_number(words[0]);
}

class Lines {
 public:
  explicit Lines(const Delimited& table) : table_(table) {}

  bool done() const { return next_ == table_.rows.size(); }

  // Whether four lines come before the first sample, and not three. A name may be a number.
  bool at_a_name() const {
    return next_ + 3 < table_.rows.size() &&
           (!is_one_number(table_.rows[next_]) || is_one_number(table_.rows[next_ + 3]));
  }

  const Row& take(std::string_view what) {
    if (done()) {
      table_.refuse(line(), fmt::format("the file ends before {}, so it is truncated; copy it again", what));
    }
    return table_.rows[next_++];
  }

  // The last of the next line's `count` numbers.
  double number(std::string_view what, std::size_t count = 1) {
    const Row& row = take(what);
    const std::vector<std::string> words = words_of(row);
    if (words.size() != count ||
        !std::ranges::all_of(words, [](const std::string& word) { return cell_number(word).has_value(); })) {
      table_.refuse(row.line, fmt::format("found {} where an rcrt.dat has {}; use finite numbers with "
                                          "decimal points, in SimVascular's order",
                                          toml_string(row.text.substr(0, 40)), what));
    }
    return cell_number(words.back()).value_or(0);
  }

  int count(std::string_view what, double most) {
    const double value = number(what);
    if (value < 1 || value > most || value != std::floor(value)) {
      table_.refuse(line(), fmt::format("found {} where an rcrt.dat has {}; give a whole number from 1 to {}",
                                        value, what, most));
    }
    return static_cast<int>(value);
  }

  // Of the last one taken.
  int line() const { return table_.rows[next_ - 1].line; }

 private:
  const Delimited& table_;
  std::size_t next_ = 0;
};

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

// From lines such as "set_surface_id_vtp mesh-complete/mesh-surfaces/cap_aorta.vtp 3".
std::multimap<std::string, std::string> faces_by_id(const Delimited& presolver) {
  std::multimap<std::string, std::string> faces;
  for (const Row& row : presolver.rows) {
    if (const std::vector<std::string> words = words_of(row);
        words.size() >= 3 && words[0] == "set_surface_id_vtp") {
      faces.emplace(words.back(), fs::path(replaced(words.end()[-2], "\\", "/")).stem().string());
    }
  }
  return faces;
}

}  // namespace

bool is_rcrt(const Delimited& table) {
  return table.rows.size() >= 2 && is_one_number(table.rows[0]) && is_one_number(table.rows[1]);
}

std::vector<ListedWindkessel> read_rcrt(const Delimited& table, const RcrUnits& units) {
  Lines lines(table);
  const int most = lines.count("the largest number of pressure samples", 1e6);
  std::vector<ListedWindkessel> listed;
  while (!lines.done()) {
    const int samples = lines.count("an entry's number of pressure samples", most);
    ListedWindkessel& item = listed.emplace_back();
    item.origin = fmt::format("{}:{}", table.file.string(), lines.line());
    if (listed.size() == 1 ? lines.at_a_name() : !listed[0].name.empty()) {
      item.name = trimmed(lines.take("a face's name").text);
    }
    item.rcr.proximal = lines.number("the proximal resistance") * units.resistance();
    item.rcr.compliance = lines.number("the compliance") * units.compliance();
    item.rcr.distal = lines.number("the distal resistance") * units.resistance();
    for (int k = 0; k < samples; ++k) {
      const double pressure = lines.number("a time and a distal pressure", 2) * units.pressure;
      if (k > 0 && pressure != item.rcr.distal_pressure) {
        table.refuse(
            lines.line(),
            "the distal pressure changes in time, and Bruit's is constant; give all its samples one value");
      }
      item.rcr.distal_pressure = pressure;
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
  const std::multimap<std::string, std::string> faces = faces_by_id(presolver);
  std::vector<std::string> names;
  std::string_view ids = std::string_view(row.text).substr(0, row.text.find('#'));
  ids.remove_prefix(ids.find(':') + 1);
  for (std::string id(io::take_list_item(ids)); !id.empty(); id = io::take_list_item(ids)) {
    if (faces.count(id) != 1) {
      input.refuse(row.line,
                   fmt::format("{} gives the number {} to {} faces; give it to one, or list the outlets' "
                               "names in windkessels.order",
                               presolver.file.filename().string(), toml_string(id), faces.count(id)));
    }
    names.push_back(faces.find(id)->second);
  }
  return names;
}

}  // namespace bruit::vessel
