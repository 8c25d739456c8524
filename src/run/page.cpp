#include "run/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bruit {
namespace {

using Tone = report::Verdict::Tone;

report::Verdict verdict_of(Status status, std::string_view settled, const std::string& length, bool warns) {
  switch (status) {
    case Status::converged:
    case Status::finished:
      return {warns ? Tone::doubtful : Tone::good, warns ? "Use with care." : "All checks passed.",
              status == Status::converged
                  ? fmt::format("{} after {}.", settled, length)
                  : fmt::format("The run ended after {}, as the case asked.", length)};
    case Status::not_converged:
      return {Tone::bad, "Not converged.",
              fmt::format("The flow had not settled after {}, so the numbers below are not final.", length)};
    case Status::interrupted:
      return {Tone::doubtful, "Interrupted.",
              fmt::format("The run was stopped after {}, and has no answer yet. To carry on from there, "
                          "repeat its command with --resume.",
                          length)};
    default:
      return {Tone::bad, "Failed.",
              fmt::format("There are no results to believe after {}. What follows is only to help find the "
                          "cause.",
                          length)};
  }
}

}  // namespace

std::string figure(double value, int digits) {
  if (value == 0 || !std::isfinite(value)) {
    return value == 0 ? "0" : "\u2013";
  }
  const std::string scientific = fmt::format("{:.{}e}", value, digits - 1);
  const std::size_t mark = scientific.find('e');
  const int power = std::stoi(scientific.substr(mark + 1));
  return power < -4 || power > 6 ? fmt::format("{}e{}", scientific.substr(0, mark), power)
                                 : fmt::format("{:.{}f}", value, std::max(digits - 1 - power, 0));
}

std::string figure_with_error(double value, double error) {
  error = std::max(error, 3e-4 * std::abs(value));
  if (!(error > 0 && std::isfinite(error))) {
    return figure(value);
  }
  // One digit of the error, or two if the first is 1 or 2.
  const int place = static_cast<int>(std::floor(std::log10(error / 2.9)));
  const double digit = std::pow(10, place);
  value = std::round(value / digit) * digit + 0.0;
  error = std::ceil(error / digit - 1e-9) * digit;
  const int power = static_cast<int>(std::floor(std::log10(std::max(std::abs(value), error)) + 1e-9));
  if (power < -5 || power > 6) {
    const double unit = std::pow(10, power);
    return fmt::format("({0:.{2}f} \u00b1 {1:.{2}f})e{3}", value / unit, error / unit, power - place, power);
  }
  return fmt::format("{0:.{2}f} \u00b1 {1:.{2}f}", value, error, std::max(-place, 0));
}

std::string percent_text(double fraction) {
  return std::abs(fraction) < 1e-5 ? "under 0.001%" : figure(100 * fraction, 2) + '%';
}

std::string count_text(std::int64_t count) {
  return fmt::format("{}", fmt::group_digits(count));
}

report::Page start_page(const CaseFile& setup, std::string kind, const RunSummary& summary,
                        std::string_view settled, const std::string& length) {
  report::Page page = {setup.file.has_stem() ? setup.file.stem().string() : "case", std::move(kind),
                       verdict_of(summary.status, settled, length, !summary.warnings.empty())};
  page.verdict.warnings = summary.warnings;
  page.verdict.notes = summary.notes;
  return page;
}

report::Check imbalance_check(double imbalance, std::optional<double> limit) {
  return {"Outflow less inflow", percent_text(imbalance),
          limit ? std::optional(std::abs(imbalance) <= *limit) : std::nullopt,
          limit ? fmt::format("What goes in must come out, to within {:g}%.", 100 * *limit)
                : "They need not match while the gas between them changes."};
}

report::Chapter settings_chapter(const report::Table& model, const RunSummary& summary,
                                 const ResolvedCase& resolved) {
  const Performance& took = summary.performance;
  report::Table table = {"The run", {}};
  table.rows = {{"Device", device_text(took.device, took.parts)},
                {"Steps", count_text(summary.steps)},
                {"Setting up", figure(took.setup_seconds, 2) + " s"},
                {"Solving", figure(took.solve_seconds) + " s"},
                {"Memory", figure(static_cast<double>(took.device_bytes) / 1e6) + " MB"}};
  if (took.resumed_at > 0) {
    table.about = "It was resumed at step " + count_text(took.resumed_at) + ", and times count from there.";
  }
  return {"Settings",
          {model, table,
           report::Listing{"The case, with every choice filled in (resolved.toml)", resolved.text()}}};
}

}  // namespace bruit
