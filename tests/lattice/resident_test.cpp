// The resident schedule gives the plain schedule's flow, within the limits of its mesh.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/error.hpp"
#include "support/gpu.hpp"
#include "support/in_process.hpp"
#include "support/mixed_cases.hpp"
#include "support/program.hpp"

namespace bruit {
namespace {

using compute::Device;
using test::Gpu;
using testing::HasSubstr;
using Overrides = std::vector<std::string>;

// Zou-He walls all round, so the box is one cell shorter than its number of nodes.
std::string cavity(const std::string& box, bool is_flat) {
  return fmt::format(R"(
    geometry = {{ box = {}, unit = "m" }}
    fluid = {{ density = "1 kg/m^3", viscosity = "1 Pa*s" }}
    walls.lid = {{ side = "y+", rule = "zou-he", velocity = ["1 m/s", "0 m/s"{}] }}
    walls.rest = {{ side = ["x-", "x+", "y-"{}], rule = "zou-he" }}
    grid.spacing = "1 m"
    time.steps = 603)",
                     box, is_flat ? "" : R"(, "0 m/s")", is_flat ? "" : R"(, "z-", "z+")");
}

const char* const channel = R"(
  geometry = { box = [3, 21], periodic = "x", unit = "mm" }
  force.acceleration = ["1 mm/s^2", "0 m/s^2"]
  grid.spacing = "1 mm"
  time.steps = 603)";

void expect_the_plain_flow(const Device& device, const std::string& text, Overrides overrides,
                           const std::vector<Overrides>& meshes) {
  overrides.emplace_back("solver.schedule=plain");
  const test::FinalFlow plain = test::solve_text(text, overrides, device);
  overrides.back() = "solver.schedule=auto";
  EXPECT_TRUE(test::same_bits(plain, test::solve_text(text, overrides, device))) << text;
  overrides.back() = "solver.schedule=resident";
  for (Overrides mesh : meshes) {
    mesh.insert(mesh.end(), overrides.begin(), overrides.end());
    const test::FinalFlow resident = test::solve_text(text, mesh, device);
    EXPECT_EQ(resident.summary.plan.method.schedule, lbm::Schedule::resident);
    EXPECT_TRUE(test::same_bits(plain, resident)) << fmt::format("{}\n{}", text, fmt::join(mesh, " "));
  }
}

void expect_the_plain_flow_everywhere(const Device& device) {
  const std::vector<Overrides> meshes = {
      {},
      {"solver.resident.mesh=[4, 4]"},
      {"solver.resident.mesh=[5, 3]", "solver.resident.variant=collide-stream"}};
  const std::string bouncing_cavity = cavity("[40, 33]", true);
  for (const std::string collision : {"bgk", "trt", "regularised"}) {
    for (const std::string precision : {"f32", "f64"}) {
      const Overrides method = {"solver.collision=" + collision, "solver.precision=" + precision};
      for (const std::string& text : {cavity("[60, 47]", true), cavity("[13, 7, 11]", false),
                                      std::string(channel), std::string(test::mixed::flat_duct),
                                      std::string(test::mixed::duct), std::string(test::mixed::forced)}) {
        expect_the_plain_flow(device, text, method, meshes);
      }
      expect_the_plain_flow(device, test::mixed::vessel, method, {{"solver.resident.budget=4 MiB"}});
      expect_the_plain_flow(
          device, bouncing_cavity,
          {method[0], method[1], "walls.lid.rule=bounce-back", "walls.rest.rule=bounce-back"}, meshes);
    }
  }
}

const Overrides epiphany = {"solver.precision=f32", "solver.resident.mesh=[4, 4]",
                            "solver.resident.budget=24 KiB"};

void expect_the_papers_limits(const Device& device) {
  expect_the_plain_flow(device, cavity("[103, 103]", true), epiphany, {{}});
  expect_the_plain_flow(device, cavity("[27, 5, 27]", false), epiphany, {{}});
  expect_the_plain_flow(device, cavity("[11, 34, 11]", false), epiphany, {{}});
  Overrides overrides = epiphany;
  overrides.emplace_back("solver.schedule=resident");
  EXPECT_THROW(test::solve_text(cavity("[107, 107]", true), overrides, device), InputError);
  EXPECT_THROW(test::solve_text(cavity("[27, 6, 27]", false), overrides, device), InputError);
  EXPECT_THROW(test::solve_text(cavity("[11, 35, 11]", false), overrides, device), InputError);
}

void expect_divergence_to_be_seen(const Device& device) {
  const test::FinalFlow solved =
      test::solve_text(cavity("[40, 40]", true),
                       {"solver.schedule=resident", "solver.collision=bgk", "solver.turbulence=none",
                        "fluid.viscosity=1e-5 Pa*s", "time.steps=5000"},
                       device);
  ASSERT_TRUE(solved.summary.failure);
  EXPECT_GT(solved.summary.failure->place.y, 30);
}

TEST(Resident, GivesThePlainFlow) {
  expect_the_plain_flow_everywhere(Device::cpu(2));
}

TEST(Resident, HoldsThePapersCavitiesAndNoMore) {
  expect_the_papers_limits(Device::cpu(3));
}

TEST(Resident, SaysWhereAFlowDiverged) {
  expect_divergence_to_be_seen(Device::cpu(2));
}

TEST(Resident, ARefusalNamesTheCauseAndTheLargestSize) {
  const test::Workspace work;
  const auto refusal = [&](const std::string& text, Overrides overrides, const test::Launch& launch = {}) {
    overrides.emplace_back("solver.schedule=resident");
    const test::Result result = work.attempt(text, overrides, launch);
    EXPECT_EQ(result.status, 2);
    return result.err;
  };
  EXPECT_THAT(refusal(cavity("[107, 107]", true), epiphany),
              HasSubstr("108 x 108 nodes do not fit 16 cores of 24 KiB; the largest lattice of this shape "
                        "that would is 104 x 104"));
  EXPECT_THAT(refusal(channel, {}, test::parts(2)), HasSubstr("one device"));
  EXPECT_THAT(refusal(test::mixed::duct, {"solver.lattice=D3Q27"}), HasSubstr("D2Q9 and D3Q19"));
  EXPECT_THAT(refusal(test::mixed::duct, {"outlets.out.rule=neumann"}), HasSubstr("Neumann"));
  EXPECT_THAT(refusal(channel, {"solver.resident.mesh=[2, 2, 2]"}), HasSubstr("along x and y"));
}

TEST(Resident, WritesTheFramesAskedForAndResumesAPlainRun) {
  const test::Workspace plain;
  const test::Workspace resident;
  const std::string text = cavity("[20, 20]", true) + "\ntime.step = '0.05 s'\noutput.fields = '7.35 s'";
  Overrides overrides = epiphany;
  overrides.emplace_back("solver.schedule=resident");
  resident.solve(text, {"solver.precision=f32", "solver.schedule=plain", "time.steps=147"});
  const test::Result found = resident.solve(text, overrides, test::Launch().resumed());
  EXPECT_EQ(found.frames().size(), 6);
  EXPECT_EQ(found.frames(), plain.solve(text, {"solver.precision=f32", "solver.schedule=plain"}).frames());
  EXPECT_EQ(resident.bruit({"run", "case.out/resolved.toml", "--dry-run"}).status, 0);
}

TEST_F(Gpu, TheResidentScheduleGivesThePlainFlow) {
  expect_the_plain_flow_everywhere(Device::gpu());
  expect_the_plain_flow(Device::gpu(), cavity("[767, 767]", true),
                        {"solver.precision=f32", "time.steps=1003"}, {{}});
  expect_the_papers_limits(Device::gpu());
  expect_divergence_to_be_seen(Device::gpu());
}

TEST_F(Gpu, ASmallResidentMeshGivesTheSameBits) {
  expect_the_plain_flow(Device::gpu(), cavity("[30, 30]", true), {"time.steps=403"},
                        {{"solver.resident.mesh=[3, 2]"}});
}

TEST_F(Gpu, AMeshThatCouldNotRunAtOnceIsRefused) {
  EXPECT_THROW(test::solve_text(cavity("[99, 99]", true),
                                {"solver.schedule=resident", "solver.resident.mesh=[50, 50]"}, Device::gpu()),
               InputError);
}

}  // namespace
}  // namespace bruit
