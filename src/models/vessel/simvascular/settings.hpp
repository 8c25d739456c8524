// The named values in SimVascular's files. A reader takes those that it knows, so that the rest can be named.
#pragma once

#include <filesystem>
#include <optional>

#include "core/series.hpp"
#include "io/xml.hpp"

namespace bruit::vessel::simvascular {

// Its readers throw InputError.
struct Setting {
  std::string origin;  // the file, with the line or the face
  std::string name;
  std::string text;

  [[noreturn]] void refuse(std::string_view problem) const;
  // The start of a message about it.
  std::string described() const;

  std::vector<double> numbers() const;
  std::vector<double> numbers(std::size_t count) const;
  double number() const { return numbers(1)[0]; }
  double positive() const;
  int count(int least, int most) const;
  bool flag() const;
  // Relative to the folder.
  std::filesystem::path path(const std::filesystem::path& folder) const;
};

class Settings {
 public:
  explicit Settings(std::string origin) : origin_(std::move(origin)) {}

  const std::string& origin() const { return origin_; }
  void add(const Setting& setting) { rest_.push_back(setting); }

  // A name's case does not count. One that is empty is missing, and one that is given twice must have one
  // value.
  std::optional<Setting> take_if(std::string_view name);
  Setting take(std::string_view name);
  double take_number(std::string_view name, double otherwise);
  bool take_flag(std::string_view name);

  // Adds a warning for each that is left, unless it is zero or false, or `harmless` matches its
  // "name: text". That is a regular expression, and a literal.
  void name_the_rest(std::string_view harmless, std::vector<std::string>& warnings) const;

 private:
  std::string origin_;
  std::vector<Setting> rest_;
};

// One for each line that is neither empty nor a comment. None has a name.
std::vector<Setting> read_lines(const std::filesystem::path& file);
// From lines of a time and a value.
Series read_pairs(const std::filesystem::path& file);
// See io::parse_xml().
io::XmlElement read_xml(const std::filesystem::path& file, const std::string& start);

}  // namespace bruit::vessel::simvascular
