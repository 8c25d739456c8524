// `bruit polar`.
#include <fmt/format.h>

#include <algorithm>

#include "support/gas_cases.hpp"
#include "support/program.hpp"

namespace bruit::test {
namespace {

using testing::HasSubstr;

TEST(Polar, WritesARowForEachPoint) {
  const Workspace work;
  const Result alone = work.solve(gas::airfoil);
  EXPECT_EQ(
      work.bruit({"polar", "case.toml", "--alpha", "-2:2:2", "--mach", "0.5,0.7", "--device", "cpu"}).status,
      0);
  const std::string table = contents(work.path() / "case.polar.csv");
  EXPECT_THAT(table, testing::StartsWith("mach,alpha_deg,cl,cd,cm,"));
  EXPECT_THAT(table, HasSubstr(fmt::format("\n0.7,2,{},{},{},", alone.summary.number("/forces/total/cl"),
                                           alone.summary.number("/forces/total/cd"),
                                           alone.summary.number("/forces/total/cm"))));
  EXPECT_EQ(std::ranges::count(table, '\n'), 7);
  for (const std::string sweep : {"1:0:1", "0:1", "0:1:0", "1,", "two", "0:1e9:1"}) {
    EXPECT_EQ(work.bruit({"polar", "case.toml", "--alpha", sweep}).status, 2) << sweep;
  }
  EXPECT_EQ(work.bruit({"polar", "case.toml", "--out", "case.toml"}).status, 2);
  EXPECT_EQ(work.bruit({"polar", "case.toml", "--set", "solver.limit=20", "--device", "cpu"}).status, 6);
}

TEST(Polar, NeverReplacesItsAirfoil) {
  const Workspace work;
  const std::string outline = "1,0\n0.5,0.05\n0,0\n0.5,-0.05\n1,0\n";
  work.write("wing.csv", outline);
  work.write("case.toml", gas::airfoil);
  const Outcome outcome = work.bruit(
      {"polar", "case.toml", "--set", "geometry.airfoil=wing.csv", "--out", "wing.csv", "--device", "cpu"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("would replace this file"));
  EXPECT_EQ(contents(work.path() / "wing.csv"), outline);
}

}  // namespace
}  // namespace bruit::test
