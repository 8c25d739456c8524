#include "models/vessel/simvascular/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "case/delimited.hpp"
#include "case/read_text.hpp"
#include "case/text.hpp"

namespace bruit::vessel::simvascular {
namespace {

std::string text_in(const std::filesystem::path& file) {
  constexpr int most_megabytes = 16;
  return read_text(file, most_megabytes, file.string());
}

}  // namespace

std::string Setting::described() const {
  constexpr std::size_t longest = 60;
  const std::string start = text.size() > longest ? text.substr(0, longest) + "..." : text;
  return fmt::format("{}: {}{}", origin, name.empty() ? "" : name + " = ", toml_string(start));
}

void Setting::refuse(std::string_view problem) const {
  throw InputError(fmt::format("{}: {}", described(), problem));
}

std::vector<double> Setting::numbers() const {
  std::vector<double> values;
  for (const std::string& word : words_of(rewritten(text, R"(#[^\n]*+|,\s)", " "))) {
    const std::optional<double> value =
        word.find(',') == std::string::npos ? cell_number(word) : std::nullopt;
    if (!value || std::abs(*value) > 1e30) {
      refuse(
          fmt::format("{} is no number, or is too large; give numbers with decimal points, and spaces "
                      "between them",
                      toml_string(word.substr(0, 30))));
    }
    values.push_back(*value);
  }
  return values;
}

std::vector<double> Setting::numbers(std::size_t count) const {
  const std::vector<double> values = numbers();
  if (values.size() != count) {
    refuse(fmt::format("the count of numbers here is {}; give {}", values.size(), count));
  }
  return values;
}

double Setting::positive() const {
  if (!(number() > 1e-30)) {
    refuse("this is not positive; give a number above zero");
  }
  return number();
}

int Setting::count(int least, int most) const {
  if (number() != std::clamp<double>(std::floor(number()), least, most)) {
    refuse(fmt::format("give a whole number from {} to {}", least, most));
  }
  return static_cast<int>(number());
}

bool Setting::flag() const {
  const bool is_on = is_among(lower_case(text), "true t 1");
  if (!is_on && !is_among(lower_case(text), "false f 0")) {
    refuse("give true or false");
  }
  return is_on;
}

std::filesystem::path Setting::path(const std::filesystem::path& folder) const {
  return (folder / replaced(text, "\\", "/")).lexically_normal();
}

std::optional<Setting> Settings::take_if(std::string_view name) {
  const auto is_named = [wanted = lower_case(name)](const Setting& setting) {
    return lower_case(setting.name) == wanted;
  };
  std::optional<Setting> found;
  for (const Setting& setting : rest_) {
    if (is_named(setting) && !setting.text.empty()) {
      if (found && found->text != setting.text) {
        setting.refuse("this was given before, with another value; keep one of them");
      }
      found = setting;
    }
  }
  std::erase_if(rest_, is_named);
  return found;
}

Setting Settings::take(std::string_view name) {
  const std::optional<Setting> found = take_if(name);
  if (!found) {
    throw InputError(
        fmt::format("{}: {} is missing; add it, or save the job again in SimVascular", origin_, name));
  }
  return *found;
}

double Settings::take_number(std::string_view name, double otherwise) {
  const std::optional<Setting> found = take_if(name);
  return found ? found->number() : otherwise;
}

bool Settings::take_flag(std::string_view name) {
  const std::optional<Setting> found = take_if(name);
  return found && found->flag();
}

void Settings::name_the_rest(std::string_view harmless, std::vector<std::string>& warnings) const {
  for (const Setting& setting : rest_) {
    if (!matches(setting.text, R"((?i)^(false|[0.\s]*+)$)") &&
        !matches(setting.name + ": " + setting.text, harmless)) {
      warnings.push_back(setting.described() + " is not carried over");
    }
  }
}

std::vector<Setting> read_lines(const std::filesystem::path& file) {
  std::istringstream text(text_in(file));
  std::vector<Setting> lines;
  int number = 1;
  for (std::string line; std::getline(text, line); ++number) {
    if (const std::string bare(trimmed(line.substr(0, line.find('#')))); !bare.empty()) {
      lines.push_back({fmt::format("{}:{}", file.string(), number), "", bare});
    }
  }
  return lines;
}

Series read_pairs(const std::filesystem::path& file) {
  Series pairs;
  for (const Setting& line : read_lines(file)) {
    const std::vector<double> pair = line.numbers(2);
    pairs.add(pair[0], pair[1]);
  }
  return pairs;
}

io::XmlElement read_xml(const std::filesystem::path& file, const std::string& start) {
  // A .sjb file may hold a flow's lines in an attribute, where XML joins them, so a comment would lose its
  // end.
  const std::string text = rewritten(text_in(file), R"((?<=["\n])#[^\n"<>]*+(?=\n))", "");
  try {
    return io::parse_xml(text, start);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}; check that the file is a job of SimVascular's, and is whole",
                                 file.string(), error.what()));
  }
}

}  // namespace bruit::vessel::simvascular
