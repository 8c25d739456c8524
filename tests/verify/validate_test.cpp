// `bruit validate`.
#include <cmath>

#include "support/in_process.hpp"
#include "support/program.hpp"

namespace bruit::test {
namespace {

// These also run the examples channel, channel_forced and pipe.
TEST(Validate, PassesItsQuickestCasesAndRefusesAnUnknownOne) {
  const Workspace work;
  const Outcome outcome = work.bruit(
      {"validate", "taylor-green", "channel", "womersley", "carreau", "--json", "--device", "cpu"});
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_NEAR(JsonFile(outcome.out).number("/checks/12/value"), 2, 0.2);
  const std::map<std::string, double> values = validated_values(outcome);
  EXPECT_EQ(values.size(), 21);
  for (const auto& [name, value] : values) {
    EXPECT_TRUE(!name.starts_with("taylor-green: order") || std::abs(value - 2) < 0.2) << name << value;
  }
  // 12 viscosity speed length / height^2.
  EXPECT_NEAR(values.at("channel: drop, by Zou-He velocity, Pa"), 2.4, 0.012);
  EXPECT_EQ(work.bruit({"validate", "nothing"}).status, 2);
  EXPECT_NEAR(solve_example<vessel::Model>("pipe").summary().drops[0].mean, 0.483, 0.03 * 0.483);
}

TEST(GasValidation, TheSmallCasesPass) {
  const Outcome outcome = Workspace().bruit({"validate", "nozzle", "sod", "gas-vortex", "cone", "couette",
                                             "dual-time", "bump", "diamond", "--json", "--device", "cpu"});
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  const std::map<std::string, double> values = validated_values(outcome);
  EXPECT_EQ(values.size(), 23);
  // The exact solutions of Sod's problem, of an oblique shock, and of the flow round a cone.
  EXPECT_NEAR(values.at("sod: star pressure") / 0.30313, 1, 0.01);
  EXPECT_NEAR(values.at("sod: star velocity") / 0.92745, 1, 0.01);
  EXPECT_NEAR(values.at("diamond: pressure ratio, front, 10 deg") / 1.8639, 1, 0.01);
  EXPECT_NEAR(values.at("cone: surface pressure ratio") / 1.8052, 1, 0.005);
}

}  // namespace
}  // namespace bruit::test
