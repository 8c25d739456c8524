// What a run leaves in its folder, and what it leaves alone.
#include <fmt/format.h>

#include <numbers>

#include "support/gas_cases.hpp"
#include "support/program.hpp"
#include "support/small_cases.hpp"

namespace bruit::test {
namespace {

namespace fs = std::filesystem;
using std::numbers::pi;
using testing::AllOf;
using testing::HasSubstr;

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
  EXPECT_EQ(contents_by_path(second.folder / "fields").size(), 1);
  EXPECT_FALSE(fs::exists(second.folder / "fields.pvd"));
}

TEST(Results, ListFramesOfBlocksAndRemoveOnlyFrames) {
  const Workspace work;
  const fs::path folder =
      work.solve(gas::blast, {"grid.blocks=[2, 1]", "time.steps=50", "output.fields=1 ms"}).folder;
  EXPECT_THAT(contents(folder / "fields.pvd"),
              HasSubstr(R"(timestep="0.001" file="fields/frame_00001.vtm")"));
  EXPECT_TRUE(fs::exists(folder / "fields/frame_00001/frame_00001_1.vts"));
  const fs::path notes = work.write("case.out/fields/frame_00001/notes.txt", "mine");
  work.solve(gas::blast, {"time.steps=1", "output.fields=none"});
  EXPECT_THAT(std::vector<fs::path>(fs::recursive_directory_iterator(folder / "fields"), {}),
              testing::ElementsAre(notes.parent_path(), notes));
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
                                   {gas, "surfaces/body.csv"}}) {
    const Workspace work;
    work.write(fs::path("case.out") / name, "time_s,inlet_flow_m3_s\n0,1e-7\n1,1e-7\n");
    const auto before = contents_by_path(work.path() / "case.out");
    work.write("case.toml", text);
    const Outcome result = work.bruit({"run", "case.toml", "--device", "cpu"});
    EXPECT_EQ(result.status, 2) << name;
    EXPECT_THAT(result.err, AllOf(HasSubstr(name), HasSubstr("name another --out")));
    EXPECT_TRUE(contents_by_path(work.path() / "case.out") == before) << name;
  }
}

TEST(Results, NeverReplaceAnEarlierOneThatTheRunReads) {
  const Workspace work;
  const fs::path folder = work.solve(steady_pipe(), {"time.steps=100"}).folder;
  const auto before = contents_by_path(folder);
  const std::string flow =
      "inlets.pipe_start.flow={ file = 'case.out/openings.csv', columns = [1, 2], unit = 'm^3/s', period = "
      "'1 s' }";
  EXPECT_THAT(work.attempt(steady_pipe(), {flow}).err, HasSubstr("openings.csv: the results would replace"));
  EXPECT_THAT(work.bruit({"run", "case.out/resolved.toml", "--device", "cpu", "--out", "case.out"}).err,
              HasSubstr("resolved.toml: the results would replace"));
  EXPECT_TRUE(contents_by_path(folder) == before);
}

TEST(Results, NeverReplaceTheSurfaceOrJoinItsFolder) {
  const Workspace work;
  const fs::path folder = work.solve(steady_pipe(), {"time.steps=8"}).folder;
  const auto before = contents_by_path(folder);
  const std::string text = R"(geometry = { surface = "case.out/wall.vtp", unit = "mm" }
    inlets.in = { at = [0, 0, 0], flow = "0.2 mL/s" }
    outlets.others.pressure = "0 Pa"
    time.steps = 8)";
  for (const std::string surface : {"case.out/wall.vtp", "case.out"}) {
    const Result result = work.attempt(text, {"geometry.surface=" + surface});
    EXPECT_EQ(result.status, 2) << surface;
    EXPECT_THAT(result.err, HasSubstr("name another --out"));
    EXPECT_TRUE(contents_by_path(folder) == before) << surface;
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
  const Workspace other;
  expect_identical(work.solve(steady_pipe(), {"time.steps=300"}, {"cpu", {}, {"--threads", "3"}}),
                   other.solve(steady_pipe(), {"time.steps=300"}, {"cpu", {}, {"--threads", "1"}}));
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

}  // namespace
}  // namespace bruit::test
