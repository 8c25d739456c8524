// `bruit calibrate`.
#include <complex>
#include <numbers>

#include "studies.hpp"
#include "support/gas_cases.hpp"

namespace bruit::test {
namespace {

namespace fs = std::filesystem;
using std::numbers::pi;
using testing::HasSubstr;

TEST(Calibrate, GivesTheImpedanceThatAnOutletsOwnPressuresImply) {
  const Workspace work;
  work.write("case.toml", pulsing_pipe());
  const Outcome outcome = calibrate(work, {"--at", "pipe_end", "--proximal", "0.2", "--distal-pressure",
                                           "10 Pa", "--pressure-tolerance", "0.2 Pa"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const JsonFile json = json_in(work, "case.calibrate.out/calibration.json");
  const double proximal = json.number("/rcr/pipe_end/proximal_pa_s_m3");
  const double distal = json.number("/rcr/pipe_end/distal_pa_s_m3");
  const std::complex<double> lag(1, 2 * pi / 0.1 * distal * json.number("/rcr/pipe_end/compliance_m3_pa"));
  EXPECT_NEAR((proximal + distal) * 0.5e-6, 160 - 10, 1.5);
  EXPECT_NEAR(std::abs(proximal + distal / lag) * 0.4e-6, 40, 0.4);
  EXPECT_NEAR(proximal / (proximal + distal), 0.2, 1e-4);
}

TEST(Calibrate, WritesTheCaseWhoseMismatchItReports) {
  const Workspace work;
  work.write("case.toml", pulsing_fork());
  const Arguments options = {"--share", "right=65%",         "--pressure-tolerance",
                             "0.3 Pa",  "--share-tolerance", "0.002"};
  Arguments once = options;
  once.insert(once.end(), {"--runs", "1"});
  const Outcome short_of_it = calibrate(work, once);
  EXPECT_EQ(short_of_it.status, 6) << short_of_it.err;
  EXPECT_THAT(short_of_it.out, HasSubstr("NOT CALIBRATED"));

  const Outcome outcome = calibrate(work, options);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("Done before"));
  EXPECT_EQ(contents(work.path() / "case.toml"), pulsing_fork());
  const JsonFile json = json_in(work, "case.calibrate.out/calibration.json");
  EXPECT_FALSE(json.has("/runs/3/folder"));

  const Workspace elsewhere;
  const Result run = elsewhere.solve(contents(work.path() / "case.calibrate.out/calibrated.toml"));
  const double systolic = run.summary.number("/openings/trunk/pressure_pa/max");
  EXPECT_NEAR(systolic, 200, 0.3);
  EXPECT_NEAR(run.summary.number("/openings/trunk/pressure_pa/min"), 120, 0.3);
  EXPECT_NEAR(run.flow("right") / (run.flow("left") + run.flow("right")), 0.65, 0.002);
  EXPECT_EQ(json.number("/mismatch/systolic_pa"), systolic - 200);

  const std::string written = contents(work.path() / "case.calibrate.out/calibrated.toml");
  EXPECT_EQ(on_cpu(work, {"calibrate", "case.calibrate.out/calibrated.toml", "--out", "case.calibrate.out",
                          "--systolic", "300 Pa", "--diastolic", "200 Pa"})
                .status,
            2);
  EXPECT_EQ(contents(work.path() / "case.calibrate.out/calibrated.toml"), written);
}

TEST(Calibrate, FitsOnTheFirstGridAndConfirmsWithErrorBars) {
  const Workspace work;
  work.write("case.toml", pulsing_fork().substr(pulsing_fork().find('\n')) + "\ngrid.tolerance = 0.3");
  const Arguments options = {"--share", "right=65%",         "--pressure-tolerance",
                             "0.3 Pa",  "--share-tolerance", "0.002"};
  const Outcome outcome = calibrate(work, options);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("error bar"), HasSubstr("all checks passed")));
  const std::string written = contents(work.path() / "case.calibrate.out/calibration.json");
  const JsonFile json(written);
  const JsonFile first = json_in(work, "case.calibrate.out/run1/summary.json");
  const JsonFile best = json_in(work, "case.calibrate.out/" + json.text("/folder") + "/summary.json");
  EXPECT_FALSE(first.has("/grid/coarser/0/spacing_m"));
  EXPECT_EQ(best.number("/grid/coarser/0/spacing_m"), first.number("/grid/spacing_m"));
  EXPECT_EQ(best.text("/status"), "converged");
  EXPECT_NEAR(best.number("/openings/trunk/pressure_pa/max"), 200, 0.3);
  EXPECT_NEAR(best.number("/openings/trunk/pressure_pa/min"), 120, 0.3);
  EXPECT_NEAR(json.number("/found/shares/right"), 0.65, 0.002);
  EXPECT_EQ(json.number("/uncertainty/systolic_pa"),
            best.number("/uncertainty/openings/trunk/pressure_pa/max"));
  EXPECT_NEAR(json.number("/uncertainty/shares/right") * 0.5e-6 /
                  best.number("/uncertainty/openings/right/flow_m3_s/mean"),
              1, 0.02);
  EXPECT_THAT(contents(work.path() / "case.calibrate.out/calibrated.toml"),
              testing::Not(HasSubstr("spacing")));

  const Outcome again = calibrate(work, options);
  EXPECT_THAT(again.err, testing::AllOf(HasSubstr("Resumed"), HasSubstr("Done before")));
  EXPECT_EQ(contents(work.path() / "case.calibrate.out/calibration.json"), written);
}

TEST(Calibrate, FindsTheResistancesOfASteadyFlowByGroups) {
  const Workspace work;
  work.write("case.toml", fork() + R"(inlets.trunk.flow = "0.5 mL/s"
    outlets.lung = { openings = ["l*"], pressure = "0 Pa" }
    outlets.right.pressure = "0 Pa")");
  const Outcome outcome = on_cpu(work, {"calibrate", "case.toml", "--mean", "30 Pa", "--share", "lung=0.3",
                                        "--pressure-tolerance", "0.1 Pa"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Result run = Workspace().solve(contents(work.path() / "case.calibrate.out/calibrated.toml"));
  EXPECT_NEAR(run.pressure("trunk"), 30, 0.1);
  EXPECT_NEAR(run.summary.number("/groups/lung/flow_m3_s/mean") / 0.5e-6, 0.3, 0.006);
}

TEST(Calibrate, TakesACoronaryTreeFromRestToHyperaemia) {
  const Workspace work;
  work.write("case.toml", fork() + R"(fluid.viscosity = "400 cP"
    inlets.trunk.pressure = "80 mmHg"
    outlets.others.coronary = { resting_flow = "20 mL/min", mean_pressure = "80 mmHg" })");
  const Outcome outcome = on_cpu(
      work, {"calibrate", "case.toml", "--mean", "93 mmHg", "--flow", "60 mL/min", "--hyperaemia", "0.24"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Result rest = Workspace().solve(contents(work.path() / "case.calibrate.out/calibrated.toml"));
  EXPECT_NEAR(rest.pressure("trunk") / 133.322, 93, 0.1);
  EXPECT_NEAR(rest.flow("left") + rest.flow("right"), 1e-6, 0.01e-6);
  const JsonFile wide = json_in(work, "case.calibrate.out/hyperaemia/summary.json");
  const double load =
      wide.number("/openings/left/pressure_pa/mean") / wide.number("/openings/left/flow_m3_s/mean");
  EXPECT_NEAR(load * rest.flow("left") / rest.pressure("left"), 0.24, 0.003);
  EXPECT_EQ(json_in(work, "case.calibrate.out/calibration.json").number("/ffr/left"),
            wide.number("/ffr/left/lowest"));
}

TEST(Calibrate, KeepsTheRatioOfTheCoronariesRestingFlows) {
  const Workspace work;
  work.write("case.toml", fork() + R"(inlets.trunk.pressure = "93 mmHg"
    outlets.left.coronary = { resting_flow = "5 mL/min", mean_pressure = "93 mmHg" }
    outlets.right.coronary = { resting_flow = "15 mL/min", mean_pressure = "93 mmHg" })");
  ASSERT_EQ(on_cpu(work, {"calibrate", "case.toml", "--flow", "30 mL/min"}).status, 0);
  EXPECT_NEAR(json_in(work, "case.calibrate.out/calibration.json").number("/found/shares/right"), 0.75,
              0.005);
}

TEST(Calibrate, AGroupsShareHoldsThoseOfItsMembers) {
  const Workspace work;
  work.write("case.toml", fork() + R"(inlets.trunk.flow = "0.5 mL/s"
    outlets.lung = { openings = ["left", "right"], resistance = "1 WU", distal_pressure = "10 Pa" })");
  const Outcome outcome = on_cpu(
      work, {"calibrate", "case.toml", "--mean", "10 mmHg", "--share", "lung=1", "--share", "left=0.2"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_NEAR(json_in(work, "case.calibrate.out/calibration.json").number("/found/shares/right"), 0.8, 0.005);
  EXPECT_THAT(outcome.err, testing::HasSubstr("distal pressures are replaced"));
}

TEST(Calibrate, FindsTheFlowThatASecondCuffImplies) {
  const Workspace work;
  work.write("case.toml", pulsing_fork() + "\nfluid.viscosity = '20 cP'");
  const Arguments options = {"--at", "left", "--pressure-tolerance", "0.3 Pa"};
  Arguments by_share = options;
  by_share.insert(by_share.end(), {"--share", "right=0.7", "--out", "known"});
  ASSERT_EQ(calibrate(work, by_share).status, 0);
  const JsonFile known =
      json_in(work, "known/" + json_in(work, "known/calibration.json").text("/folder") + "/summary.json");
  Arguments by_cuff = options;
  by_cuff.insert(by_cuff.end(),
                 {"--cuff", fmt::format("right={} Pa", known.number("/openings/right/pressure_pa/max"))});
  const Outcome outcome = calibrate(work, by_cuff);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_NEAR(json_in(work, "case.calibrate.out/calibration.json").number("/found/shares/right"), 0.7, 0.03);
}

TEST(Calibrate, DividesTheRestByArea) {
  const Workspace work;
  work.write("case.toml", pulsing_fork());
  EXPECT_EQ(calibrate(work, {"--set", "time.wall_limit=1 us"}).status, 5);
  EXPECT_NEAR(json_in(work, "case.calibrate.out/calibration.json").number("/target/shares/left"),
              4 / (4 + 1.6 * 1.6), 1e-3);
}

TEST(Calibrate, WeighsASpeedByItsArea) {
  const Workspace work;
  // In SI this speed's peak is thousands of times the trunk's flow, but it carries a twelfth of that.
  work.write("case.toml", pulsing_fork() + R"(
    inlets.right.speed = { unit = "mm/s", time_unit = "s", times = [0, 0.025, 0.075, 0.1], values = [0, 5, -5, 0] })");
  const Outcome outcome = calibrate(work, {"--at", "left", "--set", "time.wall_limit=1 us"});
  EXPECT_EQ(outcome.status, 5) << outcome.err;
  EXPECT_EQ(json_in(work, "case.calibrate.out/calibration.json").number("/target/shares/left"), 1);
}

TEST(Calibrate, NamesWhyTargetsCannotBeMet) {
  const Workspace work;
  const auto expect_refusal = [&](const Outcome& outcome, const std::string& cause) {
    EXPECT_EQ(outcome.status, 2) << cause;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_FALSE(fs::exists(work.path() / "case.calibrate.out"));
  };
  work.write("case.toml", pulsing_fork());
  expect_refusal(calibrate(work, {}, "70 mmHg", "120 mmHg"), "swapped");
  expect_refusal(calibrate(work, {}, "120", "70 mmHg"), "--systolic: \"120\" has no unit");
  expect_refusal(calibrate(work, {}, "2 Pa", "1 Pa"), "the vessel's own pressure drop is too large");
  expect_refusal(calibrate(work, {}, "202 Pa", "200 Pa"), "the vessel's own pressure drop swings too much");
  expect_refusal(calibrate(work, {"--set", "inlets.trunk.flow=" + sine_flow(0.5, 0.02, 0.1)}),
                 "varies too little");
  expect_refusal(calibrate(work, {"--set", "inlets.trunk.flow=" + sine_flow(0, 0.4, 0.1)}),
                 "mean is about zero");
  expect_refusal(calibrate(work, {"--set", "inlets.trunk.flow=1 mL/s"}), "the inflow is steady");
  expect_refusal(calibrate(work, {"--set", "time.cycles=1"}), "periodic");
  expect_refusal(calibrate(work, {"--share", "left=0.6", "--share", "right=0.6"}), "exceeds 1");
  expect_refusal(calibrate(work, {"--share", "left=0.3", "--share", "others=0.3"}), "sum to 0.6");
  expect_refusal(calibrate(work, {"--share", "left=1"}), "nothing for \"right\"");
  expect_refusal(calibrate(work, {"--share", "left=0.2", "--share", "left=0.3"}), "give it once");
  expect_refusal(calibrate(work, {"--share", "trunk=0.3"}), "no outlet has this name");
  expect_refusal(calibrate(work, {"--share", "left=30"}), "at most 1");
  expect_refusal(calibrate(work, {"--share", "left=0,3"}), "decimal point");
  expect_refusal(calibrate(work, {"--share", "left"}), "NAME=0.3");
  expect_refusal(calibrate(work, {"--at", "arm"}), "no opening has this name");
  work.write("calibrated.toml", "# My own.");
  expect_refusal(calibrate(work, {"--out", "."}), "calibrated.toml: this is not an earlier result");
  work.write("case.toml", gas::bump);
  expect_refusal(calibrate(work, {}), "only a vessel");
}

}  // namespace
}  // namespace bruit::test
