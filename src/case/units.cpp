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
    {"\u00A0", " "},    {"\u2009", " "},    {"\u202F", " "},  {"\u2212", "-"},   {"\u00B5", "u"},
    {"\u03BC", "u"},    {"\u00B7", "*"},    {"\u22C5", "*"},  {"\u2219", "*"},   {"\u207B", "^-"},
    {"\u00B9", "^1"},   {"\u00B2", "^2"},   {"\u00B3", "^3"}, {"\u2074", "^4"},  {"\u2075", "^5"},
    {"-^", "-"},        {"^^", "^"},        {"\u2082", "2"},  {"\u00B0", "deg"}, {"\u00BA", "deg"},
    {"\u2103", "degC"}, {"\u2109", "degF"}, {"\uFF08", "("},  {"\uFF09", ")"},
});

// These mean the same in any letter case. To udunits, "Min" would be a million inches and "hg" 100 grams.
constexpr auto any_case = std::to_array<std::string_view>(
    {"s",   "ms", "sec",  "msec", "min", "hr",  "m",   "cm", "mm",  "um",  "g",    "kg",  "gm",
     "gr",  "L",  "dL",   "mL",   "uL",  "cc",  "lpm", "Pa", "dPa", "hPa", "kPa",  "GPa", "mbar",
     "psi", "us", "mins", "mmHg", "Hg",  "dyn", "N",   "cP", "cps", "WU",  "Wood", "bpm"});

// Words of the field that udunits lacks, or takes for something else.
constexpr auto vocabulary = std::to_array<Respelling>({
    {"cP", "centipoise"},
    {"cps", "centipoise"},
    {"P", "poise"},
    {"Pas", "(Pa*s)"},
    {"mPas", "(mPa*s)"},
    {"dyn", "dyne"},
    {"gm", "g"},
    {"gr", "g"},
    {"mins", "min"},
    {"hrs", "hr"},
    {"mls", "mL"},
    {"mpa", "mPa"},
    {"mpas", "(mPa*s)"},
    {"Ns", "(N*s)"},
    {"lpm", "(L/min)"},
    {"bpm", "(min^-1)"},
    {"WU", "(mmHg*min/L)"},
    {"Wood", "(mmHg*min/L)"},
    {"PRU", "(mmHg*s/mL)"},
    {"deg", "arc_degree"},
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
using Converter = std::unique_ptr<cv_converter, decltype(&cv_free)>;

Unit parse(const std::string& text) {
  return {ut_parse(unit_system(), text.c_str(), UT_ASCII), ut_free};
}

std::string translate_word(std::string_view word, const Dimension& dimension) {
  const auto* proper = std::ranges::find(any_case, lower_case(word), lower_case);
  const bool may_be_mega =
      is_among(word, "MB MiB MN") || (word == "MPa" && dimension.si != dimension::viscosity.si);
  const bool mega =
      is_among(word, "ML Ml Mm Ms") || (proper == any_case.end() && word.size() > 1 && word[0] == 'M' &&
                                        !may_be_mega && parse(std::string(word.substr(1))));
  if (mega) {
    throw InputError(fmt::format(R"(the capital M in "{}" means a million; write "m{}" for a thousandth)",
                                 word, word.substr(1)));
  }
  if (dimension.si == dimension::temperature.si && is_among(word, "C F R c f")) {
    return "degree_" + std::string(word);
  }
  word = proper == any_case.end() ? word : *proper;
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
  const std::string spelt = replaced(replaced(std::string(unit), " units", ""), " unit", "");
  for (const char letter : replaced(replaced(spelt, "h2o", "H2O"), "mmH2O", "(mm H2O)")) {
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
  unit = replaced(replaced(std::move(unit), "centigrade", "Celsius"), "Centigrade", "Celsius");
  const std::vector<std::string> words = words_in(unit);
  const auto degree = std::ranges::find_if(
      words, [](const std::string& word) { return lower_case(word).starts_with("deg"); });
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

// Angles and bytes are numbers themselves.
bool has_stray_number(const std::string& unit, const ut_unit* si) {
  std::vector<std::string> words = words_in(unit);
  std::erase(words, "");
  return ut_is_dimensionless(si) == 0 ? std::ranges::any_of(words, is_mere_number)
                                      : words.size() > 1 || is_among(unit, "percent pi ppm ppb count");
}

// The unit as it stands, and then with each choice of which factors after its first slash divide.
std::vector<std::string> readings_of(const std::string& unit) {
  constexpr std::size_t most = 32;
  std::vector<std::string> readings = {unit};
  for (auto k = unit.find('/'); k < unit.size() && readings.size() <= most;
       k = unit.find_first_of("/*. -", k + 1)) {
    const bool parts_factors = is_letter(unit[k + 1]) || unit[k + 1] == '(';
    for (std::size_t other = 0, count = readings.size(); parts_factors && other < count; ++other) {
      readings.push_back(readings[other]);
      readings.back()[k] = unit[k] == '/' ? '*' : '/';
    }
  }
  return readings;
}

// `advice` ends any message.
double convert(double number, std::string_view unit, const Dimension& dimension, const std::string& advice) {
  // The parser of udunits keeps its state in globals.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const bool is_plain = is_product_of_powers(unit);
  const std::string spelt = is_plain ? translate(with_scale_joined(std::string(unit)), dimension) : "";
  const Unit given = is_plain ? parse(spelt) : Unit(nullptr, ut_free);
  if (!given) {
    throw InputError(fmt::format("{} is not a known unit; {}", toml_string(unit), advice));
  }
  // ut_are_convertible would accept a reciprocal.
  const Unit si = parse(std::string(dimension.si));
  const Unit one(ut_get_dimensionless_unit_one(unit_system()), ut_free);
  Converter converter(nullptr, cv_free);
  for (const std::string& reading : readings_of(spelt)) {
    const Unit ratio(ut_divide(parse(reading).get(), si.get()), ut_free);
    if (ratio && ut_is_dimensionless(ratio.get()) != 0) {
      converter.reset(ut_get_converter(ratio.get(), one.get()));
      break;
    }
  }
  if (!converter || has_stray_number(spelt, si.get())) {
    const bool is_speed = dimension.si == dimension::flow.si &&
                          ut_are_convertible(given.get(), parse(std::string(dimension::speed.si)).get()) != 0;
    throw InputError(fmt::format("{} is not a unit of {}; {}{}", toml_string(unit), dimension.name, advice,
                                 is_speed ? ", or give the inlet a speed in place of its flow" : ""));
  }
  // Only temperatures have scales that do not start at zero.
  if (dimension.si == dimension::temperature.si) {
    converter.reset(ut_get_converter(given.get(), si.get()));
    return converter ? cv_convert_double(converter.get(), number) : std::numeric_limits<double>::infinity();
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
  if (rest.starts_with(',') || (rest.size() > 1 && rest[0] == ' ' && is_digit(rest[1]))) {
    throw InputError(fmt::format(
        "{} has a comma or a gap in its number; use a decimal point and no thousands separator, as in {}",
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
