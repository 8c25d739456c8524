// Calibration, grid studies and batches.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <complex>
#include <latch>
#include <numbers>

#include "case/delimited.hpp"
#include "study/studies/batch.hpp"
#include "study/studies/batch/device_queue.hpp"
#include "study/studies/fingerprint.hpp"
#include "study/studies/refine/extrapolate.hpp"
#include "support/gas_cases.hpp"
#include "support/meshes.hpp"
#include "support/program.hpp"
#include "support/small_cases.hpp"

namespace bruit::test {
namespace {

namespace fs = std::filesystem;
using std::numbers::pi;
using study::extrapolate;
using study::Trend;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Arguments = std::vector<std::string>;

Outcome on_cpu(const Workspace& work, Arguments arguments, const Arguments& more = {},
               const Arguments& before = {}) {
  arguments.insert(arguments.end(), more.begin(), more.end());
  if (std::ranges::count(arguments, "--device") == 0) {
    arguments.insert(arguments.end(), {"--device", "cpu"});
  }
  return work.bruit(arguments, before);
}

JsonFile json_in(const Workspace& work, const std::string& file) {
  return JsonFile(contents(work.path() / file));
}

std::string pulsing_pipe() {
  return short_pipe() + "outlets.pipe_end.share = 1\ninlets.pipe_start.flow = " + sine_flow(0.5, 0.4, 0.1);
}

// The vessel's own drop is a tenth of the pressures that the tests ask for.
std::string pulsing_fork() {
  return fork() + "outlets.others.pressure = \"0 Pa\"\ninlets.trunk.flow = " + sine_flow(0.5, 0.4, 0.1);
}

Outcome calibrate(const Workspace& work, const Arguments& more, const std::string& systolic = "200 Pa",
                  const std::string& diastolic = "120 Pa") {
  return on_cpu(work, {"calibrate", "case.toml", "--systolic", systolic, "--diastolic", diastolic}, more);
}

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
  expect_refusal(calibrate(work, {"--out", "."}), "would be lost");
  work.write("case.toml", gas::bump);
  expect_refusal(calibrate(work, {}), "only a vessel");
}

TEST(Extrapolate, RecoversAManufacturedOrderAndLimitAtUnequalRatios) {
  for (const std::array<double, 3> h : {std::array{0.4, 0.3, 0.22}, {1.0, 0.8, 0.4}, {4.0, 2.0, 1.7}}) {
    for (const double order : {0.7, 1.0, 2.0, 3.0}) {
      const auto value = [&](int k) { return -5 + 0.3 * std::pow(h[k], order); };
      const study::Extrapolation found = extrapolate(h, {value(0), value(1), value(2)});
      ASSERT_EQ(found.trend, Trend::converging);
      EXPECT_NEAR(*found.order, order, 1e-9);
      EXPECT_NEAR(*found.limit, -5, 1e-9);
      EXPECT_NEAR(*found.gci, 1.25 * (value(2) + 5) / -value(2), 1e-9);
    }
  }
}

TEST(Extrapolate, GivesNoLimitForAnIrregularSeries) {
  const std::array h = {4.0, 2.0, 1.0};
  const std::vector<std::pair<std::array<double, 3>, Trend>> series = {
      {{1.4, 0.9, 1.02}, Trend::not_monotone},     {{1.0, 1.0, 1.1}, Trend::not_monotone},
      {{1.0, 1.1, 1.3}, Trend::diverging},         {{1.21, 1.1, 1.0}, Trend::implausible_order},
      {{7.0, 1.1, 1.0}, Trend::implausible_order}, {{1.004, 1.001, 1.0}, Trend::within_noise},
      {{1.0, 1.0, 1.0}, Trend::within_noise}};
  for (const auto& [values, trend] : series) {
    const study::Extrapolation found = extrapolate(h, values, 0.002);
    EXPECT_EQ(found.trend, trend) << values[0];
    EXPECT_FALSE(found.limit || found.gci || found.uncertainty);
  }
  // These differences shrink, but only as those of log h do.
  EXPECT_FALSE(extrapolate({4, 2, 1.6}, {std::log(4.0), std::log(2.0), std::log(1.6)}).limit);
}

TEST(Refine, ExtrapolatesAChannelsFlowToPoiseuilles) {
  const Workspace work;
  work.write("case.toml", R"(geometry = { box = [4, 4], unit = "mm" }
    inlets.left = { side = "x-", pressure = "0.05 Pa" }
    outlets.right.side = "x+")");
  const Outcome outcome = on_cpu(work, {"refine", "case.toml", "--spacings", "0.5mm,0.25mm,0.125mm"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const JsonFile json = json_in(work, "case.refine.out/refinement.json");
  const auto flow = [&](const std::string& key) {
    return json.number("/quantities/openings.right.flow_m3_s.mean/" + key);
  };
  const double exact = std::pow(0.004, 3) * 0.05 / (12 * 0.004 * 0.004);
  EXPECT_NEAR(flow("order"), 2, 0.5);
  EXPECT_NEAR(flow("extrapolated"), exact, std::abs(flow("fine") - exact) / 2);
  EXPECT_NEAR(flow("fine"), exact, flow("uncertainty"));
  EXPECT_NEAR(json.number("/runs/coarse/time_step_s") / json.number("/runs/fine/time_step_s"), 16, 1e-9);
}

TEST(Refine, BoundsTheErrorOfAPoiseuillePipe) {
  const Workspace work;
  work.write("case.toml", steady_pipe());
  const Outcome outcome =
      on_cpu(work, {"refine", "case.toml", "--set",
                    "geometry.tubes.pipe.points=[[0, 0, 0], [2.13809, 4.27618, 6.41427]]"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const JsonFile json = json_in(work, "case.refine.out/refinement.json");
  const auto drop = [&](const std::string& key) {
    return json.number("/quantities/pressure_drops.pipe_end.mean_pa/" + key);
  };
  const double exact = 8 * 0.004 * 0.008 * 0.2e-6 / (pi * std::pow(0.002, 4));
  EXPECT_NEAR(drop("fine"), exact, drop("uncertainty"));
  EXPECT_TRUE(json.has("/quantities/wall.tawss_pa.p99/fine"));

  const JsonFile middle = json_in(work, "case.refine.out/middle/summary.json");
  const JsonFile halved = json_in(work, "case.refine.out/half_step/summary.json");
  EXPECT_EQ(middle.number("/grid/spacing_m"), 0.5e-3);
  EXPECT_EQ(halved.number("/grid/time_step_s"), middle.number("/grid/time_step_s") / 2);
  EXPECT_EQ(drop("half_step_change"), halved.number("/pressure_drops/pipe_end/mean_pa") - drop("middle"));
  for (const std::string run : {"coarse", "fine", "half_step"}) {
    EXPECT_EQ(json_in(work, "case.refine.out/" + run + "/summary.json").text("/solver/collision"),
              middle.text("/solver/collision"));
  }
}

TEST(Refine, KeepsTheEndOfARunGivenInSteps) {
  const Workspace work;
  work.write("case.toml", pulsing_fork() + "\ntime = { step = \"0.1 ms\", steps = 200 }");
  const Outcome outcome = on_cpu(work, {"refine", "case.toml", "--spacings", "0.5mm,0.9 mm, 0.07cm"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  for (const std::string run : {"coarse", "middle", "fine", "half_step"}) {
    const JsonFile summary = json_in(work, "case.refine.out/" + run + "/summary.json");
    EXPECT_NEAR(summary.number("/grid/steps") * summary.number("/grid/time_step_s"), 0.02, 1e-12);
  }
  const JsonFile json = json_in(work, "case.refine.out/refinement.json");
  EXPECT_NEAR(json.number("/quantities/shares.left/fine") + json.number("/quantities/shares.right/fine"), 1,
              1e-12);
}

TEST(Refine, ExtrapolatesABumpsDragToNothing) {
  const Workspace work;
  work.write("case.toml", gas::bump);
  const Outcome outcome =
      on_cpu(work, {"refine", "case.toml", "--set", "freestream.mach=0.5", "--cells", "24,48,96"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(json_in(work, "case.refine.out/fine/summary.json").number("/grid/fluid_nodes"), 97 * 33);
  EXPECT_FALSE(fs::exists(work.path() / "case.refine.out/half_step"));
  // A subsonic inviscid flow has no drag.
  const JsonFile json = json_in(work, "case.refine.out/refinement.json");
  EXPECT_NEAR(json.number("/quantities/forces.lower.cd/extrapolated"), 0,
              json.number("/quantities/forces.lower.cd/fine") / 4);
}

TEST(Refine, RefusesBadGridsBeforeAnyRun) {
  const Workspace work;
  work.write("case.toml", steady_pipe());
  for (const std::string list : {"0.5mm,0.4mm", "0.5,0.4,0.3", "0,5mm,0,4mm,0,3mm", "0.5mm,0.5mm,0.3mm",
                                 "0.5mm,0.4mm,0mm", "9mm,0.5mm,0.4mm"}) {
    const Outcome outcome = on_cpu(work, {"refine", "case.toml", "--spacings", list});
    EXPECT_EQ(outcome.status, 2) << list;
    EXPECT_THAT(outcome.err, HasSubstr("--spacings"));
  }
  EXPECT_EQ(on_cpu(work, {"refine", "case.toml", "--spacings", "0.5mm,0.4mm,1um"}).status, 4);
  EXPECT_EQ(on_cpu(work, {"refine", "case.toml", "--cells", "8,16,32"}).status, 2);
  EXPECT_FALSE(fs::exists(work.path() / "case.refine.out"));
}

// The cells of batch.csv, by the row's name and the heading.
std::map<std::string, std::map<std::string, std::string>> rows_in(const fs::path& folder) {
  const Delimited table = read_delimited(folder / "batch.csv", "the results");
  std::map<std::string, std::map<std::string, std::string>> rows;
  for (std::size_t row = 1; row < table.rows.size(); ++row) {
    for (std::size_t k = 0; k < table.rows[0].cells.size(); ++k) {
      rows[table.rows[row].cells[0]][table.rows[0].cells[k]] = table.rows[row].cell(k);
    }
  }
  return rows;
}

TEST(Batch, GivesEachRowItsOwnRunsFiguresWhateverBecomesOfTheOthers) {
  const Workspace work;
  work.write("cases/pipe.toml", steady_pipe());
  work.write("cases/bump.toml", gas::bump);
  work.write("cases/cohort.csv",
             "\xEF\xBB\xBF"
             "Our cohort;;;;\r\n\r\nName;Case;inlets.pipe_start.flow (mL/s);grid.spacing;notes\r\n"
             "typo;;0,1;0,5 mmm;\r\n"
             "=1+1;;0,1;;\"a; b\"\r\n"
             "../up;;0,3;0,6 mm;-5\r\n"
             "coarse;;;9 mm;\r\n"
             "thousands;;1,250;;\r\n"
             ";bump.toml;;;\r\n"
             "lost;missing.toml;;;\r\n");
  const Outcome outcome =
      on_cpu(work, {"batch", "cases/cohort.csv", "--case", "cases/pipe.toml", "--device", "cpu,cpu"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_LT(outcome.err.find("missing.toml"), outcome.err.find("started"));
  auto rows = rows_in(work.path() / "cohort.batch.out");
  ASSERT_EQ(rows.size(), 7) << outcome.err;
  for (const char* name : {"typo", "coarse", "thousands", "lost"}) {
    EXPECT_EQ(rows[name]["status"], "invalid") << name;
  }
  EXPECT_THAT(rows["typo"]["message"], AllOf(HasSubstr("cohort.csv:4"), HasSubstr("mmm")));
  EXPECT_EQ(rows["bump"]["status"], "converged");
  EXPECT_NE(rows["bump"]["forces.total.cd"], "");
  EXPECT_EQ(rows["'=1+1"]["notes"], "a; b");
  EXPECT_EQ(rows["../up"]["notes"], "-5");
  EXPECT_FALSE(fs::exists(work.path() / "up"));
  const Result alone = work.solve(steady_pipe(), {"inlets.pipe_start.flow=0.3 mL/s", "grid.spacing=0.6 mm"});
  EXPECT_EQ(std::stod(rows["../up"]["pressure_drops.pipe_end.mean_pa"]), alone.drop("pipe_end"));
}

TEST(Batch, RunsAgainJustWhatHasChanged) {
  const Workspace work;
  const auto save_pipe = [&](const std::string& folder, double radius) {
    work.write(folder + "/pipe.stl",
               binary_stl(pipe_surface({0, 0, 0}, {0, 0, 8}, radius, 24, 2, false).mesh));
  };
  const std::string text = R"(geometry = { surface = "pipe.stl", unit = "mm" }
    inlets.in = { at = [0, 0, 0], flow = { file = "flow.csv", unit = "mL/s" } }
    outlets.others.pressure = "0 Pa"
    grid.spacing = "0.6 mm"
    time.steps = 40
  )";
  for (const std::string folder : {"a", "b", "c", "d", "e"}) {
    save_pipe("all/" + folder, 2);
    work.write("all/" + folder + "/flow.csv", "0,0.1\n0.5,0.2\n1,0.1\n");
    work.write("all/" + folder + "/case.toml", text);
  }
  work.write("all/list.txt", "a/case.toml\nb/case.toml\nc/case.toml\nd/case.toml\ne/case.toml\n");
  ASSERT_EQ(on_cpu(work, {"batch", "all/list.txt"}).status, 0);
  const auto before = rows_in(work.path() / "list.batch.out");

  fs::rename(work.path() / "all", work.path() / "moved");
  work.write("moved/a/case.toml", text + "# Only a comment.");
  save_pipe("moved/b", 2.1);
  work.write("moved/c/flow.csv", "0,0.1\n0.5,0.3\n1,0.1\n");
  work.write("moved/d/case.toml", text + "fluid.viscosity = \"3 cP\"");
  work.write("moved/e/case.toml", text + "probes.far.at = [50, 0, 0]");
  for (const std::string counts : {"4 to run, 1 done before", "1 to run, 4 done before"}) {
    const Outcome outcome = on_cpu(work, {"batch", "moved/list.txt"});
    EXPECT_THAT(outcome.err, AllOf(HasSubstr(counts), Not(HasSubstr("\"a-case\": started"))));
    auto rows = rows_in(work.path() / "list.batch.out");
    for (const std::string name : {"a-case", "b-case", "c-case", "d-case"}) {
      const std::string pressure = "openings.in.pressure_pa.mean";
      EXPECT_EQ(rows[name][pressure] == before.at(name).at(pressure), name == "a-case") << name;
    }
    // Its earlier results are kept, but no longer stand for it.
    EXPECT_EQ(rows["e-case"]["status"], "invalid");
    EXPECT_TRUE(fs::exists(work.path() / "list.batch.out/e-case/summary.json"));
  }
}

TEST(Studies, FindTheOpeningsThatARunFindsBehindRoundedRims) {
  const Workspace work;
  geometry::Mesh rod = pipe_surface({0, 0, 0}, {0, 0, 12}, 2, 32, 240, true).mesh;
  for (Vec3& point : rod.points) {
    const double rise = std::max(0.0, std::abs(point.z - 6) - 5.4);
    const double scale = (1.4 + std::sqrt(std::max(0.0, 0.36 - rise * rise))) / 2;
    point = {point.x * scale, point.y * scale, point.z};
  }
  work.write("rod.stl", binary_stl(rod));
  work.write("case.toml", R"(geometry = { surface = "rod.stl", unit = "mm" }
    grid.spacing = "0.5 mm"
    outlets.opening_2.pressure = "0 Pa"
    inlets.opening_1.flow = )" +
                              sine_flow(0.5, 0.4, 0.1));
  const Outcome batch = on_cpu(work, {"batch", "case.toml", "--set", "time.steps=8"});
  EXPECT_EQ(batch.status, 0) << batch.err;
  const Outcome started = calibrate(work, {"--at", "opening_2", "--set", "time.wall_limit=1 us"});
  EXPECT_EQ(started.status, 5) << started.err;
}

TEST(Studies, NoticeAChangeInAFileThatAnotherLeadsTo) {
  const std::vector<std::array<std::string, 3>> inputs = {
      {"a.mhd", "NDims = 3\r\nElementDataFile = a.raw\r\n", "a.raw"},
      {"b.mha", "NDims = 3\n\nElementDataFile = data/b.raw\n", "data/b.raw"},
      {"c.nhdr", "NRRD0004\n# data file: old.raw\ndata file: c d.raw\n", "c d.raw"},
      {"e.nrrd", "NRRD0004\ndatafile: e.raw\n\n", "e.raw"},
      {"f.vtp", "a model", "f.mdl"}};
  const Workspace work;
  for (const auto& [given, text, beside] : inputs) {
    Case setup;
    setup.geometry.surface = {work.write(given, text)};
    work.write(beside, "one");
    const std::string before = study::fingerprint(setup);
    work.write("unrelated.raw", given);
    EXPECT_EQ(study::fingerprint(setup), before) << given;
    work.write(beside, "two");
    EXPECT_NE(study::fingerprint(setup), before) << given;
  }
}

TEST(Batch, ResumesAnInterruptedCase) {
  const Workspace work;
  work.write("pipe.toml", steady_pipe());
  EXPECT_EQ(on_cpu(work, {"batch", "pipe.toml", "--set", "time.wall_limit=1 us"}).status, 5);
  EXPECT_EQ(rows_in(work.path() / "pipe.batch.out")["pipe"]["status"], "interrupted");
  fs::copy(work.path() / "pipe.batch.out", work.path() / "damaged", fs::copy_options::recursive);
  fs::resize_file(work.path() / "damaged/pipe/checkpoint.bruit", 100);

  const double wanted = work.solve(steady_pipe()).drop("pipe_end");
  for (const std::string folder : {"pipe.batch.out", "damaged"}) {
    EXPECT_EQ(on_cpu(work, {"batch", "pipe.toml", "--out", folder}).status, 0);
    const JsonFile summary = json_in(work, folder + "/pipe/summary.json");
    EXPECT_EQ(summary.number("/performance/resumed_at_step") == 0, folder == "damaged");
    EXPECT_EQ(summary.number("/pressure_drops/pipe_end/mean_pa"), wanted);
  }
}

TEST(Batch, StopsAtCtrlC) {
  const Workspace work;
  work.write("pipe.toml", steady_pipe());
  work.write("table.csv", "name,time.steps\nshort,8\nlong,1000000000\nlast,8\n");
  const Outcome outcome =
      on_cpu(work, {"batch", "table.csv", "--case", "pipe.toml", "--out", "out"}, {},
             {"sh", "-c",
              R"("$@" & until [ -f out/long/resolved.toml ] || ! kill -0 $!; do sleep 0.01; done
                 cp out/batch.csv .; kill -s INT $!; wait $!)",
              "sh"});
  EXPECT_EQ(outcome.status, 5) << outcome.err;
  EXPECT_EQ(rows_in(work.path())["short"]["status"], "finished");
  auto rows = rows_in(work.path() / "out");
  EXPECT_EQ(rows["long"]["status"], "interrupted");
  EXPECT_EQ(rows["last"]["status"], "waiting");
}

TEST(Batch, RefusesATableThatItWouldMisread) {
  const Workspace work;
  work.write("pipe.toml", steady_pipe());
  const std::vector<std::pair<std::string, std::string>> tables = {
      {"case,spacing\npipe.toml,1 mm\n", "\"spacing\" is not"},
      {"case,grid.spacing,grid.spacing (mm)\npipe.toml,1 mm,2\n", "two columns"},
      {"case,time.steps\npipe.toml,4\n", "both a column and --set"},
      {"name,grid.spacing\nfirst,1 mm\n", "--case"},
      {"pipe.toml,1 mm\n", "no header"},
      {"name,case\n", "no rows"},
      {"", "no header"}};
  for (const auto& [table, cause] : tables) {
    work.write("table.csv", table);
    const Outcome outcome = on_cpu(work, {"batch", "table.csv", "--set", "time.steps=8"});
    EXPECT_EQ(outcome.status, 2) << table;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  work.write("batch.csv", "pipe.toml\n");
  EXPECT_EQ(on_cpu(work, {"batch", "batch.csv", "--out", "."}).status, 2);
  EXPECT_EQ(on_cpu(work, {"batch", "pipe.toml", "--out", "."}).status, 2);
  EXPECT_EQ(on_cpu(work, {"batch", "pipe.toml", "--out", "pipe.toml"}).status, 2);
  EXPECT_EQ(on_cpu(work, {"batch", "pipe.toml", "--dry-run"}).status, 0);
  EXPECT_EQ(on_cpu(work, {"batch", "pipe.toml", "--dry-run", "--set", "grid.spacing=9 mm"}).status, 2);
  EXPECT_EQ(contents(work.path() / "batch.csv"), "pipe.toml\n");
  EXPECT_EQ(std::distance(fs::directory_iterator(work.path()), {}), 3);
}

TEST(Batch, GivesTheSameBitsWhenCasesOverlap) {
  const Workspace work;
  study::BatchOptions options;
  options.inputs = {work.write("pipe.toml", steady_pipe()),   work.write("fork.toml", pulsing_fork()),
                    work.write("bump.toml", gas::bump),       work.write("cone.toml", gas::cone),
                    work.write("again.toml", pulsing_fork()), work.write("pulse.toml", pulsing_pipe())};
  options.overrides = {"time.steps=100"};
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> log(std::tmpfile(), std::fclose);
  for (const bool overlaps : {false, true}) {
    options.overlaps = overlaps;
    options.folder = work.path() / fmt::to_string(overlaps);
    study::batch(options, {overlaps ? "cpu,cpu" : "cpu", 1}, log.get());
  }
  auto rows = rows_in(work.path() / "true");
  for (auto [name, row] : rows_in(work.path() / "false")) {
    EXPECT_EQ(row["status"], "finished") << row["message"];
    row["performance.solve_s"] = rows[name]["performance.solve_s"];
    EXPECT_EQ(rows[name], row);
  }
}

TEST(DeviceQueue, SetsUpOneJobWhileAnotherStepsAndRetriesAloneWhenMemoryIsShort) {
  std::latch both_in_hand(2);
  std::atomic<int> stepping = 0;
  std::array<int, 5> done = {};
  study::share_out(5, {"cpu", 1}, true,
                   [&](std::size_t job, const study::Worker&, const auto& take_turn, bool alone) {
                     if (job < 2) {
                       both_in_hand.arrive_and_wait();
                     }
                     EXPECT_TRUE(job == 3 || !alone);
                     if (job == 3 && !alone) {
                       throw ResourceError("out of memory");
                     }
                     const std::shared_ptr<void> turn = take_turn();
                     EXPECT_EQ(++stepping, 1);
                     ++done[job];
                     --stepping;
                   });
  EXPECT_EQ(std::ranges::count(done, 1), 5);
}

}  // namespace
}  // namespace bruit::test
