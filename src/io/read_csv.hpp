// Reads back a table of results.
#pragma once

#include "io/write_text.hpp"

namespace bruit::io {

// The columns that csv_text() was given. Throws InputError for any other text.
std::vector<Column> read_csv(const std::filesystem::path& file);

}  // namespace bruit::io
