// The one place that knows all models: from a case file to a checked case, and from that to its model.
#pragma once

#include <filesystem>
#include <memory>
#include <variant>

#include "models/aero/case/case.hpp"
#include "models/box/case.hpp"
#include "models/vessel/case/case.hpp"
#include "run/supervisor.hpp"

namespace bruit {

using AnyCase = std::variant<vessel::Case, box::Case, aero::Case>;

inline const RunCase& common_part(const AnyCase& setup) {
  return *std::visit([](const RunCase& common) { return &common; }, setup);
}

std::string read_case_text(const std::filesystem::path& file);

// `overrides` are the arguments of --set. Throws InputError, starting with the file and line or the override.
AnyCase read_any_case(const std::filesystem::path& file, const std::vector<std::string>& overrides);

// The same for a case that is already in memory, as if `file` held it.
AnyCase parse_any_case(std::string_view text, const std::filesystem::path& file,
                       const std::vector<std::string>& overrides);

// A case file's vessel or lumen. Its other tables are ignored, since they are often written after a look at
// that.
lattice::Case read_geometry_only(const std::filesystem::path& file);

ResolvedCase write_case(const AnyCase& setup);

// The case on the first grid of a ladder, if it leaves its grid open.
AnyCase with_ladder(AnyCase setup);

// A run that resumes gives its checkpoint, whose choices then hold.
std::unique_ptr<Model> make_model(const AnyCase& setup, const Context& context,
                                  parallel::Archive* checkpoint = nullptr);

// See run_model() and estimate_run().
Outcome run_case(const AnyCase& setup, const RunOptions& options, const Context& context);
std::string dry_run(const AnyCase& setup, const RunOptions& options, const Context& context);

}  // namespace bruit
