// The program as users meet it: commands, exit statuses and result files.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "support/meshes.hpp"
#include "support/program.hpp"
#include "support/small_cases.hpp"

namespace bruit::test {
namespace {

namespace fs = std::filesystem;
using std::numbers::pi;
using testing::AllOf;
using testing::HasSubstr;

std::map<fs::path, std::string> files_in(const fs::path& folder) {
  std::map<fs::path, std::string> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    files[entry.path()] = entry.is_directory() ? "" : contents(entry.path());
  }
  return files;
}

TEST(ExitStatus, IsZeroForHelpAndTwoForBadUsage) {
  const Workspace work;
  work.write("case.toml", steady_pipe());
  EXPECT_EQ(work.bruit({"--help"}).status, 0);
  EXPECT_THAT(work.bruit({"--version"}).out, HasSubstr("bruit "));
  const std::vector<std::vector<std::string>> misuses = {{},
                                                         {"walk"},
                                                         {"run"},
                                                         {"run", "missing.toml"},
                                                         {"run", "case.toml", "--fast"},
                                                         {"run", "case.toml", "--threads", "0"},
                                                         {"run", "case.toml", "--device", "abacus"},
                                                         {"run", "case.toml", "--set", "grid.spacing"},
                                                         {"run", "case.toml", "--out", "case.toml"},
                                                         {"inspect", "missing.stl", "--unit", "mm"},
                                                         {"init", "missing.stl"}};
  for (const std::vector<std::string>& arguments : misuses) {
    const Outcome outcome = work.bruit(arguments);
    EXPECT_EQ(outcome.status, 2) << testing::PrintToString(arguments);
    EXPECT_EQ(outcome.out, "");
    EXPECT_NE(outcome.err, "");
  }
  EXPECT_EQ(files_in(work.path()).size(), 1);
}

TEST(ExitStatus, IsFourForAMissingDevice) {
  const Workspace work;
  work.write("case.toml", steady_pipe());
  EXPECT_EQ(work.bruit({"run", "case.toml", "--device", "99"}).status, 4);
}

TEST(ExitStatus, IsFourForASpacingTooFineToFit) {
  for (const std::string spacing : {"0.5 um", "1e-9 um"}) {
    const Workspace work;
    const Result result = work.attempt(steady_pipe(), {"grid.spacing=" + spacing});
    EXPECT_EQ(result.status, 4);
    EXPECT_THAT(result.err, AllOf(HasSubstr("grid.spacing"), HasSubstr("would fit")));
    EXPECT_FALSE(fs::exists(result.folder));
  }
}

TEST(ExitStatus, IsFourForABoxOrAGasGridTooFineToFit) {
  for (const auto& [text, remedy] :
       {std::pair("geometry = { box = [1, 1], unit = 'm' }\n"
                  "walls.lid = { side = 'y+', velocity = ['1 m/s', '0 m/s'] }\n"
                  "grid.spacing = '1 um'",
                  "grid.spacing of [0-9.]+ mm would fit"),
        {"model = 'compressible-euler'\ngeometry.airfoil = 'naca0012'\nfreestream.mach = 0.5\n"
         "grid.cells = [100000, 100000]",
         "grid.cells = .[0-9]+, [0-9]+. would fit"}}) {
    const Result result = Workspace().attempt(text);
    EXPECT_EQ(result.status, 4);
    EXPECT_THAT(result.err, testing::ContainsRegex(remedy));
  }
}

// The period is so short beside the viscous time that the limit on cycles comes first.
TEST(ExitStatus, IsSixWithResultsForARunThatDoesNotSettle) {
  const Workspace work;
  // Only a speck holds this fluid back, so it is still speeding up at the limit.
  const std::string text = R"(
    geometry = { box = [10, 10, 10], periodic = ["x", "y", "z"], unit = "mm" }
    obstacles.speck.sphere = { centre = [5.5, 5.5, 5.5], radius = "0.3 mm" }
    force.acceleration = ["1e-4 m/s^2", "0 m/s^2", "0 m/s^2"]
    reference.speed = "1 mm/s"
    grid.spacing = "1 mm")";
  const Result result = work.attempt(text);
  EXPECT_EQ(result.status, 6) << result.out;
  EXPECT_EQ(result.summary.text("/status"), "not_converged");
  EXPECT_TRUE(fs::exists(result.folder / "forces.csv"));

  // It is unfinished, so a fresh run sets it aside, and a longer one carries it on.
  const double steps = result.summary.number("/grid/steps");
  EXPECT_THAT(work.solve(text, {"time.steps=8"}).err, HasSubstr("unfinished run"));
  fs::rename(result.folder / "checkpoint.earlier.bruit", result.folder / "checkpoint.bruit");
  const Result longer = work.solve(text, {fmt::format("time.steps={}", steps + 8)}, Launch().resumed());
  EXPECT_EQ(longer.summary.number("/performance/resumed_at_step"), steps);
  EXPECT_EQ(longer.summary.number("/grid/steps"), steps + 8);
}

TEST(BadInput, AnIgnoredSettingStopsTheRunWithItsLineAndTheNearestKey) {
  const std::vector<std::array<std::string, 3>> mistakes = {
      {"solver.colision = 'bgk'", "case.toml:6", "collision"},
      {"[outputs]\nfields = 'none'", "case.toml:6", "output"},
      {"outlets.pipe_end.share = 1", "case.toml:", "pressure"},
      {"time = { steps = 10, duration = '1 s' }", "case.toml:6", "duration"},
      {"time.cycles = 2", "case.toml:6", "steady"},
      {"time.step = '1 s'", "case.toml:6", "Mach"}};
  for (const auto& [line, place, hint] : mistakes) {
    const Workspace work;
    const Result result = work.attempt(steady_pipe() + line);
    EXPECT_EQ(result.status, 2) << line;
    EXPECT_THAT(result.err, AllOf(HasSubstr(place), HasSubstr(hint)));
    EXPECT_FALSE(fs::exists(result.folder));
  }
}

TEST(BadInput, LeavesAnEarlierResultUntouched) {
  const Workspace work;
  const fs::path folder = work.solve(steady_pipe(), {"time.steps=8"}).folder;
  const auto before = files_in(folder);
  // One for each stage of checking.
  for (const std::string mistake :
       {"grid.spasing=1 mm", "geometry.surface=missing.stl", "outlets.pipe_end.at=[90, 0, 0]",
        "inlets.pipe_start.flow=-1 mL/s", "inlets.pipe_start.flow=5 L/s", "time.step=1 s",
        "output.fields=1 us", "grid.spacing=4 mm"}) {
    EXPECT_EQ(work.attempt(steady_pipe(), {mistake}).status, 2) << mistake;
    EXPECT_TRUE(files_in(folder) == before) << mistake;
  }
}

TEST(Results, ReplaceAnEarlierRunsFilesAndNoOthers) {
  const Workspace work;
  const Result first = work.solve(steady_pipe(), {"time.steps=40", "time.step=1 ms", "output.fields=10 ms"});
  EXPECT_EQ(first.frames().size(), 5);
  const fs::path notes = work.write("case.out/notes.csv", "mine");
  const fs::path slice = work.write("case.out/fields/slice.vtu", "mine too");
  const Result second = work.solve(steady_pipe(), {"time.steps=8", "output.fields=none"});
  EXPECT_EQ(second.summary.number("/grid/steps"), 8);
  EXPECT_EQ(contents(notes), "mine");
  EXPECT_EQ(contents(slice), "mine too");
  EXPECT_EQ(files_in(second.folder / "fields").size(), 1);
  EXPECT_FALSE(fs::exists(second.folder / "fields.pvd"));
}

TEST(Results, LeaveAUsersFileThatHasTheNameOfAnotherRunsResult) {
  const Workspace work;
  const fs::path folder = work.solve(steady_pipe(), {"time.steps=8", "probes.a.at=[0, 0, 4]"}).folder;
  work.solve(steady_pipe(), {"time.steps=8"});
  EXPECT_FALSE(fs::exists(folder / "probes.csv"));
  const std::array names = {"history.csv", "sections.csv", "probes.csv", "forces.csv", "lines/mine.csv"};
  for (const char* name : names) {
    work.write(fs::path("case.out") / name, "time_s,mine\n");
  }
  work.solve(steady_pipe(), {"time.steps=8"});
  for (const char* name : names) {
    EXPECT_EQ(contents(folder / name), "time_s,mine\n") << name;
  }
}

TEST(Results, NeverReplaceAUsersFile) {
  const std::string vessel = steady_pipe() + R"(time.steps = 8
    probes.a.at = [0, 0, 4]
    lines.axis = { from = [0, 0, 1], to = [0, 0, 7] })";
  const std::string gas = contents(fs::path(BRUIT_STORED) / "gas_1/case.toml");
  for (const auto& [text, name] : {std::pair(vessel, "openings.csv"),
                                   {vessel, "probes.csv"},
                                   {vessel, "lines/axis.csv"},
                                   {vessel, "wall.vtp"},
                                   {vessel, "summary.json"},
                                   {vessel, "report.html"},
                                   {vessel, "fields.pvd"},
                                   {gas, "resolved.toml"},
                                   {gas, "history.csv"},
                                   {gas, "surfaces/cylinder.csv"}}) {
    const Workspace work;
    work.write(fs::path("case.out") / name, "time_s,inlet_flow_m3_s\n0,1e-7\n1,1e-7\n");
    const auto before = files_in(work.path() / "case.out");
    work.write("case.toml", text);
    const Outcome result = work.bruit({"run", "case.toml", "--device", "cpu"});
    EXPECT_EQ(result.status, 2) << name;
    EXPECT_THAT(result.err, AllOf(HasSubstr(name), HasSubstr("name another --out")));
    EXPECT_TRUE(files_in(work.path() / "case.out") == before) << name;
  }
}

TEST(Results, NeverReplaceAnEarlierOneThatTheRunReads) {
  const Workspace work;
  const fs::path folder = work.solve(steady_pipe(), {"time.steps=100"}).folder;
  const auto before = files_in(folder);
  const std::string flow =
      "inlets.pipe_start.flow={ file = 'case.out/openings.csv', columns = [1, 2], unit = 'm^3/s' }";
  EXPECT_THAT(work.attempt(steady_pipe(), {flow}).err, HasSubstr("openings.csv: the results would replace"));
  EXPECT_THAT(work.bruit({"run", "case.out/resolved.toml", "--device", "cpu", "--out", "case.out"}).err,
              HasSubstr("resolved.toml: the results would replace"));
  EXPECT_TRUE(files_in(folder) == before);
}

TEST(Results, NeverReplaceTheSurfaceOrJoinItsFolder) {
  const Workspace work;
  const fs::path folder = work.solve(steady_pipe(), {"time.steps=8"}).folder;
  const auto before = files_in(folder);
  const std::string text = R"(geometry = { surface = "case.out/wall.vtp", unit = "mm" }
    inlets.in = { at = [0, 0, 0], flow = "0.2 mL/s" }
    outlets.others.pressure = "0 Pa"
    time.steps = 8)";
  for (const std::string surface : {"case.out/wall.vtp", "case.out"}) {
    const Result result = work.attempt(text, {"geometry.surface=" + surface});
    EXPECT_EQ(result.status, 2) << surface;
    EXPECT_THAT(result.err, HasSubstr("name another --out"));
    EXPECT_TRUE(files_in(folder) == before) << surface;
  }
}

TEST(Results, TheResolvedCaseRepeatsTheRun) {
  const Workspace work;
  const Result first = work.solve(steady_pipe(), {"inlets.pipe_start.flow=" + sine_flow(0.2, 0.1, 0.37)});
  const Outcome again =
      work.bruit({"run", "case.out/resolved.toml", "--device", "cpu", "--out", "a b/again"});
  ASSERT_EQ(again.status, 0) << again.err;
  const JsonFile summary(contents(work.path() / "a b/again/summary.json"));
  EXPECT_EQ(summary.number("/grid/steps"), first.summary.number("/grid/steps"));
  EXPECT_NEAR(summary.number("/pressure_drops/pipe_end/mean_pa") / first.drop("pipe_end"), 1, 1e-6);
}

TEST(Results, DoNotDependOnTheNumberOfThreads) {
  const Workspace work;
  work.write("case.toml", steady_pipe() + "time.steps = 300");
  for (const std::string threads : {"1", "3"}) {
    ASSERT_EQ(
        work.bruit({"run", "case.toml", "--device", "cpu", "--threads", threads, "--out", threads}).status,
        0);
  }
  EXPECT_EQ(contents(work.path() / "1/openings.csv"), contents(work.path() / "3/openings.csv"));
}

TEST(Results, FieldsAreInTheInputsFrameAndUnitWithoutTheExtension) {
  // The grid is turned to lie along the longest side, so each axis takes a turn.
  for (const Vec3& axis : {unit(Vec3{3, 1, 2}), unit(Vec3{1, -3, 2}), unit(Vec3{1, 2, 3})}) {
    const Vec3 from = {10, -20, 30};
    const Vec3 to = from + axis;
    const Workspace work;
    const Result result = work.solve(
        steady_pipe(),
        {"geometry.unit=cm", "grid.spacing=0.4 mm", "outlets.pipe_end.pressure=100 Pa",
         fmt::format("geometry.tubes.pipe.points=[[10, -20, 30], [{}, {}, {}]]", to.x, to.y, to.z)});
    const std::vector<Frame> frames = result.frames();
    ASSERT_EQ(frames.size(), 1);
    const Frame& frame = frames[0];
    EXPECT_EQ(frame.points.size(), result.summary.number("/grid/fluid_nodes"));
    EXPECT_NEAR(frame.points.size() * 0.064 / (pi * 4 * 10), 1, 0.02);
    EXPECT_GT(frame.cells, frame.points.size() / 2);
    const double central = 2 * 0.2e-6 / (pi * 4e-6);
    for (std::size_t k = 0; k < frame.points.size(); ++k) {
      const double along = dot(frame.points[k] - from, axis);
      const double r = norm(cross(frame.points[k] - from, axis)) / 0.2;
      ASSERT_NEAR(along, 0.5, 0.5 + 1e-6);
      ASSERT_LT(r, 1 + 1e-6);
      if (std::abs(along - 0.5) < 0.2) {
        ASSERT_LT(norm(frame.velocities[k] / central - axis * (1 - r * r)), 0.05);
        ASSERT_NEAR((frame.pressures[k] - 100) / result.drop("pipe_end"), 1 - along, 0.1);
      }
    }
  }
}

TEST(Results, AwkwardNamesSurviveInJsonAndAreHarmlessInCsv) {
  const Workspace work;
  const Result result = work.solve(fork() + R"(time.steps = 8
inlets.'=1+1' = { at = [0, 0, 0], flow = "0.2 mL/s" }
outlets.'left, "upper"' = { at = [-5, 1, 12], pressure = "0 Pa" }
outlets.'{}\ right' = { at = [5, 0, 12], pressure = "0 Pa" })");
  for (const std::string name : {"=1+1", R"(left, "upper")", R"({}\ right)"}) {
    EXPECT_TRUE(result.summary.has("/openings/" + name + "/flow_m3_s/mean")) << name;
    EXPECT_THAT(result.out, HasSubstr(name));
  }
  const auto history = result.history();
  EXPECT_EQ(history.size(), 7);
  EXPECT_TRUE(history.contains("'=1+1_flow_m3_s"));
  EXPECT_TRUE(history.contains(R"(left, "upper"_pressure_pa)"));
  EXPECT_EQ(work.bruit({"run", "case.out/resolved.toml", "--dry-run"}).status, 0);
}

TEST(DryRun, GivesTheRunsGridAndWritesNothing) {
  const Workspace work;
  work.write("case.toml", steady_pipe());
  const Outcome plan = work.bruit(
      {"run", "case.toml", "--dry-run", "--set", "grid.spacing=0.4 mm", "--set", "time.step=250 us"});
  EXPECT_EQ(plan.status, 0);
  EXPECT_EQ(files_in(work.path()).size(), 1);
  const Result result = work.solve(steady_pipe(), {"grid.spacing=0.4 mm", "time.steps=1"});
  EXPECT_DOUBLE_EQ(result.summary.number("/grid/spacing_m"), 0.4e-3);
  EXPECT_THAT(plan.out,
              AllOf(HasSubstr(fmt::format("{:.0f} fluid nodes", result.summary.number("/grid/fluid_nodes"))),
                    HasSubstr("250 us"), HasSubstr("Memory"), HasSubstr("about")));
}

TEST(Inspect, PrintsTheOpeningsAsJsonInSi) {
  const Workspace work;
  work.write("pipe.stl", binary_stl(pipe_surface({1, 2, 3}, {1, 2, 8}, 0.5, 256, 4, false).mesh));
  const Outcome outcome = work.bruit({"inspect", "pipe.stl", "--unit", "cm", "--json"});
  ASSERT_EQ(outcome.status, 0);
  const JsonFile json(outcome.out);
  EXPECT_NEAR(json.number("/volume_m3") / (pi * 25e-6 * 0.05), 1, 1e-3);
  EXPECT_EQ(json.text("/openings/1/name"), "opening_2");
  EXPECT_NEAR(json.number("/openings/0/centre_m/2"), 0.03, 1e-8);
  EXPECT_NEAR(json.number("/openings/0/normal/2"), -1, 1e-8);
  EXPECT_NEAR(json.number("/openings/1/area_m2") / (pi * 25e-6), 1, 1e-3);
  EXPECT_FALSE(json.has("/openings/2/name"));
  EXPECT_FALSE(json.has("/warnings/0"));
}

TEST(Inspect, ViewsACasesTubesUnderTheCasesName) {
  const Workspace work;
  work.write("drawn.toml", fork());
  const Outcome outcome = work.bruit({"inspect", "drawn.toml", "--view", "view.html"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::string page = contents(work.path() / "view.html");
  EXPECT_NE(page.find("<h1>drawn.toml</h1>"), std::string::npos);
  EXPECT_NE(page.find("It has 3 openings."), std::string::npos);
}

TEST(Init, PrintsACaseThatRunsToItsEnd) {
  const Workspace work;
  work.write("my \"pipe\".stl", binary_stl(pipe_surface({}, {2, 4, 6}, 1.5, 48, 4, true).mesh));
  const Outcome starter = work.bruit({"init", "my \"pipe\".stl", "--unit", "mm"});
  ASSERT_EQ(starter.status, 0);
  const Result result = Workspace().solve(starter.out, {"grid.spacing=0.3 mm"});
  EXPECT_EQ(result.summary.text("/status"), "converged");
  EXPECT_NEAR(result.flow("opening_1") / result.flow("opening_2"), 1, 0.01);
}

using RealVessels = WithData;

TEST_F(RealVessels, EachRunsFromInit) {
  const std::map<std::string, std::string> units = {
      {"aorta_vmr0154/aorta.stl", "cm"},
      {"aortoiliac_svdemo/demo.vtp", "cm"},
      {"aortoiliac_vmtk_open/aorta-surface-open-ends.stl", "mm"},
      {"coa_bpm120", "mm"},
      {"vein_graft_sv", "cm"}};
  for (const auto& [surface, unit] : units) {
    SCOPED_TRACE(surface);
    const Workspace work;
    const Outcome starter = work.bruit({"init", data / "vessels" / surface, "--unit", unit});
    ASSERT_EQ(starter.status, 0) << starter.err;
    const Result result = work.attempt(starter.out, {"time.steps=12", "output.fields=none"});
    ASSERT_EQ(result.status, 0) << result.err;
    EXPECT_EQ(result.summary.number("/grid/steps"), 12);
    EXPECT_GT(result.summary.number("/checks/cells_across_narrowest"), 4.5);
  }
}

}  // namespace
}  // namespace bruit::test
