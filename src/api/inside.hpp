// What lies behind the public Case and Table. `Table` is then ambiguous outside bruit::v1, so include this
// last.
#pragma once

#include "io/write_text.hpp"
#include "models/any_case.hpp"

// Last, for the same reason.
#include "bruit/bruit.hpp"

namespace bruit::inline v1 {

struct Case::State {
  std::filesystem::path file;
  std::string text;
  std::vector<std::string> overrides;
  AnyCase checked;
};

inline Table table_of(std::vector<io::Column> columns) {
  Table table;
  for (io::Column& column : columns) {
    table.arrays.push_back({std::move(column.name), 1, std::move(column.values)});
  }
  return table;
}

}  // namespace bruit::inline v1
