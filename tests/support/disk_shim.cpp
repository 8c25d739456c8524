// Stands between the program and its disk. disk_shim.hpp says what each variable asks for.
#include <dlfcn.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

namespace {

template <class... Arguments>
int pass_on(const char* name, Arguments... arguments) {
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

std::string resolved(const std::string& path) {
  return std::filesystem::weakly_canonical(path);
}

void note(const std::string& line) {
  if (const char* log = std::getenv("SHIM_LOG")) {
    std::ofstream(log, std::ios::app) << line << '\n';
  }
}

void before_change(const std::string& path) {
  static int changes = 0;
  const char* command = std::getenv("SHIM_COMMAND");
  if (command != nullptr && path.find(std::getenv("SHIM_NAME")) != std::string::npos &&
      ++changes == std::stoi(std::getenv("SHIM_COUNT"))) {
    unsetenv("LD_PRELOAD");
    note("status " + std::to_string(std::system(command)));
  }
}

bool is_share() {
  return std::getenv("SHIM_SHARE") != nullptr;
}

int refuse(const std::string& call, int error) {
  note("refuse " + call);
  errno = error;
  return -1;
}

}  // namespace

// The C library's declarations have reserved names for their parameters.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

int fsync(int descriptor) {
  struct stat status = {};
  if (fstat(descriptor, &status) == 0 && S_ISDIR(status.st_mode) && is_share()) {
    return refuse("fsync", EINVAL);
  }
  // No test cuts the power, so the disk is spared the work.
  note("flush " + resolved("/proc/self/fd/" + std::to_string(descriptor)));
  return 0;
}

int flock(int descriptor, int operation) {
  return is_share() ? refuse("flock", ENOLCK) : pass_on("flock", descriptor, operation);
}

int rename(const char* from, const char* to) noexcept {
  before_change(to);
  note("rename " + resolved(from) + ' ' + resolved(to));
  return pass_on("rename", from, to);
}

int remove(const char* path) noexcept {
  before_change(path);
  return pass_on("remove", path);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
