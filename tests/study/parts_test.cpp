// Any number of parts, as threads or as ranks, gives the bits of one.
#include <fmt/format.h>

#include "support/gpu.hpp"
#include "support/mixed_cases.hpp"
#include "support/program.hpp"

namespace bruit::test {
namespace {

using testing::HasSubstr;
using Overrides = std::vector<std::string>;

// The checkpoint comes before the only frame, so it knows nothing of parts and must be the same file.
void expect_one_result(const std::string& text, Overrides overrides, const std::vector<Launch>& launches) {
  SCOPED_TRACE(fmt::format("{} {}", text, fmt::join(overrides, " ")));
  overrides.insert(overrides.begin(), {"time.steps=531", "output.average_from=0 s"});
  const Workspace alone;
  const Result wanted =
      alone.solve(text, overrides, parts(1, launches[0].device.substr(0, launches[0].device.find(','))));
  for (const Launch& launch : launches) {
    SCOPED_TRACE(fmt::format("{} --device {}", fmt::join(launch.before, " "), launch.device));
    const Workspace work;
    const Result found = work.solve(text, overrides, launch);
    EXPECT_GT(found.summary.number("/performance/parts"), 1);
    expect_identical(found, wanted);
    EXPECT_TRUE(contents(found.folder / "checkpoint.bruit") == contents(wanted.folder / "checkpoint.bruit"));
  }
}

// With seven parts, the cuts pass through the side branches' caps and every outlet's sponge.
void expect_one_vessel(const std::vector<Launch>& launches) {
  expect_one_result(mixed::vessel,
                    {"lines.axis={from=[0, 0, 0], to=[2, 1, 14]}", "probes.fork.at=[1, 0.5, 7]"}, launches);
}

void expect_every_lattice_and_rule(const std::string& device) {
  const std::vector<Launch> launches = {parts(2, device), parts(3, device), parts(7, device)};
  const std::string line = "lines.along={from=[0, 7, 3], to=[20, 2, 5]}";
  expect_one_result(mixed::vessel, {"solver.lattice=D3Q15", "solver.precision=f32"}, launches);
  expect_one_result(mixed::vessel,
                    {"solver.collision=cumulant", "solver.schedule=wavefront", "grid.spacing=0.4 mm"},
                    launches);
  expect_one_result(mixed::duct, {line, "solver.collision=trt"}, launches);
  expect_one_result(mixed::duct,
                    {line, "inlets.in.rule=bounce-back", "outlets.out.rule=neumann", "solver.lattice=D3Q27"},
                    launches);
  // The cuts cross the inlet and the outlet.
  expect_one_result(mixed::duct, {line, "geometry.box=[20, 9.5, 24]", "outlets.out.rule=neumann"}, launches);
  expect_one_result(mixed::flat_duct, {"lines.along={from=[0, 7], to=[40, 5]}", "solver.precision=f32"},
                    launches);
  expect_one_result(mixed::forced,
                    {"geometry.box=[9, 10, 15]", "lines.along={from=[1, 8, 0], to=[8, 7, 15]}",
                     "solver.schedule=wavefront"},
                    launches);
}

TEST(Parts, ThreadsGiveTheBitsOfOnePart) {
  expect_one_vessel({parts(2), parts(3), parts(7)});
  expect_every_lattice_and_rule("cpu");
}

TEST(Parts, RanksGiveTheBitsOfOnePart) {
  expect_one_vessel({ranks(2), ranks(3), ranks(7)});
  expect_one_result(mixed::forced, {"solver.schedule=wavefront"}, {ranks(2), ranks(3)});
  expect_one_result(mixed::flat_duct, {}, {ranks(3)});
}

TEST(Parts, ARunStopsByItselfAtTheSameStep) {
  const std::string cavity = R"(
    geometry = { box = [1, 1], unit = "m" }
    fluid = { density = "1 kg/m^3", viscosity = "0.1 Pa*s" }
    walls.lid = { side = "y+", velocity = ["1 m/s", "0 m/s"] }
    grid.spacing = "62.5 mm")";
  const Workspace split;
  const Workspace alone;
  expect_identical(split.solve(cavity, {}, parts(3)), alone.solve(cavity));
}

TEST(Parts, AWallAcrossSeveralIsSeenToSealAnInlet) {
  const Result run = Workspace().attempt(
      mixed::duct,
      {"geometry.box=[20, 9.5, 24]", "obstacles.dam.block={from=[12, -1, -1], to=[13.5, 11, 25]}"}, parts(3));
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("sealed off"));
}

TEST(Parts, DivergenceIsPlacedAsInOnePart) {
  const Overrides overrides = {"solver.collision=bgk", "solver.turbulence=none", "fluid.viscosity=0.0001 cP",
                               "time.steps=9000"};
  const Result alone = Workspace().attempt(mixed::flat_duct, overrides);
  const Result split = Workspace().attempt(mixed::flat_duct, overrides, parts(3));
  ASSERT_EQ(split.status, 3);
  EXPECT_NEAR(split.summary.number("/failure/place_m/0"), alone.summary.number("/failure/place_m/0"), 0.003);
  EXPECT_NEAR(split.summary.number("/grid/steps"), alone.summary.number("/grid/steps"), 32);
}

void expect_one_error(const Outcome& run, int status, const std::string& cause) {
  EXPECT_EQ(run.status, status);
  EXPECT_THAT(run.err, HasSubstr(cause));
  EXPECT_EQ(run.err.find("error:"), run.err.rfind("error:")) << run.err;
}

TEST(Parts, AnErrorInOneEndsAllWithOneMessage) {
  for (const Launch& launch : {parts(3), ranks(3)}) {
    const Workspace work;
    expect_one_error(work.attempt(mixed::vessel, {"grid.spacin=1 mm"}, launch), 2, "unknown key");
    // Only the middle part cannot write its file.
    work.write("case.out/fields/frame_00000_part_1.vtu/mine", "");
    std::filesystem::remove(work.path() / "case.out/resolved.toml");
    expect_one_error(work.attempt(mixed::vessel, {"output.fields=1 ms"}, launch), 4,
                     "frame_00000_part_1.vtu");
  }
}

TEST(Parts, ProcessesThatMpiHasNotJoinedAreRefused) {
  const Launch unjoined = {"cpu", {"env", "PMI_RANK=1", "PMI_SIZE=2", without_leak_check}};
  expect_one_error(Workspace().attempt(mixed::vessel, {}, unjoined), 2, "use mpirun");
}

TEST(Parts, ListsOfDevicesThatCannotWorkAreRefused) {
  const Workspace work;
  expect_one_error(work.attempt(mixed::vessel, {}, parts(40)), 2, "too few to cut into 40 parts");
  expect_one_error(work.attempt(mixed::vessel, {}, {"cpu,0"}), 2, "only GPUs or only the CPU");
  expect_one_error(work.attempt(mixed::vessel, {}, {"0,,1"}), 2, "a list such as");
  expect_one_error(work.attempt(mixed::vessel, {}, {"97,98"}), 4, "no GPU");
  expect_one_error(work.bruit({"validate", "--device", "cpu,cpu"}), 2, "one part");
}

TEST(Parts, BenchTimesTheChannelOnOneToThree) {
  const Outcome run =
      Workspace().bruit({"bench", "channel", "--device", "cpu", "--nodes", "10000", "--json"});
  const JsonFile report(run.out);
  EXPECT_EQ(report.text("/channel/7/lattice"), "D3Q27");
  EXPECT_EQ(report.number("/channel/7/parts"), 3);
  EXPECT_GT(report.number("/channel/7/time_s"), 0);
}

TEST_F(Gpu, PartsGiveTheBitsOfOne) {
  expect_one_vessel({parts(2, "0"), parts(3, "0"), parts(7, "0")});
  expect_one_result(mixed::vessel,
                    {"solver.schedule=wavefront", "grid.spacing=0.1 mm", "solver.precision=f32"},
                    {parts(3, "0")});
  expect_one_result(mixed::forced, {"solver.lattice=D3Q27"}, {parts(2, "0")});
  expect_one_result(mixed::flat_duct, {"outlets.out.rule=neumann"}, {parts(3, "0")});
}

TEST_F(Gpu, RanksGiveTheBitsOfOnePart) {
  expect_one_vessel({ranks(3, "0")});
}

}  // namespace
}  // namespace bruit::test
