// What the verdict says of a run that fails its checks.
#include "lattice/summary.hpp"

#include <gmock/gmock.h>

namespace bruit::lattice {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ContainsRegex;
using testing::Each;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

// A pulsatile flow, whose drop swings the lattice's density by 6%.
Summary swelling_flow() {
  Summary summary;
  summary.plan.period = 1;
  summary.plan.scales.spacing = 1e-3;
  summary.plan.scales.step = 1e-4;
  summary.plan.scales.density = 1000;
  summary.plan.enough_spacing = 1e-3;
  summary.drops = {{"out", 0, 0.02 * summary.plan.scales.pressure()}};
  return summary;
}

Summary with_verdict(Summary summary, bool on_ladder) {
  Case setup;
  setup.geometry.unit = {"mm", 1e-3};
  setup.ladder = on_ladder ? std::optional(Ladder()) : std::nullopt;
  Convergence convergence;
  convergence.converged = true;
  convergence.window = {2, 3};
  give_verdict(summary, setup, convergence);
  return summary;
}

TEST(Verdict, WhatTheErrorBarsIncludeIsOnlyANote) {
  EXPECT_THAT(with_verdict(swelling_flow(), false).warnings,
              Contains(AllOf(HasSubstr("varies by 6%"), HasSubstr("time.step of 41 us"))));
  const Summary climbed = with_verdict(swelling_flow(), true);
  EXPECT_THAT(climbed.warnings, IsEmpty());
  EXPECT_THAT(climbed.notes, Contains(HasSubstr("varies by 6%")));
}

TEST(Verdict, AdvisesNoSpacingOrStepToARunThatChoosesThem) {
  Summary poor = swelling_flow();
  poor.drops.clear();
  poor.peak_mach = 0.4;
  poor.mass_imbalance = 0.05;
  poor.wall_leak = 0.05;
  poor.plan.is_throttled = true;
  Summary failed = poor;
  failed.failure = {true, "the flow diverged", {}, 1};
  const auto advises = ContainsRegex("grid.spacing|time.step");
  for (const auto& [summary, count] : {std::pair(poor, 4), {failed, 1}}) {
    EXPECT_THAT(with_verdict(summary, false).warnings, AllOf(SizeIs(count), Each(advises)));
    EXPECT_THAT(with_verdict(summary, true).warnings, AllOf(SizeIs(count), Each(Not(advises))));
  }
}

}  // namespace
}  // namespace bruit::lattice
