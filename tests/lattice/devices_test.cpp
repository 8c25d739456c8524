// Every boundary, collision, lattice and precision gives one flow on every device and schedule.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "support/gpu.hpp"
#include "support/in_process.hpp"
#include "support/mixed_cases.hpp"

namespace bruit {
namespace {

using compute::Device;
using test::gap;
using test::Gpu;
using test::same_bits;
using test::mixed::duct;
using test::mixed::flat_duct;
using test::mixed::forced;
using Overrides = std::vector<std::string>;

struct Setting {
  const char* text;
  Overrides overrides;
  bool waves_on_cpu = true;
};

std::vector<Setting> every_setting() {
  const Overrides other_rules = {"inlets.in.rule=bounce-back", "outlets.out.rule=neumann",
                                 "solver.equilibrium=standard"};
  const Overrides zeros = {"inlets.trunk_start.profile=plug",
                           "outlets={trunk_end.pressure='0 Pa', side.resistance='0 Pa*s/m^3'}",
                           "inlets.shut.flow=0 mL/s"};
  std::vector<Setting> settings;
  int count = 0;
  for (const std::string lattice : {"D2Q9", "D3Q15", "D3Q19", "D3Q27"}) {
    const bool flat = lattice == "D2Q9";
    std::vector<Setting> kinds = {
        {flat ? flat_duct : duct, {}},
        {flat ? flat_duct : duct,
         {"inlets.in.pressure=0.01 Pa",
          flat ? "walls.lid.velocity=['0 m/s', '0 m/s']" : "walls.lid.velocity=['0 m/s', '0 m/s', '0 m/s']"}},
        {flat ? flat_duct : duct, other_rules, false}};
    if (!flat) {
      kinds.insert(
          kinds.end(),
          {{test::mixed::vessel, {}}, {test::mixed::vessel, zeros}, {forced, {"solver.walls=plain"}}});
    }
    for (const std::string collision : {"bgk", "trt", "regularised", "cumulant", "central"}) {
      ++count;  // so that a kind meets another eddy model with each collision
      const bool is_built =
          lattice == "D3Q27" || (collision != "cumulant" && (collision != "central" || flat));
      for (std::size_t k = 0; k < 2 * kinds.size() && is_built; ++k) {
        Setting& setting = settings.emplace_back(kinds[k / 2]);
        setting.overrides.insert(
            setting.overrides.end(),
            {"solver.lattice=" + lattice, "solver.collision=" + collision,
             k % 2 == 0 ? "solver.precision=f64" : "solver.precision=f32", "solver.schedule=plain",
             fmt::format("solver.turbulence={}", names(lbm::Turbulence{})[count++ % (flat ? 2 : 3)])});
      }
    }
  }
  return settings;
}

// Gives the largest gap in FP64.
double expect_the_portable_flow(const std::vector<Device>& devices) {
  double largest = 0;
  for (const Setting& setting : every_setting()) {
    SCOPED_TRACE(fmt::format("{} {}", setting.text, fmt::join(setting.overrides, " ")));
    const test::FinalFlow wanted =
        test::solve_text(setting.text, setting.overrides, Device::cpu(1, compute::Simd::portable));
    EXPECT_TRUE(wanted.summary.believable());
    const bool is_double = wanted.summary.plan.method.precision == Precision::f64;
    for (const Device& device : devices) {
      const test::FinalFlow plain = test::solve_text(setting.text, setting.overrides, device);
      EXPECT_LT(gap(wanted, plain), is_double ? 1e-10 : 1e-3) << device.name();
      largest = is_double ? larger_or_nan(largest, gap(wanted, plain)) : largest;
      if ((setting.waves_on_cpu || device.is_gpu()) && &device == &devices.back()) {
        Overrides overrides = setting.overrides;
        overrides.emplace_back("solver.schedule=wavefront");
        EXPECT_TRUE(same_bits(plain, test::solve_text(setting.text, overrides, device))) << device.name();
      }
    }
  }
  return largest;
}

// Large enough for many tiles to be in flight, with the hook between sweeps and an odd step at the end.
void expect_one_flow_from_every_schedule(const Device& device, const Device& other,
                                         const std::string& spacing) {
  const auto run = [&](const std::string& schedule, const Device& on) {
    return test::solve_text(test::mixed::vessel,
                            {"grid.spacing=" + spacing, "time.steps=71", "solver.schedule=" + schedule}, on);
  };
  const test::FinalFlow plain = run("plain", device);
  const test::FinalFlow wave = run("wavefront", other);
  EXPECT_EQ(wave.summary.plan.method.schedule, lbm::Schedule::wavefront);
  EXPECT_TRUE(same_bits(plain, wave));
  EXPECT_TRUE(same_bits(plain, run("auto", other)));
}

TEST(Comparisons, AreNotPassedByANaNOrByNothing) {
  const std::vector<double> sound = {1, 2, 0, 4};
  const auto gap_to = [&](const std::vector<double>& values) {
    return gap({{"a", 1, sound}}, {{"a", 1, values}});
  };
  EXPECT_EQ(gap_to({1, 3, 0, 4}), 0.25);
  EXPECT_TRUE(same_bits(sound, sound));
  EXPECT_FALSE(same_bits(sound, std::vector<double>{1, 2, -0.0, 4}));
  for (const std::vector<double>& bad :
       {std::vector<double>{9, std::nan(""), 0, 4}, {1, 2, 0}, {1, 2, 0, 4, 5}, {}}) {
    EXPECT_TRUE(std::isnan(gap_to(bad)));
    EXPECT_FALSE(same_bits(sound, bad));
  }
  for (const std::vector<double>& bad : {std::vector{std::nan("")}, {}}) {
    EXPECT_FALSE(same_bits(bad, bad));
  }
}

TEST(Cpu, EveryInstructionSetGivesOneFlow) {
  std::vector<Device> devices;
  for (const compute::Simd simd : {compute::Simd::avx2, compute::Simd::avx512}) {
    if (simd <= compute::widest_simd()) {
      devices.push_back(Device::cpu(1, simd));
    }
  }
  if (devices.empty()) {
    devices.push_back(Device::cpu(1));
  }
  expect_the_portable_flow(devices);
}

TEST(Cpu, EveryScheduleAndThreadCountGivesTheSameBits) {
  expect_one_flow_from_every_schedule(Device::cpu(1), Device::cpu(3), "0.2 mm");
}

TEST_F(Gpu, GivesTheFlowOfTheCpu) {
  fmt::print("The largest gap in FP64 is {:.2g}\n", expect_the_portable_flow({Device::gpu()}));
}

TEST_F(Gpu, ConvergesToTheAnswerOfTheCpu) {
  const Overrides wide = {"solver.precision=f64"};
  const test::FinalFlow cpu(test::solve_example<vessel::Model>("pipe", wide, Device::cpu()).model);
  const test::FinalFlow gpu(test::solve_example<vessel::Model>("pipe", wide, Device::gpu()).model);
  ASSERT_EQ(cpu.summary.steps, gpu.summary.steps);
  EXPECT_NEAR(gpu.summary.drops[0].mean / cpu.summary.drops[0].mean, 1, 1e-10);
  EXPECT_LT(gap(cpu, gpu), 1e-10);
  fmt::print("The gap is {:.2g}\n", gap(cpu, gpu));
}

TEST_F(Gpu, EveryScheduleGivesTheSameBits) {
  expect_one_flow_from_every_schedule(Device::gpu(), Device::gpu(), "0.06 mm");
}

TEST_F(Gpu, ASmallWavefrontGivesTheSameBits) {
  expect_one_flow_from_every_schedule(Device::gpu(), Device::gpu(), "0.3 mm");
}

// Outlets at both ends of the sweep, and one along it.
TEST_F(Gpu, AWavefrontWithNeumannOutletsGivesTheSameBits) {
  for (const std::string side : {"x+", "z+"}) {
    const auto run = [&](const std::string& schedule) {
      return test::solve_text(fmt::format(R"(
          geometry = {{ box = [20, 8, 6], unit = "mm" }}
          inlets.in = {{ side = "y-", speed = "2 mm/s" }}
          outlets.one = {{ side = "x-", rule = "neumann" }}
          outlets.other = {{ side = "{}", rule = "neumann" }}
          grid.spacing = "0.125 mm"
          time.steps = 303)",
                                          side),
                              {"solver.schedule=" + schedule}, Device::gpu());
    };
    EXPECT_TRUE(same_bits(run("plain"), run("wavefront"))) << side;
  }
}

TEST_F(Gpu, ManagedMemoryGivesTheSameBitsAndStopsAtWhatIsFree) {
  const Device gpu = Device::gpu();
  EXPECT_TRUE(
      same_bits(test::solve_text(duct, {}, gpu), test::solve_text(duct, {"solver.memory=managed"}, gpu)));
  EXPECT_THROW(gpu.allocate(gpu.free_bytes(), true), ResourceError);
}

}  // namespace
}  // namespace bruit
