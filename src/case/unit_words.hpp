// The words of the text above a waveform's numbers, and the units among them.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace bruit {

struct HeaderWord {
  std::string text;        // in lower case
  bool bracketed = false;  // it is all that stands between two brackets
};

// Without "in" and "per".
std::vector<HeaderWord> header_words(const std::string& line);

// In SI, by their names in lower case.
using UnitSizes = std::map<std::string, double>;

const UnitSizes& time_units();
const UnitSizes& volume_units();
const UnitSizes& length_units();

}  // namespace bruit
