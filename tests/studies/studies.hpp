// What the tests of calibrate, refine and batch share.
#pragma once

#include <algorithm>

#include "support/program.hpp"
#include "support/small_cases.hpp"

namespace bruit::test {

using Arguments = std::vector<std::string>;

inline Outcome on_cpu(const Workspace& work, Arguments arguments, const Arguments& more = {},
                      const Arguments& before = {}) {
  arguments.insert(arguments.end(), more.begin(), more.end());
  if (std::ranges::count(arguments, "--device") == 0) {
    arguments.insert(arguments.end(), {"--device", "cpu"});
  }
  return work.bruit(arguments, before);
}

inline JsonFile json_in(const Workspace& work, const std::string& file) {
  return JsonFile(contents(work.path() / file));
}

inline std::string pulsing_pipe() {
  return short_pipe() + "outlets.pipe_end.share = 1\ninlets.pipe_start.flow = " + sine_flow(0.5, 0.4, 0.1);
}

// The vessel's own drop is a tenth of the pressures that the tests ask for.
inline std::string pulsing_fork() {
  return fork() + "outlets.others.pressure = \"0 Pa\"\ninlets.trunk.flow = " + sine_flow(0.5, 0.4, 0.1);
}

inline Outcome calibrate(const Workspace& work, const Arguments& more, const std::string& systolic = "200 Pa",
                         const std::string& diastolic = "120 Pa") {
  return on_cpu(work, {"calibrate", "case.toml", "--systolic", systolic, "--diastolic", diastolic}, more);
}

}  // namespace bruit::test
