#include "case/read_case.hpp"

#include <algorithm>

#include "case/gas/read_gas_case.hpp"
#include "case/read_incompressible.hpp"
#include "case/text.hpp"

namespace bruit {

AnyCase read_any_case(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  constexpr int max_megabytes = 64;
  return parse_any_case(read_text(file, max_megabytes, file.string()), file, overrides);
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
        setup = {file, std::move(reading.warnings), std::move(reading.origins)};
      },
      result);
  return result;
}

}  // namespace bruit
