// Tables of time and flow, as people, spreadsheets and other solvers save them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace bruit {

// A unit that a file's header names.
struct StatedUnit {
  std::string name;
  double si = 1;
  int line = 0;
};

// In the file's own units. There are two samples or more, and the times rise.
struct Samples {
  std::vector<double> times;
  std::vector<double> values;
  std::optional<StatedUnit> time_unit;
  std::optional<StatedUnit> flow_unit;
};

// `origin` starts the message if the file cannot be opened. Other messages start with its name and line.
Samples read_waveform(const std::filesystem::path& file, const std::string& origin);

}  // namespace bruit
