#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "case/units.hpp"
#include "support/case_files.hpp"

namespace bruit::test {
namespace {

class FlowFile : public CaseFile {
 protected:
  vessel::Case read_table(const std::string& bytes, const std::string& keys = "") const {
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
           "sep=;\ntime;flow\n0;1.5\n0.25;8.0D1\n0.8;1.5\n",
           "time (s) flow (mL/s)\n0\t1.5\n0.25 80\n0.8\t\t1.5\n",
           "3    16\n0 1.5\n0.25 80\n0.8 1.5\n",
           "Flow,Time\n1.5,0\n80,0.25\n1.5,0.8\n",
           "Fluss;Zeit (ms)\n1,5;0\n80;250\n1,5;800\n",
           "ROI,Flow (mL/s),RR (ms),Time (ms)\nA,1.5,800,0\nA,80,800,250\nA,1.5,800,800\nMean,27,800,350\n",
           "Pixel,1.5,1.5\nRate,75\nt,Q\n0,1.5\n0.25,80\n0.8,1.5\nVolume (mL),32\nSD,4\nSaved in 2024\n",
           "# time in ms, flow in mL/s\nx,y\n0,1.5\n250,80\n800,1.5\n",
           "/* \"inlet */\n3\n(\n  (0 1.5)\n  (0.25 80)\n  (0.8 1.5)\n);\n",
           "table ((0 1.5)\n(0.25 80)\n(0.8 1.5)\n);\n",
           "Q = [0 1.5\n0.25 80\n0.8 1.5];\n",
           "data = np.array([[0, 1.5],\n[0.25, 80],\n[0.8, 1.5]])\n",
           "Time,Flow\nms,mL/s\nscanner,aorta\n0,1.5\n250,80\n800,1.5\n",
           "Time,Flow,Unit\n0,1.5,mL/s\n250,80,mL/s\n800,1.5,mL/s\nTime in ms\n",
           "t,Flow (mL/s),SD (mL/s)\n0,1.5,1\n0.25,80,1\n0.8,1.5,1\n\n3 samples\n2024-03-01 exported\n",
           "0 1.5\n0.25 80\n0.8 1.5\n3 samples\nCardiac output 5 L/min\n",
           "0.000 1.500\n0.250 80.000\n0.800 1.500\n",
           "t_ms q\n0 1.500\n250 80.000\n800 1.500\n",
           "[[0, 1.5],\n [0.25, 80],\n [0.8, 1.5]]\n",
           "| t | Q |\n|---|---|\n| 0 | 1.5 |\n| 0.25 | 80 |\n| 0.8 | 1.5 |\n",
       }) {
    SCOPED_TRACE(bytes);
    const vessel::Case setup = read_table(bytes);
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
  expect_message(table_fault("0,1\nmean,1\n1,1\n"), "q.csv:2: ", "start the line with #");
  for (const std::string last : {"n/a,1", "#REF!,1", "ca. 1,1", ",1", "1,x", "1 1", "1,(1)", "1 sec,1"}) {
    expect_message(table_fault("0,1\n0.2,5\n0.5,2\n" + last), "q.csv:4: ", "one separator");
  }
  expect_message(table_fault("0,1\n0,2\n0.5,3\n0.5,4\n1,1\n1,2\n"), "q.csv:4: ", "does not rise");
  expect_message(table_fault("t,Forward flow,Net flow\n0,1,2\n1,1,2\n"), "q.csv:2: ", "columns = [");
  expect_message(table_fault("0\t900\n1\t1.250\n2\t900\n"), "q.csv:2: ", "decimals or thousands");
  expect_message(table_fault("0\t900\n1\t1,250\n2\t900\n"), "q.csv:2: ", "decimals or thousands");
  expect_message(table_fault("0;900\n1;1.250\n2;900\n"), "q.csv:2: ", "decimals or thousands");
  for (const char* bytes :
       {"0|900\n1|1.250\n2|900\n", "0 900\n1 1.250\n2 900\n", "0\t900\t1.5\n1\t1.250\t1.5\n2\t900\t1.5\n"}) {
    expect_message(table_fault(bytes, ", columns = [1, 2]"), "q.csv:2: ", "decimals or thousands");
  }
  expect_message(table_fault("0,5\n1,1 250\n2,5\n"), "q.csv:2: ", "one separator");
  expect_message(table_fault("33 16\n0 1\n1 1\n"), "q.csv:1: ", "33 samples, but 2 follow");
  expect_message(table_fault("time,flow\n"), "q.csv:1: ", "fewer than two samples");
  expect_message(table_fault(std::string("0,\0\0\0", 5)), "q.csv:1: ", "UTF-8");
  expect_message(table_fault(std::string(10'000, ',') + "1\n"), "q.csv:1: ", "limit of 10000 columns");
  std::string huge;
  huge.resize(10'000'001, '\n');
  expect_message(table_fault(huge), "--set", "limit of 10 MB");
}

TEST_F(FlowFile, DoesNotGuessUnits) {
  expect_message(table_fault("0,1\n800,1\n"), "--set", R"(time_unit = "ms")");
  EXPECT_DOUBLE_EQ(flow_of(read_table("0,1\n800,1\n", ", time_unit = 'ms'")).period(), 0.8);
  expect_message(table_fault("t (ms),q\n0,1\n8,1\n", ", time_unit = 's'"), "--set", "line 1 of");
  expect_message(table_fault("t,Flow (L/min)\n0,1\n1,1\n"), "--set", R"-("Flow (L/min)"; correct one)-");
  expect_message(table_fault("Scan 3: flow in L/min\n0,1\n1,1\n"), "--set", "correct one");
  for (const char* bytes :
       {"Time,Flow\ns,L/min\n,Patient A\n0,1\n1,1\n", "Time,Flow,Unit\n0,1,L/min\n1,1,L/min\n",
        "Time,Flow\n0,1\n1,1\n\nFlow in L/min\n", "Time,Flow\n0,1\n1,1\ns,L/min\n",
        "Time,Flow\n# s,L/min\n0,1\n1,1\n", "flow_lpm = [0 1\n0.5 2\n1 1]\n"}) {
    expect_message(table_fault(bytes), "--set", "correct one");
  }
  for (const char* bytes :
       {"t,p,unit\n0,1,kPa\n1,1,kPa\n", "t,p\n0,1\n1,1\nPressure in kPa\n", "# in kPa\n0,1\n1,1\n"}) {
    folder.write("q.csv", bytes);
    expect_message(fault(minimal, {"inlets.side.pressure={ file = 'q.csv', unit = 'mmHg' }"}), "--set",
                   "correct one");
  }
}

TEST_F(FlowFile, AHeadingsUnitMustAgreeHoweverItIsSpelt) {
  const std::string samples = "\n0,1\n0.5,2\n1,1\n";
  for (const auto& [heading, unit] : {std::pair("flow_lpm", "l/min"),
                                      {"FlowLPM", "l/min"},
                                      {"flowRate_m3s", "m3/s"},
                                      {"Q [m**3 s-1]", "m3/s"},
                                      {"Q_mlmin", "ml/min"},
                                      {"Q_literspermin", "l/min"},
                                      {"flow (litres per minute)", "litres/minute"},
                                      {"Q (\u00B5L/h)", "ul/h"}}) {
    const std::string bytes = fmt::format("time,{}{}", heading, samples);
    expect_message(table_fault(bytes), "--set", fmt::format(R"("{}"; correct one)", heading));
    const vessel::Case agreed =
        read(minimal, {fmt::format("inlets.root.flow={{ file = 'q.csv', unit = '{}' }}", unit)});
    EXPECT_DOUBLE_EQ(flow_of(agreed).at(0.5), 2 * unit_in_si(unit, dimension::flow));
  }
  for (const char* header : {"time,flow_mls", "Times,Flows", "x,y", "Frame time,PA flow", "t,Q_L",
                             "t,Q_L_ml_s", "t,Volume flow (aorta)", "t,Flow 2 (mL/s)", "t,Q \uFF08mL/s\uFF09",
                             "t,flow from velocity (mL/s)", "Image type,velocity\nZeit,Fluss",
                             "Date,2020/01/02", "# Time resolution 40", "# pressure, see a/b"}) {
    EXPECT_DOUBLE_EQ(flow_of(read_table(header + samples)).at(0.5), 2e-6) << header;
  }
}

TEST_F(FlowFile, ValuesHeadedAsSomethingElseAreNotAFlow) {
  for (const std::string heading :
       {"mass flow (kg/s)", "massFlowRate", "pressure (mmHg)", "P", "velocity", "meanVelocity", "Volume (mL)",
        "Q/Qmax", "flow (gal/min)", "flow_gpm", "CI (L/min/m2)", "Q (10^-3 mL/s)", "Q (\u013EL/s)"}) {
    for (const std::string& bytes :
         {"time," + heading + "\n0,1\n1,1\n", "# t (s);" + heading + "\n# a remark\n0;1\n1;1\n"}) {
      expect_message(table_fault(bytes), "--set", "values \"" + heading + "\", which is not clearly a flow");
    }
  }
  for (const char* bytes : {"time (s) mass flow (kg/s)\n0 1\n1 1\n", "# time pressure\n0,1\n1,1\n",
                            "t,Q\ns,kg/s\n0,1\n1,1\n", "t,Q\n,kg/s\n0,1\n1,1\n"}) {
    expect_message(table_fault(bytes), "--set", R"-(head them "flow (mL/s)")-");
  }
  for (const char* bytes : {"# t pressure flow\n0 9 1\n1 9 1\n", "t,pressure,flow\ns,-,-\n0,9,1\n1,9,1\n"}) {
    expect_message(table_fault(bytes, ", columns = [1, 2]"), "--set", "\"pressure");
    EXPECT_DOUBLE_EQ(flow_of(read_table(bytes, ", columns = [1, 3]")).mean(), 1e-6);
  }
  const std::string speed = "inlets.root.speed={ file = 'q.csv', unit = 'm/s' }";
  folder.write("q.csv", "t,flow\n0,1\n1,1\n");
  expect_message(fault(minimal, {speed}), "--set", "flow = {");
  folder.write("q.csv", "t,flow velocity\n0,1\n1,1\n");
  EXPECT_DOUBLE_EQ(flow_of(read(minimal, {speed})).mean(), 1);
}

TEST_F(FlowFile, CountsAndPhasesAreNotSeconds) {
  const std::string samples = ",flow\n0,1\n1,2\n2,1\n";
  for (const auto& [heading, doubt] : {std::pair("frame", "count the samples"),
                                       {"index", "count the samples"},
                                       {"Image No.", "count the samples"},
                                       {"#", "count the samples"},
                                       {"TimeStep", "count the samples"},
                                       {"%RR", "parts of a cycle"},
                                       {"% R-R", "parts of a cycle"},
                                       {"%", "parts of a cycle"},
                                       {"time (beats)", "unit is unclear"},
                                       {"time (10^-2 s)", "unit is unclear"}}) {
    expect_message(table_fault(heading + samples), "--set", doubt);
    EXPECT_DOUBLE_EQ(flow_of(read_table(heading + samples, ", time_unit = 's'")).period(), 2) << heading;
  }
  expect_message(table_fault("1,1\n2,5\n3,4\n4,3\n5,2\n6,1\n"), "--set", "rise by 1");
  EXPECT_DOUBLE_EQ(flow_of(read_table("Trigger_delay_ms" + samples)).period(), 2e-3);
}

TEST_F(FlowFile, TakesTheColumnsThatAreNamed) {
  const std::string wide =
      "Scan 3\nn,Q (L/min),Time (ms),Q (mL/s),note\n1,9,0,1.5,\n2,9,250,80,peak\n3,9,800,1.5\n4,9\n";
  for (const auto& [bytes, columns] : {std::pair(wide, "[3, 4]"),
                                       {wide, "['time (ms)', 'Q (mL/s)']"},
                                       {"# p t (ms) q\n7 0 1.5\n7 250 80\n7 800 1.5\n", "['t (ms)', 3]"},
                                       {"1.5;0;7\n80;0.25;7\n1.5;0.8;7\n", "[2, 1]"}}) {
    const vessel::Case setup = read_table(bytes, std::string(", columns = ") + columns);
    EXPECT_EQ(flow_of(setup).times(), (std::vector<double>{0, 0.25, 0.8})) << bytes;
    EXPECT_DOUBLE_EQ(flow_of(setup).peak(), 80e-6);
  }
  expect_message(table_fault(wide.substr(0, wide.rfind("4,")), ", columns = [3, 2]"), "--set", "(L/min)");
  expect_message(table_fault(wide, ", columns = [3, 'Q']"), "q.csv:1: ", "headings");
  expect_message(table_fault(wide, ", columns = [3, 9]"), "q.csv:1: ", "count them from 1");
  expect_message(table_fault("t,q,p\n0,1,2\n0,5,1,2\n", ", columns = [1, 2]"), "q.csv:3: ", "found 4 cells");
}

TEST_F(FlowFile, ANormalisedShapeIsScaledInSizeAndTime) {
  const auto shaped = [&](const std::string& bytes, const std::string& keys) {
    folder.write("q.csv", bytes);
    return flow_of(read(minimal, {"inlets.root.flow={ file = 'q.csv', " + keys + " }"}));
  };
  const std::string phases = "t/T,Q/Qmax\n0,0\n0.25,1\n0.5,0\n0.75,0\n";
  const std::string cycle = ", time_unit = 'cycle', period = '0.8 s'";
  for (const Waveform& flow :
       {shaped(phases, "mean = '6 L/min'" + cycle), shaped(phases, "peak = '400 mL/s'" + cycle),
        shaped("0,0\n25,-3\n50,0\n100,0\n", "mean = '100 mL/s', time_unit = '%', period = '800 ms'"),
        shaped("t,v (cm/s)\n0,0\n0.2,-3\n0.4,0\n0.8,0\n", "peak = '400 mL/s', scale = -1")}) {
    EXPECT_DOUBLE_EQ(flow.period(), 0.8);
    EXPECT_NEAR(flow.mean(), 100e-6, 1e-16);
    EXPECT_NEAR(flow.at(0.2), 400e-6, 1e-16);
  }
  const auto misshaped = [&](const std::string& bytes, const std::string& keys) {
    return fault_of([&] { shaped(bytes, keys); });
  };
  expect_message(misshaped(phases, "mean = '6 L/min'"), "--set", "parts of a cycle");
  expect_message(misshaped(phases, "mean = '6 L/min', time_unit = 'cycle'"), "--set", "period is missing");
  expect_message(misshaped(phases, "mean = '6 L/min', unit = 'mL/s'" + cycle), "--set", "conflicts");
  expect_message(misshaped(phases, "peak = '6 L/min', scale = 2" + cycle), "--set", "only reverse the sign");
  expect_message(misshaped("0,0\n50,1\n100,0\n", "mean = '6 L/min'" + cycle), "--set", "100 cycles");
  expect_message(misshaped("0,0\n1,1\n2,-1\n3,0\n", "mean = '6 L/min'"), "--set", "too near zero");
  expect_message(misshaped("0,0\n1,0\n", "peak = '6 L/min'"), "--set", "every sample is zero");
}

TEST_F(FlowFile, ASpeedIsNeverTakenForAFlow) {
  expect_message(table_fault("t,Velocity (cm/s)\n0,1\n1,1\n"), "--set", "speed = {");
  expect_message(fault(minimal, {"inlets.root.flow=0.5 m/s"}), "--set", "a speed in place of its flow");
  const std::string speed = "inlets.root.speed={ file = 'q.csv', unit = 'm/s' }";
  expect_message(fault(minimal, {speed}), "--set", "(cm/s)\"; correct one");
  folder.write("q.csv", "t,Q (mL/s)\n0,1\n1,1\n");
  expect_message(fault(minimal, {speed}), "--set", "flow = {");
  expect_message(fault(minimal, {"inlets.root.speed=-2 cm/s"}), "--set", "negative (-0.02 m/s)");
}

TEST_F(FlowFile, ClosesTheCycle) {
  const std::string open = "0,10\n0.25,50\n0.5,20\n";
  const vessel::Case averaged = read_table(open);
  EXPECT_DOUBLE_EQ(flow_of(averaged).period(), 0.5);
  EXPECT_DOUBLE_EQ(flow_of(averaged).values().front(), 15e-6);
  EXPECT_DOUBLE_EQ(flow_of(averaged).values().back(), 15e-6);
  expect_message(averaged.warnings.at(0), "--set inlets.root.flow: ", "20.0% of its peak");

  const vessel::Case joined = read_table(open, ", period = '750 ms'");
  EXPECT_DOUBLE_EQ(flow_of(joined).at(0.625), 15e-6);
  EXPECT_TRUE(joined.warnings.empty());
  expect_message(table_fault(open, ", period = '0.4 s'"), "--set", "span 0.5 s");

  const vessel::Case late = read_table("2,10\n2.25,50\n2.5,10\n");
  EXPECT_EQ(flow_of(late).times(), (std::vector<double>{0, 0.25, 0.5}));
  expect_message(late.notes.at(0), "--set", "start at 2 s");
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
  const double mean = flow_of(read_table(sine, ", period = '0.975 s'")).mean();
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
    const vessel::Case setup = std::get<vessel::Case>(
        read_any_case(folder.write("case.toml", minimal),
                      {fmt::format("inlets.root.flow={{ file = '{}', {} }}", (data / file).string(), keys)}));
    EXPECT_DOUBLE_EQ(flow_of(setup).period(), period);
    EXPECT_NEAR(flow_of(setup).mean() * 1e6, mean, 1e-3);
    EXPECT_EQ(setup.warnings.size(), file == "waveforms/sv_rom_inflow.flow" ? 1U : 0U);
    const vessel::Case again =
        std::get<vessel::Case>(read_any_case(folder.write("again.toml", write_case(setup).text()), {}));
    EXPECT_EQ(flow_of(again).times(), flow_of(setup).times());
    EXPECT_EQ(flow_of(again).values(), flow_of(setup).values());
  }
}

TEST(Waveform, RepeatsAfterItsPeriod) {
  EXPECT_DOUBLE_EQ(Waveform({0, 1, 4}, {0, 3, 0}).at(8.5), 1.5);
}

}  // namespace
}  // namespace bruit::test
