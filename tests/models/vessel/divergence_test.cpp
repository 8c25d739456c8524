// A vessel's run that fails says where and when.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>

#include "models/any_case.hpp"
#include "models/vessel/model.hpp"
#include "run/loop.hpp"
#include "support/vessel_runs.hpp"

namespace bruit::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

TEST(Divergence, EndsWithStatusThreeAndThePlaceAndTime) {
  const Workspace work;
  const Result result = work.attempt(
      stenosis(24), {"inlets.pipe_start.flow=100 mL/s", "solver.collision=bgk", "solver.turbulence=none"});
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.summary.text("/status"), testing::AnyOf("diverged", "implausible"));
  EXPECT_THAT(result.err, AllOf(ContainsRegex(R"(at \(.*\) mm)"), HasSubstr("t = "),
                                HasSubstr("the default method"), HasSubstr("a grid.spacing of 0.5 mm")));
  EXPECT_GT(result.summary.number("/failure/time_s"), 0);
  EXPECT_NEAR(result.summary.number("/failure/place_m/0"), 0, 0.006);
  EXPECT_FALSE(result.summary.has("/pressure_drops/pipe_end/mean_pa"));
}

// Gives the nodes within a millimetre of the outlet's centre this speed on the lattice.
vessel::Summary planted(double speed, int step) {
  vessel::Model model(
      std::get<vessel::Case>(parse_any_case(steady_pipe(), "case.toml", {"time.step=200 us"})),
      {compute::Device::cpu(1)});
  model.start();
  model.advance(step);
  const geometry::Voxels& voxels = model.on_grid().voxels();
  // A model has no reason to let anything else change its flow.
  auto& solver = const_cast<lbm::Solver&>(model.on_grid().solver);
  const std::vector<lbm::NodeFlow> jet = {{0, voxels.grid().along_grid(Vec3{0, 0, speed})}};
  for (geometry::NodeId node = 0; node < voxels.count(); ++node) {
    if (norm(voxels.position(node) - Vec3{0, 0, 0.008}) < 0.001) {
      solver.set_flow(node, jet);
    }
  }
  solve(model, {});
  return model.finish({});
}

TEST(Divergence, ANotANumberStopsTheRunAndIsPlaced) {
  const vessel::Summary summary = planted(std::numeric_limits<double>::quiet_NaN(), 300);
  EXPECT_EQ(summary.status, Status::diverged);
  EXPECT_LT(summary.steps, 1300);
  EXPECT_LT(norm(summary.failure.value_or(Failure()).place - Vec3{0, 0, 0.008}), 0.0025);
}

TEST(Divergence, ASpuriousJetAtACapStopsTheRun) {
  const vessel::Summary summary = planted(0.2, 2 * vessel::Solver::survey_interval - 2);
  EXPECT_EQ(summary.status, Status::implausible);
  EXPECT_LT(summary.steps, 2 * vessel::Solver::survey_interval + 1000);
  EXPECT_THAT(summary.warnings,
              testing::Contains(AllOf(HasSubstr("jet"), HasSubstr("\"pipe_end\""), HasSubstr("t = "))));
}

}  // namespace
}  // namespace bruit::test
