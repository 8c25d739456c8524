// The period and the phase of waveforms.
#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "case/text.hpp"
#include "support/case_files.hpp"

namespace bruit::test {
namespace {

class Cycle : public CaseFile {
 protected:
  // Of a pulse with this period, at `count` of these intervals, with the times rounded to milliseconds.
  static std::string pulse(double period, int intervals, int count, bool rests = false) {
    std::string text = "time (ms),flow (mL/s)\n";
    for (int k = 0; k < count; ++k) {
      const double wave = std::sin(2 * std::numbers::pi * (k % intervals) / intervals);
      text += fmt::format("{:.0f},{:.4f}\n", 1000 * period * k / intervals,
                          2 + (rests ? std::max(wave, 0.0) : wave));
    }
    return text;
  }

  vessel::Case with(const std::string& bytes, const std::string& keys = "") const {
    folder.write("q.csv", bytes);
    return read(minimal, {"inlets.root.flow={ file = 'q.csv', unit = 'mL/s'" + keys + " }"});
  }
};

TEST_F(Cycle, IsWholeWhetherOrNotItsLastSampleRepeatsTheFirst) {
  for (const auto& [period, intervals] : {std::pair(0.8, 20),
                                          {0.8, 30},
                                          {1.0, 25},
                                          {0.857, 30},
                                          {0.952, 16},
                                          {0.75, 40},
                                          {0.945, 21},
                                          {0.966, 21},
                                          {0.9375, 25},
                                          {0.84, 21},
                                          {0.85, 17}}) {
    for (const int count : {intervals, intervals + 1}) {
      const vessel::Case setup = with(pulse(period, intervals, count));
      EXPECT_NEAR(flow_of(setup).period(), period, 6e-4) << intervals << ' ' << count;
      EXPECT_NEAR(flow_of(setup).mean(), 2e-6, 2e-9);
      EXPECT_TRUE(setup.warnings.empty());
      EXPECT_EQ(write_case(read(write_case(setup).text())).text(), write_case(setup).text());
    }
  }
  for (const int count : {20, 21}) {
    EXPECT_DOUBLE_EQ(flow_of(with(pulse(0.8, 20, count, true))).period(), 0.8) << count;
  }
}

TEST_F(Cycle, IsAskedForWhereTheSamplesLeaveItInDoubt) {
  for (const auto& [bytes, remedy] :
       {std::pair(replaced(pulse(0.945, 21, 21, true), "900,2.0000", "900,2.0010"),
                  R"("0.9 s" for the first, or period = "0.945 s")"),
        {"0,1\n0.2,5\n0.4,3\n0.6,2\n0.8,2\n1,1.2\n", R"("1 s" for the first, or period = "1.2 s")"},
        {pulse(0.75, 15, 16, true), R"("0.75 s" for the first, or period = "0.8 s")"}}) {
    const std::string& samples = bytes;
    expect_message(fault_of([&] { make_model(with(samples), {compute::Device::cpu()}); }), "--set", remedy);
    EXPECT_DOUBLE_EQ(flow_of(with(samples, ", period = '60 bpm'")).period(), 1);
  }
  const vessel::Case sloppy = with("0,1\n0.2,5\n0.4,3\n0.6,2\n0.8,2\n1,1.02\n");
  EXPECT_EQ(flow_of(sloppy).period(), 1);
  EXPECT_TRUE(sloppy.doubts.empty());
}

TEST_F(Cycle, TakesFramesWithoutTimes) {
  for (const char* bytes : {"1\n5\n3\n2\n", "Flow (mL/s)\n1\n5\n3\n2\n", "Frame,Flow\n1,1\n2,5\n3,3\n4,2\n",
                            "Area (mm2),Flow,Image\n9,1,11\n9,5,12\n9,3,13\n9,2,14\n"}) {
    const Waveform flow = flow_of(with(bytes, ", period = '1 s'"));
    EXPECT_EQ(flow.times(), (std::vector<double>{0, 0.25, 0.5, 0.75, 1})) << bytes;
    EXPECT_DOUBLE_EQ(flow.mean(), 2.75e-6);
    expect_message(fault_of([&] { with(bytes); }), "--set", "period");
  }
  EXPECT_DOUBLE_EQ(
      flow_of(read(minimal, {"inlets.root.flow={ values = [1, 5, 3, 2], period = '1 s', unit = 'mL/s' }"}))
          .at(0.25),
      5e-6);
  expect_message(fault_of([&] { with("Frame,Flow\n1,1\n2,5\n4,2\n", ", period = '1 s'"); }), "--set",
                 "no frame is missing");
}

TEST_F(Cycle, StartsAtTheEarliestSampleOfAnyInlet) {
  const std::vector<std::string> inlets = {
      "inlets.a.flow={ times = [2.3, 2.45, 3.1], values = [1, 4, 1], unit = 'mL/s' }",
      "inlets.b.flow={ times = [2000, 2100, 2800], values = [1, 3, 1], unit = 'mL/s', time_unit = 'ms' }"};
  const std::string box =
      "geometry = { box = [4, 4, 4], unit = 'mm' }\ngrid.spacing = '1 mm'\noutlets.end.side = 'x+'\ninlets = "
      "{ a.side = 'x-', b.side = 'y-' }";
  const auto in_box = std::get<box::Case>(parse_any_case(box, "case.toml", inlets));
  for (const Waveform& flow : {flow_of(read(minimal, inlets)), in_box.box.boundaries.at(0).flow.value()}) {
    EXPECT_NEAR(flow.at(0.3), 1e-6, 1e-15);
    EXPECT_NEAR(flow.at(0.45), 4e-6, 1e-15);
    EXPECT_NEAR(flow.mean(), 2.5e-6, 1e-15);
  }
}

}  // namespace
}  // namespace bruit::test
