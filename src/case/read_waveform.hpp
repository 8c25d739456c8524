// Tables of time and flow, as people, spreadsheets and other solvers save them.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "case/waveform_header.hpp"

namespace bruit {

// In the file's own units. There are two samples or more, and the times rise.
struct Samples {
  std::vector<double> times;
  std::vector<double> values;
  StatedUnits stated;
};

// By its place, from 0, or by its heading.
using Column = std::variant<std::size_t, std::string>;

// `origin` starts the message if the file cannot be opened. Other messages start with its name and line.
// Without the columns of time and flow, the file must have just those two.
Samples read_waveform(const std::filesystem::path& file, const std::string& origin,
                      const std::optional<std::array<Column, 2>>& columns = {});

}  // namespace bruit
