// Error bars from series whose limits are known.
#include "lattice/error_bars.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "lattice/climb.hpp"
#include "run/page.hpp"

namespace bruit::lattice {
namespace {

Rung rung_with(double spacing, double drop) {
  return {spacing, 0, {{{"drop"}, Figure::Kind::drop, drop, 0.0, std::abs(drop)}}};
}

double bar_of(std::vector<Rung> rungs) {
  Rung last = rungs.back();
  rungs.pop_back();
  add_error_bars(last, rungs, 0);
  return last.figures[0].error.value();
}

TEST(ErrorBars, CoverASmoothSeriesOfAnyOrderFromOneToThree) {
  std::mt19937 random(1);
  std::uniform_real_distribution<> orders(1, 3);
  std::uniform_real_distribution<> ratios(1.3, 1.6);
  for (int trial = 0; trial < 200; ++trial) {
    const double order = orders(random);
    std::vector<Rung> rungs;
    for (double spacing = 1; rungs.size() < 3; spacing /= ratios(random)) {
      rungs.push_back(rung_with(spacing, 10 + std::pow(spacing, order)));
      if (rungs.size() > 1) {
        const double error = std::pow(spacing, order);
        EXPECT_GT(bar_of(rungs), error) << order;
        EXPECT_LT(bar_of(rungs), 6.1 * error) << order;
      }
    }
  }
}

TEST(ErrorBars, DoNotTrustTwoGridsThatAgreeByChance) {
  EXPECT_GT(bar_of({rung_with(1.5, 12), rung_with(1, 11), rung_with(0.67, 11)}), 0.2);
  EXPECT_GE(bar_of({rung_with(1.5, 11), rung_with(1, 10), rung_with(0.67, 11)}), 0.5);
}

// A coarctation's drops, which stall and then fall to 10.4.
TEST(ErrorBars, CoverASeriesThatStalls) {
  const double bar = bar_of({rung_with(0.53, 11.83), rung_with(0.35, 11.5), rung_with(0.27, 10.8)});
  EXPECT_GT(bar, 0.4);
  EXPECT_LT(bar, 1.6);
}

TEST(ErrorBars, ComeOnlyFromRunsOfTheSameLength) {
  Rung longer = rung_with(1, 11);
  longer.length = 3;
  EXPECT_FALSE(add_error_bars(longer, {rung_with(1.5, 30)}, 0));
  EXPECT_FALSE(longer.error);
}

TEST(ErrorBars, ASmallFigureIsJudgedAgainstTheLargestOfItsKind) {
  const auto with_small = [](double spacing, double small) {
    Rung rung = rung_with(spacing, 100);
    rung.figures.push_back({{"small"}, Figure::Kind::drop, small, 0.0, small});
    return rung;
  };
  Rung fine = with_small(1, 1);
  add_error_bars(fine, std::vector{with_small(2, 2)}, 0);
  EXPECT_DOUBLE_EQ(fine.figures[1].error.value(), 1);
  EXPECT_DOUBLE_EQ(fine.error.value(), 0.01);
}

TEST(ErrorBars, ASingleCycleIsAsFarOffAsTheCoarserGridsFirst) {
  Rung coarse = rung_with(2, 100);
  coarse.figures[0].first_cycle = 3;
  Rung fine = rung_with(1, 100);
  fine.figures[0].unsettled.reset();
  add_error_bars(fine, std::vector{coarse}, 0);
  EXPECT_DOUBLE_EQ(fine.figures[0].error.value(), 3);
  EXPECT_EQ(fine.figures[0].first_cycle, 3);
}

TEST(ErrorBars, MemoryThatEndsTheRefiningIsNoSuccess) {
  Case setup;
  setup.ladder = {{rung_with(1.5, 12)}};
  const auto judged = [&](double room) {
    Summary summary;
    summary.status = Status::converged;
    summary.rung = rung_with(1, 11);
    judge_ladder(summary, setup, [&] { return room; });
    return summary;
  };
  const Summary stopped = judged(1.1);
  EXPECT_EQ(stopped.status, Status::not_converged);
  EXPECT_FALSE(stopped.goes_on);
  EXPECT_TRUE(stopped.warnings.at(0).ends_with("would not fit in the memory"));
  EXPECT_DOUBLE_EQ(judged(1.4).next.value().wanted_spacing.value(), 1 / 1.4);
}

TEST(ErrorBars, AFigureIsShownToTheDigitsThatItHas) {
  EXPECT_EQ(figure_with_error(11.234, 0.47), "11.2 \u00b1 0.5");
  EXPECT_EQ(figure_with_error(11.234, 0.121), "11.23 \u00b1 0.13");
  EXPECT_EQ(figure_with_error(-0.01, 0.4), "0.0 \u00b1 0.4");
  EXPECT_EQ(figure_with_error(22170, 840), "22200 \u00b1 900");
  EXPECT_EQ(figure_with_error(3.21e-6, 4e-7), "(3.2 \u00b1 0.4)e-6");
  EXPECT_EQ(figure_with_error(0, 0), "0");
}

}  // namespace
}  // namespace bruit::lattice
