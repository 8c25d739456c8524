// Plot3D grids. A file does not say which variant it is, so each is tried against the file's length, and of
// those that fit exactly one must give a grid. VTK's reader has to be told the variant.
#include <fmt/core.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "core/error.hpp"
#include "io/grid_file.hpp"
#include "io/numbers.hpp"
#include "io/words.hpp"

namespace bruit::io {
namespace {

using blocks::Block;

// A source of numbers has a length, and the room that an integer and a real take of it. Each reading uses a
// copy.
class FormattedNumbers {
 public:
  explicit FormattedNumbers(std::string_view text) : text_(text), rest_(text) {
    double words = 0;
    while (advance()) {
      length += repeats_;
      ++words;
    }
    // Each node of a plane differs from the last, so repeats cannot make a small file fill the memory.
    most_nodes = 2 * words;
    rest_ = text_;
    repeats_ = 0;
  }

  double real() {
    if (repeats_ == 0) {
      advance();
    }
    --repeats_;
    return value_;
  }

  double integer() { return real(); }
  static bool starts_subnormal() { return false; }
  static std::string form() { return "formatted"; }

  static constexpr std::string_view unit = "numbers";
  static constexpr int integer_room = 1;
  static constexpr int real_room = 1;
  double length = 0;
  double most_nodes = 0;

 private:
  bool advance() {
    const std::string_view word = take_list_item(rest_);
    if (word.empty()) {
      return false;
    }
    const std::size_t star = word.find('*');
    const bool repeated = star != std::string_view::npos;
    const std::optional<double> value = fortran_number(repeated ? word.substr(star + 1) : word);
    repeats_ = repeated ? fortran_number(word.substr(0, star)).value_or(0) : 1;
    if (!value || !(repeats_ >= 1 && repeats_ < 1e15) || repeats_ != std::floor(repeats_)) {
      throw InputError(fmt::format(
          "line {} has \"{}\" where a Plot3D grid has a number. Correct it, or export the grid again.",
          std::count(text_.data(), word.data(), '\n') + 1, printable(word, 40)));
    }
    value_ = *value;
    return true;
  }

  std::string_view text_;
  std::string_view rest_;
  double value_ = 0;
  double repeats_ = 0;
};

class BinaryNumbers {
 public:
  BinaryNumbers(std::string_view bytes, Encoding order, const NumberType& real)
      : real_room(static_cast<int>(real.bytes)),
        length(bytes.size()),
        most_nodes(length),
        next_(bytes.data()),
        order_(order),
        real_(real) {}

  double real() { return take(real_); }
  double integer() { return take(stored_as<std::int32_t>); }

  bool starts_subnormal() const {
    const double size = std::abs(real_.decode(next_, order_));
    return size > 0 && size < (real_room == 4 ? FLT_MIN : DBL_MIN);
  }

  std::string form() const {
    return fmt::format("{}-endian, {} precision", order_ == Encoding::big_endian ? "big" : "little",
                       real_room == 4 ? "single" : "double");
  }

  static constexpr std::string_view unit = "bytes of data";
  static constexpr int integer_room = 4;
  int real_room;
  double length;
  double most_nodes;

 private:
  double take(const NumberType& type) {
    next_ += type.bytes;
    return type.decode(next_ - type.bytes, order_);
  }

  const char* next_;
  Encoding order_;
  NumberType real_;
};

// Fortran writes a record's length before and after it, negated if a long record is continued.
struct Records {
  std::string contents;
  int count = 0;
  bool whole = false;
};

Records records_in(std::string_view bytes, Encoding order) {
  const auto marker = [&](std::size_t at) {
    return static_cast<std::size_t>(std::abs(decode<std::int32_t>(&bytes[at], order)));
  };
  Records records;
  while (bytes.size() >= 8 && marker(0) <= bytes.size() - 8 && marker(4 + marker(0)) == marker(0)) {
    records.contents += bytes.substr(4, marker(0));
    ++records.count;
    bytes.remove_prefix(8 + marker(0));
  }
  records.whole = bytes.empty();
  return records;
}

struct Layout {
  bool counted;  // starts with the number of blocks
  int dimensions;
  bool blanked;  // has iblank after each block's coordinates
};

// Blocks with only their sizes, or none if the numbers cannot be sizes.
template <class Numbers>
std::vector<StoredBlock> read_header(Numbers& numbers, const Layout& layout) {
  double room = numbers.length;
  const auto size = [&] {
    room -= numbers.integer_room;
    const double value = room >= 0 ? numbers.integer() : 0;
    return value >= 1 && value < 2e9 && value == std::floor(value) ? static_cast<int>(value) : 0;
  };
  std::vector<StoredBlock> blocks;
  for (int left = layout.counted ? size() : 1; left > 0; --left) {
    StoredBlock& block = blocks.emplace_back();
    std::generate_n(block.size.begin(), layout.dimensions, size);
    if (block.nodes() == 0 || 4.0 * blocks.size() > numbers.most_nodes) {
      return {};
    }
  }
  return blocks;
}

template <class Numbers>
std::vector<Block> read_body(Numbers& numbers, const Layout& layout, std::vector<StoredBlock> blocks) {
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    const auto nodes = static_cast<std::size_t>(blocks[b].nodes());
    for (int axis = 0; axis < layout.dimensions; ++axis) {
      std::vector<double>& values = blocks[b].coordinates[axis];
      values.resize(nodes);
      std::generate(values.begin(), values.end(), [&] { return numbers.real(); });
    }
    for (std::size_t node = 0; node < nodes && layout.blanked; ++node) {
      // 2 marks a wall, and a negative number names the block beyond an interface.
      const double flag = numbers.integer();
      if (flag == 0 || flag > 2 || flag < -std::ssize(blocks) || flag != std::floor(flag)) {
        throw InputError(
            fmt::format("block {} has iblank {} at its node {}. Give a grid without blanked nodes, "
                        "whose blocks meet point for point.",
                        b + 1, flag, node + 1));
      }
    }
  }
  return flatten(std::move(blocks)).blocks;
}

// What came of the variants that were tried.
class LayoutSearch {
 public:
  template <class Numbers>
  void try_layouts(const Numbers& numbers) {
    for (const bool counted : {true, false}) {
      for (const int dimensions : {2, 3}) {
        for (const bool blanked : {false, true}) {
          try_layout(numbers, {counted, dimensions, blanked});
        }
      }
    }
  }

  bool any_fit() const { return !grids_.empty() || !faults_.empty(); }

  std::vector<Block> only_grid() {
    if (grids_.size() > 1) {
      throw InputError(
          fmt::format("the file gives one grid as Plot3D ({}) and another as Plot3D ({}). Export "
                      "it formatted, with a block count and without iblank.",
                      forms_[0], forms_[1]));
    }
    if (!grids_.empty()) {
      return std::move(grids_[0]);
    }
    if (!faults_.empty()) {
      throw InputError(faults_);
    }
    check_node_count(nearest_nodes_);
    throw InputError(
        fmt::format("{}. Export or copy it again, as Plot3D or with a name that ends in .cgns.", nearest_));
  }

 private:
  template <class Numbers>
  void try_layout(Numbers numbers, const Layout& layout) {
    std::vector<StoredBlock> blocks = read_header(numbers, layout);
    if (blocks.empty()) {
      return;
    }
    double nodes = 0;
    for (const StoredBlock& block : blocks) {
      nodes += block.nodes();
    }
    const double integers =
        (layout.counted ? 1 : 0) + layout.dimensions * blocks.size() + (layout.blanked ? nodes : 0);
    const double needed = integers * numbers.integer_room + nodes * layout.dimensions * numbers.real_room;
    const std::string form =
        fmt::format("{}, {}D, {} block count{}", numbers.form(), layout.dimensions,
                    layout.counted ? "with a" : "without a", layout.blanked ? ", with iblank" : "");
    // The sizes in a longer header, if taken for a coordinate, make a subnormal number.
    if (needed == numbers.length && numbers.starts_subnormal()) {
      return;
    }
    if (needed != numbers.length) {
      if (const double miss = std::abs(std::log(needed / numbers.length)); miss < nearest_miss_) {
        nearest_miss_ = miss;
        nearest_nodes_ = nodes;
        nearest_ = fmt::format(
            "the file is {}, or is not a Plot3D grid: it has {:.0f} {}, and the nearest "
            "reading of its header ({}) needs {:.0f}",
            needed > numbers.length ? "truncated" : "truncated or too long", numbers.length, numbers.unit,
            form, needed);
      }
      return;
    }
    try {
      check_node_count(nodes);
      if (nodes > numbers.most_nodes) {
        throw InputError("the same nodes are repeated, so cells have no area. Export the grid again.");
      }
      add(read_body(numbers, layout, std::move(blocks)), form);
    } catch (const InputError& error) {
      faults_ += fmt::format("{} as Plot3D ({}), {}", faults_.empty() ? "read" : " Read", form, error.what());
    }
  }

  void add(std::vector<Block> grid, const std::string& form) {
    const auto same = [](const Block& a, const Block& b) { return a.ni == b.ni && a.x == b.x && a.y == b.y; };
    if (grids_.empty() || !std::equal(grid.begin(), grid.end(), grids_[0].begin(), grids_[0].end(), same)) {
      grids_.push_back(std::move(grid));
      forms_.push_back(form);
    }
  }

  std::vector<std::vector<Block>> grids_;
  std::vector<std::string> forms_;
  std::string faults_;
  double nearest_miss_ = std::numeric_limits<double>::infinity();
  double nearest_nodes_ = 0;
  std::string nearest_ =
      "the file is truncated, or is not a Plot3D grid: it does not start with blocks' sizes";
};

}  // namespace

std::vector<Block> read_plot3d(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    throw InputError("this is UTF-16 text. Save it as plain text in UTF-8.");
  }
  LayoutSearch search;
  // A size or a record's length has a byte of zero.
  if (bytes.substr(0, 16).find('\0') == std::string_view::npos) {
    bytes.remove_suffix(bytes.ends_with('\x1A') ? 1 : 0);  // DOS marks the end of a file
    search.try_layouts(FormattedNumbers(without_byte_order_mark(bytes)));
    return search.only_grid();
  }
  bool cut_short = false;
  for (const Encoding order : {Encoding::little_endian, Encoding::big_endian}) {
    const Records records = records_in(bytes, order);
    cut_short = cut_short || (records.count > 0 && !records.whole);
    for (const NumberType& real : {stored_as<float>, stored_as<double>}) {
      search.try_layouts(BinaryNumbers(bytes, order, real));
      if (records.whole) {
        search.try_layouts(BinaryNumbers(records.contents, order, real));
      }
    }
  }
  if (cut_short && !search.any_fit()) {
    throw InputError(
        "the file is truncated or damaged: a Fortran record does not end. Export or copy it again.");
  }
  return search.only_grid();
}

}  // namespace bruit::io
