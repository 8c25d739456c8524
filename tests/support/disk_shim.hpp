// Starts the program on a disk that a test can watch, or that lets it step in at an exact moment.
#pragma once

#include <csignal>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "support/program.hpp"

namespace bruit::test::disk {

inline constexpr int killed = 128 + SIGKILL;
// For commands that step in.
inline const std::string same_program = "/proc/$PPID/exe";

// Flushes return at once. SHIM_LOG names a file that gets the lines "flush PATH" and "rename FROM TO". With
// SHIM_SHARE the disk has no locks and cannot flush a folder, and the log says "refuse flock" or "refuse
// fsync".
inline Launch shimmed(const std::vector<std::string>& variables = {}, Launch launch = {}) {
  launch.before = {"env", "LD_PRELOAD=" BRUIT_DISK_SHIM, "ASAN_OPTIONS=exitcode=99:verify_asan_link_order=0"};
  launch.before.insert(launch.before.end(), variables.begin(), variables.end());
  return launch;
}

// The program waits for a shell command, just before it replaces or removes a path that contains `name` for
// the `count`th time.
inline Launch stepping_in(const std::string& command, const std::string& name, int count = 1,
                          const Launch& launch = {}) {
  return shimmed({"SHIM_COMMAND=" + command, "SHIM_NAME=" + name, "SHIM_COUNT=" + std::to_string(count)},
                 launch);
}

inline Launch killed_at(int change, const Launch& launch = {}) {
  return stepping_in("kill -s KILL $PPID", "", change, launch);
}

// The bytes of each file by its path within the folder. Subfolders have none.
inline std::map<std::string, std::string> files_in(const std::filesystem::path& folder) {
  std::map<std::string, std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    files[entry.path().lexically_relative(folder)] = entry.is_regular_file() ? contents(entry.path()) : "";
  }
  return files;
}

inline void copy_over(const std::filesystem::path& from, const std::filesystem::path& to) {
  std::filesystem::remove_all(to);
  std::filesystem::copy(from, to, std::filesystem::copy_options::recursive);
}

}  // namespace bruit::test::disk
