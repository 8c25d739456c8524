#include "lattice/grid_fingerprint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "case/text.hpp"

namespace bruit::lattice {

GridFingerprint::GridFingerprint(const lbm::Solver& solver, const std::map<int, std::string>& patches) {
  const parallel::Team& team = solver.team();
  // All are sums, so that the cuts between parts do not matter.
  std::uint32_t nodes = 0;
  std::int64_t walls = 0;
  // The number of a patch's cuts, and the sums of their nodes' coordinates.
  std::map<int, std::array<std::int64_t, 4>> sums;
  for (int level = 0; level < solver.levels(); ++level) {
    const geometry::Voxels& voxels = solver.level(level).voxels();
    for (const geometry::Span& span : voxels.spans()) {
      std::uint32_t hash = 0;
      for (const int number : {span.start.x, span.start.y, span.start.z, span.length}) {
        hash = (hash + static_cast<std::uint32_t>(number)) * 0x9e3779b1U;
        hash ^= hash >> 15;
      }
      nodes += hash;
    }
    for (const geometry::Cut& cut : voxels.cuts()) {
      walls += std::llround(cut.fraction * 1e4 * (cut.link + cut.patch % 8));
      if (patches.contains(cut.patch)) {
        const Int3 place = voxels.place(cut.node);
        std::array<std::int64_t, 4>& sum = sums[cut.patch];
        sum = {sum[0] + 1, sum[1] + place.x, sum[2] + place.y, sum[3] + place.z};
      }
    }
  }
  whole_ = {static_cast<double>(team.sum(std::vector{nodes})), static_cast<double>(team.count(walls))};
  for (const auto& [patch, name] : patches) {
    for (const std::int64_t mine : sums[patch]) {
      patches_[name].push_back(static_cast<double>(team.count(mine)));
    }
  }
}

void GridFingerprint::keep(parallel::Archive& archive, const CaseFile& setup) const {
  std::vector<double> kept = whole_;
  archive.keep("grid.fingerprint", kept);
  // Another machine may round the walls' places differently.
  if (kept.at(0) != whole_[0] || std::abs(kept.at(1) - whole_[1]) > 1e-7 * whole_[1]) {
    throw InputError(
        fmt::format("{}: the geometry's surface has changed since the checkpoint; put back its files, or run "
                    "without --resume",
                    setup.where("geometry.surface")));
  }
  // It may also give a link at a rim to the wall.
  const auto is_near = [](double now, double before) { return std::abs(now - before) <= 1e-3 * before; };
  for (const auto& [name, sums] : patches_) {
    if (const auto& noted =
            archive.numbers.try_emplace("patch." + name, archive.restores ? std::vector<double>() : sums)
                .first->second;
        !std::ranges::equal(sums, noted, is_near)) {
      throw InputError(
          fmt::format("{}: {} is not where it was at the checkpoint; put back the surface's files, or run "
                      "without --resume",
                      setup.where("geometry"), toml_string(name)));
    }
  }
}

}  // namespace bruit::lattice
