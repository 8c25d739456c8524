#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "case/case_text.hpp"
#include "cases.hpp"

namespace bruit::test {
namespace {

class FlowFile : public CaseFile {
 protected:
  Case read_table(const std::string& bytes, const std::string& keys = "") const {
    folder.write("q.csv", bytes);
    return read(minimal, {"inlets.root.flow={ file = 'q.csv', unit = 'mL/s'" + keys + " }"});
  }

  std::string table_fault(const std::string& bytes, const std::string& keys = "") const {
    return fault_of([&] { read_table(bytes, keys); });
  }
};

TEST_F(FlowFile, ReadsTheSameHoweverItWasSaved) {
  for (const char* bytes : {
           "0,1.5\n0.25,80\n0.8,1.5",
           "\uFEFF0,1.5\r\n0.25,80\r\n0.8,1.5\r\n\r\n",
           "Zeit;Fluss\n0;1,5\n0,25;80\n0,8;1,5\n;\n",
           "0\t1,5\r0,25\t80\r0,8\t1,5\r",
           "  0.0   1.5\n  2.5e-1  +80  # peak\n\n  .8   1.5\n",
           "\"t\",\"Q\"\n\"0\",\"1,5\"\n\"0,25\",\"80\"\n\"0,8\",\"1,5\"\n",
           "MS patient's US scan,,\nOutput 5 L/min\n,,\nt, Q (ml/s)\n0, 1.5,\n0.25, 80,\n0.8, 1.5,\n",
           "# Repetition time (ms): 40\n0 1.5\n0.25 80\n0.8 1.5\n",
           "Time [ms],Flow\n0,1.5\n250,80\n800,1.5\n",
           "# time_ms flow_ml_s\n0 1.5\n250 80\n800 1.5\n",
           "time,flow\nms,mL/s\n0,1.5\n250,80\n800,1.5\n",
           "3    16\n0 1.5\n0.25 80\n0.8 1.5\n",
       }) {
    SCOPED_TRACE(bytes);
    const Case setup = read_table(bytes);
    EXPECT_EQ(flow_of(setup).times(), (std::vector<double>{0, 0.25, 0.8}));
    EXPECT_EQ(flow_of(setup).values(), (std::vector<double>{1.5 * 1e-6, 80 * 1e-6, 1.5 * 1e-6}));
    EXPECT_TRUE(setup.warnings.empty());
  }
}

TEST_F(FlowFile, NamesTheLineThatIsUnclear) {
  expect_message(table_fault("0,1\n0.5,2\n0.5,3\n"), "q.csv:3: ", "does not rise");
  expect_message(table_fault("t,a,b\n0,1,2\n1,1,2\n"), "q.csv:2: ", "3 columns");
  expect_message(table_fault("0,NaN\n0.5,2\n1,1\n"), "q.csv:1: ", R"("NaN" is not a finite number)");
  expect_message(table_fault("t,q\nn/a,1\n0.5,2\n1,1\n"), "q.csv:2: ", R"("n/a" is not)");
  expect_message(table_fault("0,1\n#REF!,2\n1,1\n"), "q.csv:2: ", R"("#REF!" is not)");
  expect_message(table_fault("0,1\n0.5,1.#INF\n1,1\n"), "q.csv:2: ", R"("1.#INF" is not)");
  expect_message(table_fault("0,1\n0.5,\n1,1\n"), "q.csv:2: ", "one number");
  expect_message(table_fault("0,1\n1,1\nmean,1\n"), "q.csv:3: ", "start the line with #");
  expect_message(table_fault("0\t900\n1\t1,250\n2\t900\n"), "q.csv:2: ", "decimals or thousands");
  expect_message(table_fault("0,5\n1,1 250\n2,5\n"), "q.csv:2: ", "one separator");
  expect_message(table_fault("33 16\n0 1\n1 1\n"), "q.csv:1: ", "33 samples, but 2 follow");
  expect_message(table_fault("time,flow\n"), "q.csv:1: ", "fewer than two samples");
  expect_message(table_fault(std::string("0\0,\0", 4)), "q.csv:1: ", "UTF-8");
  std::string huge;
  huge.resize(10'000'001, '\n');
  expect_message(table_fault(huge), "--set", "limit of 10 MB");
}

TEST_F(FlowFile, DoesNotGuessUnits) {
  expect_message(table_fault("0,1\n800,1\n"), "--set", R"(time_unit = "ms")");
  EXPECT_DOUBLE_EQ(flow_of(read_table("0,1\n800,1\n", ", time_unit = 'ms'")).period(), 0.8);
  expect_message(table_fault("t (ms),q\n0,1\n8,1\n", ", time_unit = 's'"), "--set", "line 1 of");
  expect_message(table_fault("t,Flow (L/min)\n0,1\n1,1\n"), "--set", "says l/min");
}

TEST_F(FlowFile, ClosesTheCycle) {
  const std::string open = "0,10\n0.25,50\n0.5,20\n";
  const Case averaged = read_table(open);
  EXPECT_DOUBLE_EQ(flow_of(averaged).period(), 0.5);
  EXPECT_DOUBLE_EQ(flow_of(averaged).values().front(), 15e-6);
  EXPECT_DOUBLE_EQ(flow_of(averaged).values().back(), 15e-6);
  expect_message(averaged.warnings.at(0), "--set inlets.root.flow: ", "20.0% of its peak");

  const Case joined = read_table(open, ", period = '750 ms'");
  EXPECT_DOUBLE_EQ(flow_of(joined).at(0.625), 15e-6);
  EXPECT_TRUE(joined.warnings.empty());
  expect_message(table_fault(open, ", period = '0.4 s'"), "--set", "span 0.5 s");

  const Case late = read_table("2,10\n2.25,50\n2.5,10\n");
  EXPECT_EQ(flow_of(late).times(), (std::vector<double>{0, 0.25, 0.5}));
  expect_message(late.warnings.at(0), "--set", "start at 2 s");
}

TEST_F(FlowFile, InflowSign) {
  const std::string backwards = "0,-10\n0.5,-50\n1,-10\n";
  expect_message(table_fault(backwards), "--set inlets.root.flow: ", "scale = -1");
  EXPECT_DOUBLE_EQ(flow_of(read_table(backwards, ", scale = -1")).mean(), 30e-6);
  expect_message(fault(minimal, {"inlets.root.flow=-5 mL/s"}), "--set", "negative (-5 mL/s)");
  EXPECT_EQ(flow_of(read(minimal, {"inlets.root.flow=0 mL/s"})).mean(), 0);
  expect_message(read(minimal, {"inlets.side.flow=-5 mL/s"}).warnings.at(0), "--set", "fluid leaves");

  std::string sine;
  for (int k = 0; k < 40; ++k) {
    sine += fmt::format("{},{:.4f}\n", k / 40.0, -std::sin(2 * std::numbers::pi * k / 40));
  }
  const double mean = flow_of(read_table(sine)).mean();
  EXPECT_TRUE(mean < 0 && mean > -1e-8) << mean;
}

TEST_F(FlowFile, WaveformsShareOnePeriod) {
  const auto inlet = [](const std::string& name, double period) {
    return fmt::format("[inlets.{}]\nflow = {{ times = [0, {}], values = [1, 1], unit = 'mL/s' }}\n", name,
                       period);
  };
  EXPECT_EQ(read(minimal + inlet("a", 0.8) + inlet("b", 0.8)).boundaries.size(), 4U);
  expect_message(fault(minimal + inlet("a", 0.8) + inlet("b", 1)),
                 "case.toml:11: ", "inlets.a.flow is 0.8 s");
}

TEST_F(WithData, RealWaveformsHaveTheirPeriodsAndMeans) {
  struct Example {
    std::string file;
    std::string keys;
    double period;
    double mean;  // mL/s
  };
  const std::vector<Example> examples = {
      {"vessels/aorta_vmr0154/inflow.flow", "unit = 'mL/s', scale = -1", 0.66, 122.662},
      {"vessels/aortoiliac_svdemo/inflow.flow", "unit = 'mL/s'", 0.9, 45.1382},
      {"vessels/coa_bpm120/BPM120.csv", "unit = 'm^3/s'", 0.5, 26.2849},
      {"waveforms/sv_rom_inflow.flow", "unit = 'mL/s'", 0.588, 8.7477},
      {"waveforms/svmultiphysics_lumen_inlet.flow", "unit = 'mL/s', scale = -1", 1, 61.0647},
  };
  const Scratch folder;
  folder.write("aorta.stl", "solid");
  for (const auto& [file, keys, period, mean] : examples) {
    SCOPED_TRACE(file);
    const Case setup = std::get<Case>(
        read_any_case(folder.write("case.toml", minimal),
                      {fmt::format("inlets.root.flow={{ file = '{}', {} }}", (data / file).string(), keys)}));
    EXPECT_DOUBLE_EQ(flow_of(setup).period(), period);
    EXPECT_NEAR(flow_of(setup).mean() * 1e6, mean, 1e-3);
    EXPECT_EQ(setup.warnings.size(), file == "waveforms/sv_rom_inflow.flow" ? 1U : 0U);
    const Case again = std::get<Case>(read_any_case(folder.write("again.toml", case_text(setup)), {}));
    EXPECT_EQ(flow_of(again).times(), flow_of(setup).times());
    EXPECT_EQ(flow_of(again).values(), flow_of(setup).values());
  }
}

}  // namespace
}  // namespace bruit::test
