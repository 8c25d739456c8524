// Runs that are stopped, in every way, and resumed.
#include <fmt/format.h>

#include <random>

#include "support/gpu.hpp"
#include "support/meshes.hpp"
#include "support/mixed_cases.hpp"
#include "support/program.hpp"

namespace bruit::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;

const Launch resumed = Launch().resumed();

std::string recorded_vessel() {
  return std::string(mixed::vessel) + R"(
    output = { average_from = "2 ms", fields = "30 ms" }
    probes.fork.at = [1, 0.5, 7]
    lines.axis = { from = [0, 0, 0], to = [2, 1, 14] })";
}

std::string steps(double count) {
  return fmt::format("time.steps={:.0f}", count);
}

// Wherever the run in `work` stopped, it goes on for a cycle and more like one that never did.
void expect_to_carry_on(const Workspace& work) {
  const double reached = work.attempt(recorded_vessel(), {steps(1e9), "time.wall_limit=1 us"}, resumed)
                             .summary.number("/grid/steps");
  const Workspace other;
  expect_identical(work.solve(recorded_vessel(), {steps(reached + 1500)}, resumed),
                   other.solve(recorded_vessel(), {steps(reached + 1500)}));
}

TEST(Resume, AfterOddStepsInSystoleGivesTheBitsOfAnUnbrokenRun) {
  const Workspace whole;
  const Result wanted = whole.solve(recorded_vessel(), {"time.cycles=3"});
  ASSERT_TRUE(fs::exists(wanted.folder / "lines/axis.mean.csv"));
  const double cycle = wanted.summary.number("/grid/steps") / 3;
  const Workspace work;
  work.solve(recorded_vessel(), {steps(1)});
  for (const double stop : {2 * std::round(0.2 * cycle) + 1, cycle, 2 * std::round(0.7 * cycle) + 1}) {
    work.solve(recorded_vessel(), {steps(stop)}, resumed);
  }
  expect_identical(work.solve(recorded_vessel(), {"time.cycles=3"}, resumed), wanted);
}

TEST(Resume, BoxesGiveTheBitsOfAnUnbrokenRun) {
  for (const char* text : {mixed::duct, mixed::flat_duct, mixed::forced}) {
    const Workspace whole;
    const Workspace work;
    const std::string means = "output.average_from=0.1 s";
    work.solve(text, {means, steps(131)});
    work.solve(text, {means, steps(702)}, parts(2).resumed());
    expect_identical(work.solve(text, {means, steps(1301)}, resumed),
                     whole.solve(text, {means, steps(1301)}));
  }
}

TEST(Resume, ARunThatStopsByItselfDoesSoAtTheSameStep) {
  std::string text = mixed::flat_duct;
  text.erase(text.find("time.steps"));
  const Workspace whole;
  const Result wanted = whole.solve(text);
  const Workspace work;
  work.solve(text, {steps(wanted.summary.number("/grid/steps") - 301)});
  expect_identical(work.solve(text, {}, resumed), wanted);
  expect_identical(work.solve(text, {}, resumed), wanted);
}

TEST(Resume, AfterASignal) {
  for (const std::string signal : {"INT", "INT $!; kill -s INT", "TERM", "HUP", "USR1"}) {
    const Workspace work;
    const Result stopped = work.attempt(recorded_vessel(), {steps(1e9)},
                                        watched(once_there_is("fields.pvd") + "; kill -s " + signal + " $!"));
    ASSERT_EQ(stopped.status, 5) << stopped.err;
    EXPECT_EQ(stopped.summary.text("/status"), "interrupted");
    EXPECT_THAT(stopped.out, HasSubstr("--resume"));
    expect_to_carry_on(work);
  }
}

TEST(Resume, AfterATimeLimitOnThreeRanksWithOneAndWithFour) {
  for (const Launch& launch : {resumed, ranks(4).resumed()}) {
    const Workspace work;
    work.solve(recorded_vessel(), {steps(333)}, ranks(3));
    EXPECT_EQ(
        work.attempt(recorded_vessel(), {steps(1e9), "time.wall_limit=10 ms", "output.checkpoints=none"},
                     ranks(3).resumed())
            .status,
        5);
    const Workspace other;
    const std::string end =
        steps(JsonFile(contents(work.path() / "case.out/summary.json")).number("/grid/steps") + 1500);
    expect_identical(work.solve(recorded_vessel(), {end}, launch), other.solve(recorded_vessel(), {end}));
  }
}

// With a checkpoint after every batch of steps, many of the kills fall while one is being written.
TEST(Resume, AfterKillsAtRandomMoments) {
  const Workspace work;
  work.solve(recorded_vessel(), {steps(5)});
  std::mt19937 random(1);
  for (int kill = 0; kill < 20; ++kill) {
    fs::remove(work.path() / "case.out/resolved.toml");
    const Launch launch = watched(
        fmt::format("{}; sleep 0.{:03}; kill -s KILL $!", once_there_is("resolved.toml"), random() % 60));
    const Result killed =
        work.attempt(recorded_vessel(), {steps(1e9), "output.checkpoints=1 us"}, launch.resumed());
    ASSERT_EQ(killed.status, 137) << killed.err;
  }
  expect_to_carry_on(work);
}

TEST(Resume, TakesNewOutputAndKeepsItsStep) {
  const Workspace work;
  work.solve(recorded_vessel(), {steps(300)});
  const Result run = work.solve(recorded_vessel(),
                                {"time.duration=0.1234 s", "output.average_from=60 ms",
                                 "probes.late.at=[0, 0, 2]", "solver.schedule=plain"},
                                resumed);
  EXPECT_THAT(contents(run.folder / "probes.csv"),
              AllOf(HasSubstr(",nan\n"), testing::Not(testing::EndsWith(",nan\n"))));
  EXPECT_THAT(run.err, HasSubstr("nearest step"));
  EXPECT_EQ(run.summary.number("/performance/resumed_at_step"), 300);
  EXPECT_TRUE(fs::exists(run.folder / "lines/axis.mean.csv"));
}

TEST(Resume, RefusesAChangedCaseByNameAndLosesNothing) {
  const Workspace work;
  EXPECT_THAT(work.attempt(recorded_vessel(), {}, resumed).err, HasSubstr("no checkpoint"));
  const Result first = work.solve(recorded_vessel());
  const std::string summary = contents(first.folder / "summary.json");
  for (const auto& [change, named] :
       {std::pair("outlets.side.share=0.2", "outlets.side.share was 0.3 and is now 0.2"),
        {"fluid.viscosity=3 cP", "fluid.viscosity was"},
        {"grid.spacing=0.6 mm", "grid.spacing was"},
        {"solver.precision=f64", "solver.precision was"},
        {"inlets.trunk_start.flow.scale=2", "inlets.trunk_start.flow"},
        {"time.step=1 us", "time.step"},
        {"time.steps=50", "past the end"},
        {"output.average_from=0.1 ms", "no mean from that time"}}) {
    const Result run = work.attempt(recorded_vessel(), {change}, resumed);
    EXPECT_EQ(run.status, 2) << change;
    EXPECT_THAT(run.err, HasSubstr(named));
    EXPECT_EQ(contents(first.folder / "summary.json"), summary);
  }
}

TEST(Resume, ASurfaceMayMoveToAnotherFileButNotChange) {
  const Workspace work;
  const std::string text = R"(
    geometry = { box = [12, 8, 8], periodic = "x", unit = "mm" }
    obstacles.rod.surface = "rod.stl"
    force.acceleration = ["0.1 m/s^2", "0 m/s^2", "0 m/s^2"]
    grid.spacing = "1 mm"
    time.steps = 10)";
  const auto save = [&](const std::string& name, double radius) {
    work.write(name, binary_stl(pipe_surface({3, 4, 4}, {9, 4, 4}, radius, 16, 2, true).mesh));
  };
  save("rod.stl", 2);
  save("same.stl", 2);
  work.solve(text);
  work.solve(text, {"obstacles.rod.surface=same.stl", steps(20)}, resumed);
  save("rod.stl", 2.01);
  EXPECT_THAT(work.attempt(text, {steps(30)}, resumed).err, HasSubstr("surface has changed"));
}

TEST(Resume, SurfacesMayNotTradeNames) {
  const Workspace work;
  const std::string text = R"(
    geometry = { box = [20, 8, 8], periodic = "x", unit = "mm" }
    obstacles = { a.surface = "a.stl", b.surface = "b.stl" }
    force.acceleration = ["0.1 m/s^2", "0 m/s^2", "0 m/s^2"]
    grid.spacing = "1 mm"
    time.steps = 10)";
  work.write("a.stl", binary_stl(pipe_surface({2, 4, 4}, {6, 4, 4}, 2, 16, 2, true).mesh));
  work.write("b.stl", binary_stl(pipe_surface({12, 4, 4}, {16, 4, 4}, 2, 16, 2, true).mesh));
  work.solve(text);
  const Result run = work.attempt(text, {"obstacles.a.surface=b.stl", "obstacles.b.surface=a.stl"}, resumed);
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr(R"("a" is not where it was)"));
}

TEST(Resume, MeansAndProbesSurviveBeingLeftOutForAWhile) {
  const Workspace work;
  const Workspace whole;
  const std::string means = "output.average_from=0 s";
  const std::string probe = "probes.middle.at=[20, 6]";
  const std::string past =
      contents(work.solve(mixed::flat_duct, {means, probe, steps(320)}).folder / "probes.csv");
  ASSERT_GT(std::ranges::count(past, '\n'), 2);
  work.solve(mixed::flat_duct, {steps(500)}, resumed);
  const Result run = work.solve(mixed::flat_duct, {means, probe, steps(700)}, resumed);
  EXPECT_THAT(contents(run.folder / "probes.csv"), testing::StartsWith(past));
  ASSERT_TRUE(fs::exists(run.folder / "fields/frame_00000.vtu"));
  EXPECT_TRUE(contents(run.folder / "fields/frame_00000.vtu") ==
              contents(whole.solve(mixed::flat_duct, {means, steps(700)}).folder / "fields/frame_00000.vtu"));
}

TEST(Checkpoint, OfAnUnfinishedRunIsSetAsideByAFreshOne) {
  const Workspace work;
  const fs::path folder = work.attempt(recorded_vessel(), {steps(1e9), "time.wall_limit=1 us"}).folder;
  const std::string unfinished = contents(folder / "checkpoint.bruit");
  ASSERT_FALSE(unfinished.empty());
  EXPECT_THAT(work.solve(recorded_vessel()).err, HasSubstr("unfinished run"));
  EXPECT_THAT(work.solve(recorded_vessel()).err, testing::Not(HasSubstr("unfinished run")));
  EXPECT_TRUE(contents(folder / "checkpoint.earlier.bruit") == unfinished);
}

TEST(Checkpoint, MovedWithoutItsFramesListsOnlyNewOnes) {
  const Workspace work;
  fs::remove_all(work.solve(mixed::flat_duct).folder / "fields");
  EXPECT_EQ(work.solve(mixed::flat_duct, {steps(200)}, resumed).frames().size(), 1);
}

TEST(Checkpoint, IsRefusedIfCutShortOrWithOneByteFlipped) {
  const Workspace work;
  const std::string sound = contents(work.solve(recorded_vessel()).folder / "checkpoint.bruit");
  std::vector<std::string> damaged = {"", sound.substr(0, 20), sound.substr(0, sound.size() / 2),
                                      sound.substr(0, sound.size() - 1), sound + '\n'};
  for (std::size_t at = 0; at < sound.size(); at += at < 32 ? 3 : sound.size() / 12) {
    damaged.emplace_back(sound)[at] ^= 0x10;
  }
  damaged.emplace_back(sound).back() ^= 1;
  for (const std::string& bytes : damaged) {
    work.write("case.out/checkpoint.bruit", bytes);
    const Result run = work.attempt(recorded_vessel(), {steps(200)}, resumed);
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, HasSubstr("damaged"));
  }
}

TEST(Checkpoint, AFullDiskGivesStatusFourAndLeavesTheLastOneWhole) {
  const Workspace work;
  const fs::path file = work.solve(recorded_vessel()).folder / "checkpoint.bruit";
  const std::string sound = contents(file);
  for (const std::string device : {"cpu", "cpu,cpu,cpu"}) {
    const Launch cramped = {device, {"prlimit", fmt::format("--fsize={}", sound.size() / 2)}, {"--resume"}};
    const Result run = work.attempt(recorded_vessel(), {steps(1e9), "output.checkpoints=1 us"}, cramped);
    EXPECT_EQ(run.status, 4);
    EXPECT_THAT(run.err, HasSubstr("unharmed"));
    EXPECT_TRUE(contents(file) == sound);
    EXPECT_FALSE(fs::exists(fs::path(file) += ".partial"));
  }
  expect_to_carry_on(work);
}

TEST(Checkpoint, OfAnEarlierRunDoesNotOutliveItsResults) {
  const Workspace work;
  work.solve(recorded_vessel());
  EXPECT_FALSE(
      fs::exists(work.solve(recorded_vessel(), {"output.checkpoints=none"}).folder / "checkpoint.bruit"));
}

// Each folder holds a case, and the checkpoint that an earlier Bruit wrote part of the way through it. The
// figures are those with which that Bruit ended the run.
TEST(Checkpoint, EveryStoredOneResumesWithItsOwnMethod) {
  const std::string drop = "/pressure_drops/pipe_end/mean_pa";
  const std::map<std::string, std::map<std::string, double>> figures = {
      // The same force: version 0.1 referred it to 1 mm, and not to the obstacle's 2.4 mm.
      {"box_1", {{drop, 0.0788813}, {"/forces/total/cd", 893.00744 / 2.4}}},
      {"frames_1", {{drop, 0.2012741}}},
      {"gas_1", {{"/forces/total/cd", 3.6673262}}},
      {"vessel_1", {{drop, 0.2052586}, {"/wall/tawss_pa/mean", 0.0714973}, {"/wall/osi/mean", 0.1223}}},
      {"results_0.1.0", {{drop, 0.4698179}}}};
  std::size_t stored = 0;
  for (const fs::directory_entry& folder : fs::directory_iterator(BRUIT_STORED)) {
    const Workspace work;
    work.write("case.out/checkpoint.bruit", contents(folder.path() / "checkpoint.bruit"));
    const Result run = work.solve(contents(folder.path() / "case.toml"), {}, resumed);
    EXPECT_GT(run.summary.number("/performance/resumed_at_step"), 0);
    for (const auto& [figure, value] : figures.at(folder.path().filename())) {
      EXPECT_NEAR(run.summary.number(figure) / value, 1, 1e-4) << folder << figure;
    }
    ++stored;
  }
  EXPECT_EQ(stored, figures.size());
}

TEST_F(Gpu, ResumesItsOwnRunExactlyAndTheCpusClosely) {
  const std::string text = "solver.precision = 'f64'\n" + std::string(recorded_vessel());
  const Workspace whole;
  const Result wanted = whole.solve(text, {"time.cycles=2"}, parts(1, "0"));
  const Workspace work;
  work.solve(text, {steps(333)}, parts(3, "0"));
  expect_identical(work.solve(text, {"time.cycles=2"}, parts(1, "0").resumed()), wanted);
  work.solve(text, {steps(333)});
  work.solve(text, {steps(555)}, parts(2, "0").resumed());
  EXPECT_NEAR(work.solve(text, {"time.cycles=2"}, resumed).drop("side") / wanted.drop("side"), 1, 1e-10);
}

}  // namespace
}  // namespace bruit::test
