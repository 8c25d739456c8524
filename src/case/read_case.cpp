#include "case/read_case.hpp"

#include <algorithm>

#include "case/gas/read_gas_case.hpp"
#include "case/read_incompressible.hpp"
#include "case/text.hpp"

namespace bruit {

std::string read_case_text(const std::filesystem::path& file) {
  constexpr int max_megabytes = 64;  // room for the largest waveform table, written inline
  return read_text(file, max_megabytes, file.string());
}

AnyCase read_any_case(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  return parse_any_case(read_case_text(file), file, overrides);
}

AnyCase parse_any_case(std::string_view text, const std::filesystem::path& file,
                       const std::vector<std::string>& overrides) {
  const Entry document = parse_document(text, file, overrides);
  Reading reading{std::filesystem::absolute(file).parent_path(), {}, {}};
  const auto entry = [&](const std::string& name) {
    const auto found = std::ranges::find(document.children, name, &Entry::name);
    return found == document.children.end() ? std::nullopt : std::optional(Value(*found, name, reading));
  };
  const int model =
      entry("model")
          ? entry("model")->choice({"incompressible", "compressible-euler", "compressible-viscous"})
          : 0;
  if (model == 0 && entry("freestream")) {
    entry("freestream")
        ->refuse(
            R"(this is for a gas; put model = "compressible-euler" or "compressible-viscous" on the first line)");
  }
  const Value root(document, "", reading);
  AnyCase result = model == 0 ? AnyCase(read_incompressible(root)) : AnyCase(read_gas_case(root, model == 2));
  std::visit(
      [&](CaseFile& setup) {
        reading.origins.merge(setup.origins);
        setup = {file, std::move(reading.warnings), std::move(reading.origins), std::move(reading.inputs)};
      },
      result);
  return result;
}

}  // namespace bruit
