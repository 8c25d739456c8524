// Case files for tests, written to a scratch folder.
#pragma once

#include <string>
#include <vector>

#include "models/any_case.hpp"
#include "support/files.hpp"

namespace bruit::test {

inline const std::string aorta = "[geometry]\nsurface = 'aorta.stl'\nunit = 'mm'\n";  // lines 1 to 3
inline const std::string fed = aorta + "[inlets.root]\nflow = '6 L/min'\n";           // to line 5
inline const std::string minimal = fed + "[outlets.end]\npressure = '0 mmHg'\n";      // to line 7

class CaseFile : public testing::Test {
 protected:
  CaseFile() { folder.write("aorta.stl", "solid"); }

  vessel::Case read(const std::string& text, const std::vector<std::string>& overrides = {}) const {
    return std::get<vessel::Case>(read_any_case(folder.write("case.toml", text), overrides));
  }

  // The message, without the scratch folder at its start.
  template <class Action>
  std::string fault_of(const Action& action) const {
    const std::string message = refusal(action);
    const std::string prefix = folder.path().string() + "/";
    return message.starts_with(prefix) ? message.substr(prefix.size()) : message;
  }

  std::string fault(const std::string& text, const std::vector<std::string>& overrides = {}) const {
    return fault_of([&] { read(text, overrides); });
  }

  Scratch folder;
};

inline void expect_message(const std::string& message, const std::string& start, const std::string& part) {
  EXPECT_TRUE(message.starts_with(start) && message.find(part) != std::string::npos)
      << message << "\nshould start with: " << start << "\nand hold: " << part;
}

inline const Waveform& flow_of(const vessel::Case& setup) {
  return std::get<vessel::GivenFlow>(setup.boundaries.at(0).condition.rule).flow;
}

inline const vessel::Windkessel& windkessel_of(const vessel::Condition& condition) {
  return std::get<vessel::Windkessel>(condition.rule);
}

}  // namespace bruit::test
