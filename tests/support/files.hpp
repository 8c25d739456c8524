// Scratch folders, outside data and error messages, for tests.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <string>

#include "core/error.hpp"

namespace bruit::test {

// A folder that is removed with everything in it at the end of the test.
class Scratch {
 public:
  Scratch() {
    std::string pattern = std::filesystem::temp_directory_path() / "bruit-test-XXXXXX";
    path_ = mkdtemp(pattern.data());
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { std::filesystem::remove_all(path_); }

  const std::filesystem::path& path() const { return path_; }

  std::filesystem::path write(const std::filesystem::path& name, const std::string& bytes) const {
    std::filesystem::create_directories((path_ / name).parent_path());
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

inline std::string contents(const std::filesystem::path& file) {
  std::ifstream in(file, std::ios::binary);
  return {std::istreambuf_iterator<char>(in), std::istreambuf_iterator<char>()};
}

inline std::map<std::filesystem::path, std::string> contents_by_path(const std::filesystem::path& folder) {
  std::map<std::filesystem::path, std::string> files;
  for (const std::filesystem::directory_entry& entry :
       std::filesystem::recursive_directory_iterator(folder)) {
    files[entry.path()] = entry.is_directory() ? "" : contents(entry.path());
  }
  return files;
}

// Tests of real vessels find them through BRUIT_DATA, and skip without it.
class WithData : public testing::Test {
 protected:
  void SetUp() override {
    const char* folder = std::getenv("BRUIT_DATA");
    if (folder == nullptr || !std::filesystem::is_directory(folder)) {
      GTEST_SKIP() << "BRUIT_DATA does not name the folder of real data";
    }
    data = std::filesystem::absolute(folder);
  }

  std::filesystem::path data;
};

// The message with which `action` refuses its input.
template <class Action>
std::string refusal(Action&& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(the input was accepted)";
}

}  // namespace bruit::test
