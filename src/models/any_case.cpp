#include "models/any_case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "case/text.hpp"
#include "models/aero/model.hpp"
#include "models/box/model.hpp"
#include "models/vessel/model.hpp"
#include "run/run.hpp"

namespace bruit {
namespace {

// Keys of one model in the case of another get a better remedy than the nearest valid key.
AnyCase read_model(const Value& root) {
  const std::optional<Value> model = root.below("model");
  if (const int chosen =
          model ? model->choice({"incompressible", "compressible-euler", "compressible-viscous"}) : 0) {
    return aero::read_case(root, chosen == 2);
  }
  root.forbid(
      {"freestream"},
      R"(this is for a gas; put model = "compressible-euler" or "compressible-viscous" on the first line)");
  if (root.below("geometry.box")) {
    root.forbid({"windkessels"}, "a box's outlets have pressures, not Windkessels; remove this");
    root.forbid(
        {"sections", "drops", "output.wall", "output.paths", "output.section_spacing", "output.streamlines"},
        "this is only for a vessel; remove it. A box has probes, lines and forces");
    return box::read_case(root);
  }
  root.forbid({"walls", "obstacles", "force", "reference", "geometry.periodic"},
              "this is only for a box; remove it, or add geometry.box");
  return vessel::read_case(root);
}

void note_reading(CaseFile& setup, const std::filesystem::path& file, Reading reading) {
  reading.origins.merge(setup.origins);
  setup = {file, std::move(reading.warnings), std::move(reading.origins), std::move(reading.inputs),
           std::move(reading.notes)};
}

AnyCase with_ladder(AnyCase setup) {
  std::visit(
      []<class Case>(Case& own) {
        if constexpr (std::derived_from<Case, lattice::Case>) {
          own.ladder = own.leaves_grid_open()
                           ? std::optional(lattice::Ladder{.settling_tolerance = own.allowed_error()})
                           : std::nullopt;
        }
      },
      setup);
  return setup;
}

}  // namespace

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
  AnyCase result = read_model(Value(document, "", reading));
  std::visit([&](CaseFile& setup) { note_reading(setup, file, std::move(reading)); }, result);
  return result;
}

lattice::Case read_geometry_only(const std::filesystem::path& file) {
  Entry document = parse_document(read_case_text(file), file, {});
  const bool is_gas = std::ranges::count(document.children, "freestream", &Entry::name) > 0;
  std::erase_if(document.children, [](const Entry& entry) { return entry.name != "geometry"; });
  Reading reading{std::filesystem::absolute(file).parent_path(), {}, {}};
  const Table root = Value(document, "", reading).table({"geometry"});
  lattice::Case setup;
  if (!is_gas) {
    setup.geometry = lattice::read_geometry(lattice::geometry_table(root, {"periodic"}));
  }
  if (setup.geometry.surface.empty() && setup.geometry.tubes.empty()) {
    throw InputError(
        fmt::format("{}: this case has no vessel; check it with bruit run --dry-run", file.string()));
  }
  note_reading(setup, file, std::move(reading));
  return setup;
}

ResolvedCase write_case(const AnyCase& setup) {
  return std::visit([](const auto& own) { return write_case(own); }, setup);
}

std::unique_ptr<Model> make_model(const AnyCase& setup, const Context& context,
                                  parallel::Archive* checkpoint) {
  if (const auto* own = std::get_if<vessel::Case>(&setup)) {
    return std::make_unique<vessel::Model>(*own, context, checkpoint);
  }
  if (const auto* own = std::get_if<box::Case>(&setup)) {
    return std::make_unique<box::Model>(*own, context, checkpoint);
  }
  return std::make_unique<aero::Model>(std::get<aero::Case>(setup), context, checkpoint);
}

Outcome run_case(const AnyCase& setup, const RunOptions& options, const Context& context) {
  return run_model(common_part(setup), std::bind_front(make_model, with_ladder(setup), context), options,
                   context);
}

std::string dry_run(const AnyCase& setup, const RunOptions& options, const Context& context) {
  return estimate_run(common_part(setup), std::bind_front(make_model, with_ladder(setup), context), options,
                      context);
}

}  // namespace bruit
