// From the columns of a CSV file to the public Table.
#pragma once

#include "io/write_text.hpp"

#include "bruit/bruit.hpp"

namespace bruit::api {

inline Table table_of(std::vector<io::Column> columns) {
  Table table;
  for (io::Column& column : columns) {
    table.arrays.push_back({std::move(column.name), 1, std::move(column.values)});
  }
  return table;
}

}  // namespace bruit::api
