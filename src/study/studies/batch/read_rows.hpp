// From the files that a batch is given to its rows.
#pragma once

#include "study/studies/batch.hpp"

namespace bruit::study {

// Each has a name and a folder of its own. A bad row comes back invalid, and a bad table throws InputError.
std::vector<BatchRow> read_rows(const BatchOptions& options, std::FILE* log);

}  // namespace bruit::study
