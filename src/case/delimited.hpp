// Rows of cells, from text as people and spreadsheets save it.
#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace bruit {

struct Delimited {
  // Where numbers fill the table, blanks may part the columns too, and a comment may end a row.
  enum class Content { text, numbers };

  struct Row {
    int line = 0;                    // on which it starts, from 1
    std::string text;                // as written
    std::vector<std::string> cells;  // without quotes and outer blanks; the last is never empty
    bool comment = false;            // it starts with #, % or //, and is split as if it did not

    // Empty beyond the last.
    std::string_view cell(std::size_t column) const {
      return column < cells.size() ? std::string_view(cells[column]) : "";
    }
    // The first cell that is not empty, in lower case.
    std::string label() const;
    // Whether that starts with a word such as "Total" or "Mean".
    bool is_summary() const;
  };

  std::filesystem::path file;
  char separator = ',';   // or ';', '|', a tab or a space
  std::vector<Row> rows;  // titles, headings and comments too, but no empty ones

  // Drops the rows down to this line, and all comments.
  void keep_below(int line);

  // Where the totals, means and notes at the end of the rows start. There must be no headings or comments.
  std::size_t footer(Content content) const;

  template <class... Parts>
  [[noreturn]] void refuse(int line, fmt::format_string<const Parts&...> problem,
                           const Parts&... parts) const {
    throw InputError(fmt::format("{}:{}: {}", file.string(), line, fmt::format(problem, parts...)));
  }

  // Refuses a row whose cells cannot be matched to those of the heading row.
  void check_width(const Row& row, const Row& headings) const;
};

// `origin` starts the message if the file cannot be opened or is over 10 MB.
Delimited read_delimited(const std::filesystem::path& file, const std::string& origin,
                         Delimited::Content content = Delimited::Content::text);

// If the cell holds a finite number and nothing else.
std::optional<double> cell_number(std::string_view cell);

// Whether it starts with a number such as 1,250, as opposed to 0,125 or 1,25 or 1,2e3.
bool may_be_thousands(std::string_view cell, char mark);

// Whether nothing in these columns shows that their points are decimal ones, as commas between them do.
bool has_doubtful_points(const Delimited& table, const std::vector<std::size_t>& columns);

// Refuses a table if a comma or a point in these columns may mark either decimals or thousands.
void check_decimal_mark(const Delimited& table, const std::vector<std::size_t>& columns);

}  // namespace bruit
