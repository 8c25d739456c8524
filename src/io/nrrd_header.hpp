// The fields of a NRRD file's header. A field is checked only when it is asked for, so a slip in one that
// neither places nor stores voxels refuses no file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/vec.hpp"

namespace bruit::io {

class NrrdHeader {
 public:
  explicit NrrdHeader(std::filesystem::path file);

  std::uint64_t end() const { return end_; }
  bool has(std::string_view field) const;
  // Empty if there is no such field, or no such line of "key:=value".
  std::string text(std::string_view field) const;
  std::string value_of(const std::string& key) const;

  // Each refuses a field with another count of items, of which a `count` of 0 allows any. For a missing
  // field, the words are empty and the numbers are NaN. So are those of a vector that is "none".
  std::vector<std::string> words(std::string_view field, std::size_t count) const;
  std::vector<double> numbers(std::string_view field, std::size_t count) const;
  std::vector<Vec3> vectors(std::string_view field, std::size_t count) const;
  double whole_number(std::string_view field, double least, double usual) const;

  [[noreturn]] void refuse(std::string_view field) const;

 private:
  bool take_line(std::string_view line);
  bool has_time() const;

  std::filesystem::path file_;
  std::multimap<std::string, std::string> fields_;  // by their bare names
  std::map<std::string, std::string> values_;
  std::uint64_t end_ = 0;
};

}  // namespace bruit::io
