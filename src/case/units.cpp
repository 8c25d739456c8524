#include "case/units.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <udunits2.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <limits>
#include <memory>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <utility>

#include "case/text.hpp"
#include "core/error.hpp"

namespace bruit {
namespace {

using Respelling = std::pair<std::string_view, std::string_view>;

// What arrives when a quantity is pasted from a paper.
constexpr auto typography = std::to_array<Respelling>({
    {"\u00A0", " "},
    {"\u2009", " "},
    {"\u202F", " "},
    {"\u2212", "-"},
    {"\u00B5", "u"},
    {"\u03BC", "u"},
    {"\u00B7", "*"},
    {"\u22C5", "*"},
    {"\u207B", "-"},
    {"\u00B9", "1"},
    {"\u00B2", "2"},
    {"\u00B3", "3"},
    {"\u2074", "4"},
    {"\u2075", "5"},
    {"\u00B0", "deg"},
    {"\uFF08", "("},
    {"\uFF09", ")"},
});

// Words of the field that udunits lacks, or takes for something else.
constexpr auto vocabulary = std::to_array<Respelling>({
    {"cP", "centipoise"},
    {"cp", "centipoise"},
    {"P", "poise"},
    {"Pas", "(Pa*s)"},
    {"mPas", "(mPa*s)"},
    {"dyn", "dyne"},
    {"gm", "g"},
    {"lpm", "(L/min)"},
    {"LPM", "(L/min)"},
    {"WU", "(mmHg*min/L)"},
    {"deg", "arc_degree"},
    {"centigrade", "Celsius"},
    {"B", "byte"},
    {"kB", "kilobyte"},
    {"MB", "megabyte"},
    {"KiB", "(1024*byte)"},
    {"MiB", "(1048576*byte)"},
});

// udunits multiplies by any number that it meets, so "1 060 kg/m^3" would be 60 kg/m^3. It also knows
// offsets and logarithms. Only words, single-digit powers, products and quotients are let through.
bool is_product_of_powers(std::string_view unit) {
  for (std::size_t k = 0; k < unit.size(); ++k) {
    if (is_digit(unit[k])) {
      std::string_view base = unit.substr(0, k);
      base.remove_suffix(base.ends_with('-') ? 1 : 0);
      if (base.empty() ||
          !(is_letter(base.back()) || base.ends_with(')') || base.ends_with('^') || base.ends_with("**"))) {
        return false;
      }
    } else if (!is_letter(unit[k]) && std::string_view(" _*./^-()").find(unit[k]) == std::string_view::npos) {
      return false;
    }
  }
  return !unit.empty();
}

std::string translate_word(std::string_view word, const Dimension& dimension) {
  const bool mega = word == "ML" || word == "Ml" || word == "Mm" || word == "Ms" ||
                    (word == "MPa" && dimension.si == dimension::viscosity.si);
  if (mega) {
    throw InputError(fmt::format(R"(the capital M in "{}" means a million; write "m{}" for a thousandth)",
                                 word, word.substr(1)));
  }
  for (const auto& [from, to] : vocabulary) {
    if (word == from) {
      return std::string(to);
    }
  }
  return std::string(word);
}

std::string translate(std::string_view unit, const Dimension& dimension) {
  std::string result;
  std::string word;
  for (const char letter : unit) {
    if (is_letter(letter) || letter == '_') {
      word += letter;
      continue;
    }
    result += translate_word(std::exchange(word, ""), dimension);
    result += letter;
  }
  result += translate_word(word, dimension);
  // To udunits a space is a product, even beside another operator.
  for (const std::string_view sign : {"*", "/", "^"}) {
    result = replaced(std::move(result), fmt::format(" {}", sign), sign);
    result = replaced(std::move(result), fmt::format("{} ", sign), sign);
  }
  return result;
}

const ut_system* unit_system() {
  static const ut_system* const system = [] {
    ut_set_error_message_handler(ut_ignore);
    // A wheel or a bundle has its own database beside the library. A null stands for the machine's.
    Dl_info library = {};
    dladdr(&vocabulary, &library);
    const auto own = std::filesystem::path(library.dli_fname).parent_path() / "../share/udunits/udunits2.xml";
    std::error_code ignored;
    return ut_read_xml(std::filesystem::exists(own, ignored) ? own.c_str() : nullptr);
  }();
  if (system == nullptr) {
    throw std::runtime_error(
        "cannot read the database of units; "
        "install libudunits2-data, or set UDUNITS2_XML_PATH to udunits2.xml");
  }
  return system;
}

double rounded(double value) {
  const std::string digits = fmt::format("{:.15g}", value);
  std::string_view rest = digits;
  return take_number(rest).value_or(value);
}

using Unit = std::unique_ptr<ut_unit, decltype(&ut_free)>;

Unit parse(const std::string& text) {
  return {ut_parse(unit_system(), text.c_str(), UT_ASCII), ut_free};
}

std::vector<std::string> words_in(std::string_view unit) {
  std::vector<std::string> words(1);
  for (const char letter : unit) {
    if (is_letter(letter) || letter == '_') {
      words.back() += letter;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

// udunits has one word for each scale of temperature, such as degree_Celsius.
std::string with_scale_joined(std::string unit) {
  const std::vector<std::string> words = words_in(unit);
  const auto degree = std::ranges::find_if(words, [](const std::string& word) {
    return lower_case(word).starts_with("deg") || word == "arc_degree";
  });
  if (words.end() - degree > 1 && parse("degree_" + degree[1])) {
    for (const char* gap : {" ", ". "}) {
      unit = replaced(std::move(unit), *degree + gap + degree[1], "degree_" + degree[1]);
    }
  }
  return unit;
}

// udunits would multiply by a word such as "degree", "percent" or "pi".
bool is_mere_number(const std::string& word) {
  const Unit unit = word.empty() ? Unit(nullptr, ut_free) : parse(word);
  return unit && ut_is_dimensionless(unit.get()) != 0;
}

// `advice` ends any message.
double convert(double number, std::string_view unit, const Dimension& dimension, const std::string& advice) {
  // The parser of udunits keeps its state in globals.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const bool is_plain = is_product_of_powers(unit);
  const std::string spelt = is_plain ? with_scale_joined(translate(unit, dimension)) : "";
  const Unit given = is_plain ? parse(spelt) : Unit(nullptr, ut_free);
  if (!given) {
    throw InputError(fmt::format("{} is not a known unit; {}", toml_string(unit), advice));
  }
  // ut_are_convertible would accept a reciprocal.
  const Unit si = parse(std::string(dimension.si));
  const Unit ratio(ut_divide(given.get(), si.get()), ut_free);
  const Unit one(ut_get_dimensionless_unit_one(unit_system()), ut_free);
  const std::unique_ptr<cv_converter, decltype(&cv_free)> converter(
      ratio && ut_is_dimensionless(ratio.get()) != 0 ? ut_get_converter(ratio.get(), one.get()) : nullptr,
      cv_free);
  if (!converter ||
      (ut_is_dimensionless(si.get()) == 0 && std::ranges::any_of(words_in(spelt), is_mere_number))) {
    const bool is_speed = dimension.si == dimension::flow.si &&
                          ut_are_convertible(given.get(), parse(std::string(dimension::speed.si)).get()) != 0;
    throw InputError(fmt::format("{} is not a unit of {}; {}{}", toml_string(unit), dimension.name, advice,
                                 is_speed ? ", or give the inlet a speed in place of its flow" : ""));
  }
  // Only temperatures have scales that do not start at zero.
  if (dimension.si == dimension::temperature.si) {
    const std::unique_ptr<cv_converter, decltype(&cv_free)> to_kelvin(ut_get_converter(given.get(), si.get()),
                                                                      cv_free);
    return cv_convert_double(to_kelvin.get(), number);
  }
  // Rounding makes g/cm^3 exactly 1000, whichever way the powers of ten were multiplied.
  return number * rounded(cv_convert_double(converter.get(), 1));
}

}  // namespace

std::string plain_typography(std::string_view text) {
  std::string result(text);
  for (const auto& [from, to] : typography) {
    result = replaced(std::move(result), from, to);
  }
  return std::string(trimmed(result));
}

std::string example_of(const Dimension& dimension) {
  return fmt::format(R"("{} {}")", dimension.example, dimension.spoken[0]);
}

double parse_quantity(std::string_view text, const Dimension& dimension) {
  const std::string advice = "write, for example, " + example_of(dimension);
  const std::string ascii = plain_typography(text);
  std::string_view rest = ascii;
  const std::optional<double> number = take_number(rest);
  if (!number) {
    throw InputError(fmt::format("{} does not start with a finite number; {}", toml_string(text), advice));
  }
  if (rest.starts_with(',')) {
    throw InputError(fmt::format("{} has a comma; use a decimal point and no thousands separator, as in {}",
                                 toml_string(text), example_of(dimension)));
  }
  if (rest.empty()) {
    throw InputError(fmt::format("{} has no unit; {}", toml_string(text), advice));
  }
  const double value = convert(*number, trimmed(rest), dimension, advice);
  if (!std::isfinite(value)) {
    throw InputError(fmt::format("{} is too large; {}", toml_string(text), advice));
  }
  return value;
}

double unit_in_si(std::string_view unit, const Dimension& dimension) {
  return convert(1, plain_typography(unit), dimension,
                 fmt::format(R"(write, for example, "{}")", dimension.spoken[0]));
}

LengthUnit length_unit(const std::string& name) {
  return {std::string(trimmed(name)), unit_in_si(name, dimension::length)};
}

double number_in(double value, double unit) {
  constexpr double far = std::numeric_limits<double>::infinity();
  const double quotient = value / unit;
  for (const double number :
       {rounded(quotient), quotient, std::nextafter(quotient, far), std::nextafter(quotient, -far)}) {
    if (number * unit == value) {
      return number;
    }
  }
  return quotient;
}

std::string_view best_unit(const std::vector<double>& values, const Dimension& dimension) {
  const auto cost_in = [&](double unit) {
    double characters = 0;
    for (const double value : values) {
      const double number = number_in(value, unit);
      if (number * unit != value) {
        return std::numeric_limits<double>::infinity();
      }
      characters += fmt::formatted_size("{}", number);
    }
    return characters / values.size();
  };
  // A unit further down the list must save more than two characters a number, and SI more than six.
  std::string_view best = dimension.si;
  double lowest = cost_in(1) + 6.5;
  double handicap = 0;
  for (const std::string_view unit : dimension.spoken) {
    if (unit.empty()) {
      break;
    }
    const double cost = cost_in(unit_in_si(unit, dimension)) + handicap;
    if (cost < lowest) {
      best = unit;
      lowest = cost;
    }
    handicap = 2;
  }
  return best;
}

std::string quantity_text(double value, const Dimension& dimension) {
  const std::string_view unit = best_unit({value}, dimension);
  return fmt::format("{} {}", number_in(value, unit_in_si(unit, dimension)), unit);
}

std::string place_text(const Vec3& place, const LengthUnit& unit) {
  const Vec3 scaled = place / unit.metres;
  return fmt::format("({:.4g}, {:.4g}, {:.4g}) {}", scaled.x, scaled.y, scaled.z, unit.name);
}

}  // namespace bruit
