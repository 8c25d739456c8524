#include "run/summary.hpp"

#include <fmt/format.h>

namespace bruit {

std::string headline(Status status, std::string_view settled, const std::string& length) {
  switch (status) {
    case Status::converged:
      return fmt::format("{} after {}.", settled, length);
    case Status::finished:
      return fmt::format("Finished after {}.", length);
    case Status::not_converged:
      return fmt::format("NOT CONVERGED after {}.", length);
    case Status::interrupted:
      return fmt::format("INTERRUPTED after {}. Add --resume to carry on from there.", length);
    default:
      return fmt::format("FAILED after {}. There are no results to believe.", length);
  }
}

std::string verdict_line(std::size_t warnings) {
  return warnings == 0
             ? "\nVerdict: all checks passed\n"
             : fmt::format("\nVerdict: use with care, see the {}\n", warnings == 1 ? "warning" : "warnings");
}

std::string check_line(std::string_view what, const std::string& value) {
  return fmt::format("  {:<30}{}\n", what, value);
}

std::string device_text(const std::string& device, int parts) {
  return parts == 1 ? device : fmt::format("{}, in {} parts", device, parts);
}

}  // namespace bruit
