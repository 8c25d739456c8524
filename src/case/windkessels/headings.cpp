#include "case/windkessels/headings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "case/text.hpp"
#include "core/error.hpp"

namespace bruit {
namespace {

// In the order of Role, in lower case and without blanks. A bare R is left out, since authors differ on it.
constexpr std::array<std::string_view, Heading::roles> spellings = {
    " rp r1 rprox rproximal proximal proximalresistance rc zc ",
    " c compliance capacitance ",
    " rd r2 rdist rdistal distal distalresistance ",
    " pd pv pout pref pdist pdistal distalpressure venouspressure ",
    " x ",
    " y ",
    " z "};

// Headings are often all in one letter case.
std::string with_its_case(const std::string& word) {
  for (const char* known :
       {"Pa", "kPa", "mmHg", "mL", "L", "N", "WU", "dyn", "cm", "m", "g", "kg", "s", "per", "in"}) {
    if (lower_case(word) == lower_case(known)) {
      return known;
    }
  }
  return word;
}

struct Factor {
  std::string name;
  int power = 1;
  bool negative = false;  // its power has a minus sign
};

// None if a number stands alone, as in "10^8 Pa s/m3", or there is a sign that may be a prefix.
std::optional<std::vector<Factor>> factors_of(std::string_view unit) {
  const std::string text =
      replaced(replaced(replaced(plain_typography(unit), "^", ""), "**", ""), "mm Hg", "mmHg");
  std::vector<Factor> factors;
  for (auto next = text.begin(); next != text.end();) {
    if (is_digit(*next) || !is_ascii(*next)) {
      return std::nullopt;
    }
    const auto end = std::find_if_not(next, text.end(), is_letter);
    if (end == next) {
      ++next;
      continue;
    }
    Factor factor{with_its_case({next, end})};
    factor.negative = text.end() - end >= 2 && end[0] == '-' && is_digit(end[1]);
    next = end + (factor.negative ? 1 : 0);
    if (next != text.end() && is_digit(*next)) {
      factor.power = *next++ - '0';
    }
    if (factor.name != "per" && factor.name != "in") {
      factors.push_back(factor);
    }
  }
  return factors;
}

}  // namespace

std::optional<Heading> parse_heading(std::string_view text) {
  std::optional<Heading> longest;
  std::string start;
  for (std::size_t k = 0; k < text.size() && start.size() < 20 && text[k] != '(' && text[k] != '['; ++k) {
    const auto in_word = [&](std::size_t at) {
      return at < text.size() && (is_letter(text[at]) || is_digit(text[at]));
    };
    if (!in_word(k)) {
      if (std::string_view(" _-.").find(text[k]) == std::string_view::npos) {
        break;
      }
      continue;
    }
    start += lower_case(text.substr(k, 1));
    for (int role = 0; role < Heading::roles && !in_word(k + 1); ++role) {
      if (spellings[role].find(" " + start + " ") != std::string_view::npos) {
        longest = {static_cast<Heading::Role>(role), std::string(trimmed(text.substr(k + 1)))};
      }
    }
  }
  return longest;
}

// The dimension is known, so it decides which factors divide. The first does only if it says so, which keeps
// an elastance from passing for a compliance.
std::optional<double> heading_unit(std::string_view unit, const Dimension& dimension) {
  const std::optional<std::vector<Factor>> factors = factors_of(unit);
  if (!factors || factors->empty() || factors->size() > 4) {
    return std::nullopt;
  }
  for (unsigned dividing = 0; dividing < 1U << factors->size(); dividing += 2) {
    std::string text;
    for (std::size_t k = 0; k < factors->size(); ++k) {
      const Factor& factor = (*factors)[k];
      const bool divides = factor.negative || (dividing >> k & 1) != 0;
      text += fmt::format("{}{}^{}", k == 0 ? "" : "*", factor.name, divides ? -factor.power : factor.power);
    }
    try {
      return unit_in_si(text, dimension);
    } catch (const InputError&) {
      continue;
    }
  }
  return std::nullopt;
}

std::optional<int> rank_as_name(std::string_view text) {
  constexpr std::array<std::string_view, 11> names = {
      "", "face", "outlet", "opening", "cap", "boundary", "patch", "surface", "vessel", "branch", "artery"};
  std::string word = lower_case(text);
  std::erase_if(word, [](char letter) { return !is_letter(letter); });
  const auto found = std::ranges::find(names, replaced(word, "name", ""));
  return found == names.end() || word.empty() ? std::nullopt : std::optional<int>(found - names.begin());
}

}  // namespace bruit
