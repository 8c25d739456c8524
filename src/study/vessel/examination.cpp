#include "study/vessel/examination.hpp"

#include <fmt/format.h>

#include "case/table.hpp"
#include "case/text.hpp"
#include "core/error.hpp"
#include "geometry/wall/wall_mesh.hpp"
#include "study/shape_words.hpp"

namespace bruit::study {
namespace {

void check_names(const Case& setup, const blood::Vessel& vessel) {
  Words names;
  for (int k = 0; k < vessel.opening_count(); ++k) {
    names.emplace_back(vessel.name(k));
  }
  for (const Case::Section& section : setup.output.sections) {
    if (std::ranges::count(names, section.name) > 0) {
      setup.refuse("sections." + toml_key(section.name),
                   "an opening has this name; give the section another");
    }
    names.emplace_back(section.name);
  }
  for (const Case::Drop& drop : setup.output.drops) {
    for (const auto& [end, name] : {std::pair("from", drop.from), {"to", drop.to}}) {
      if (std::ranges::count(names, name) == 0) {
        setup.refuse(fmt::format("drops.{}.{}", toml_key(drop.name), end),
                     fmt::format("no opening or section is named {}; did you mean {}?", toml_string(name),
                                 toml_string(nearest(name, names))));
      }
    }
  }
}

}  // namespace

blood::Examination plan_examination(const Case& setup, const blood::Vessel& vessel) {
  const Case::Output& output = setup.output;
  check_names(setup, vessel);
  if (output.section_spacing && *output.section_spacing < 0.999 * setup.spacing.value()) {
    setup.refuse("output.section_spacing",
                 fmt::format("sections cannot be closer than the grid's nodes; use {:.4g} mm or more",
                             *setup.spacing * 1e3));
  }
  blood::Examination asked = {.wall = {}, .sections = {}, .streamlines = output.streamlines};
  if (!output.wall && !output.paths && output.sections.empty()) {
    return asked;
  }
  const geometry::Mesh closed = vessel.shape().mesh();
  blood::SectionPlanner planner(vessel, closed, *setup.spacing);
  for (const Case::Section& section : output.sections) {
    try {
      planner.add_named(section.name, section.at, section.normal);
    } catch (const InputError& error) {
      setup.refuse("sections." + toml_key(section.name),
                   place_text(section.at, setup.geometry.unit) + ' ' + error.what());
    }
  }
  if (output.paths) {
    planner.add_paths(output.section_spacing);
  }
  asked.sections = planner.plan();
  asked.wall = output.wall ? geometry::wall_of(closed) : geometry::Mesh();
  return asked;
}

}  // namespace bruit::study
