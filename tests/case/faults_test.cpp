// The inputs in tests/faults, each of which was once misread or refused.
#include <gmock/gmock.h>

#include "models/aero/case/read_airfoil.hpp"
#include "studies/batch/batch.hpp"
#include "support/case_files.hpp"
#include "support/program.hpp"

namespace bruit::test {
namespace {

const std::filesystem::path faults = BRUIT_FAULTS;
const std::filesystem::path sheets = faults / "tables/spreadsheets";

vessel::Case fault_case(const std::string& file, const std::vector<std::string>& overrides = {}) {
  return std::get<vessel::Case>(read_any_case(faults / file, overrides));
}

vessel::Case fork_with(const std::string& setting) {
  return fault_case("tables/spreadsheets/y.toml", {setting});
}

void expect_samples(const Waveform& flow, const std::vector<double>& times, const std::vector<double>& values,
                    double unit) {
  EXPECT_THAT(flow.times(), testing::Pointwise(testing::DoubleNear(1e-12), times));
  ASSERT_EQ(flow.values().size(), values.size());
  for (std::size_t k = 0; k < values.size(); ++k) {
    EXPECT_NEAR(flow.values()[k] / unit, values[k], 1e-12) << k;
  }
}

TEST(TableFaults, FramesAreSpreadOverThePeriod) {
  expect_samples(flow_of(fault_case("tables/frames/case.toml")), {0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8},
                 {60, 200, 280, 150, 90, 80, 70, 62, 60}, 1e-6 / 60);
}

TEST(TableFaults, MriFramesGiveTheWholeCycle) {
  const vessel::Case setup = fault_case("tables/mri-period/case.toml");
  EXPECT_DOUBLE_EQ(flow_of(setup).period(), 0.8);
  EXPECT_NEAR(flow_of(setup).mean(), 1.9656e-6, 1e-15);
  EXPECT_TRUE(setup.warnings.empty());
}

TEST(TableFaults, OpenFoamsBracketsAreRead) {
  expect_samples(flow_of(fault_case("tables/openfoam/case.toml")), {0, 0.2, 0.4, 0.8}, {1, 4, 1, 1}, 1e-6);
}

TEST(TableFaults, ADigitisedTraceIsSorted) {
  const vessel::Case setup = fault_case("tables/digitised/case.toml");
  expect_samples(flow_of(setup), {0, 0.05, 0.0806, 0.081, 0.15, 0.3, 0.5, 0.8},
                 {1, 2.4, 3.9, 3.6, 5, 1.2, 0.9, 1}, 1e-6);
  EXPECT_THAT(setup.warnings, testing::ElementsAre(testing::HasSubstr("line 4")));
}

TEST(TableFaults, AScannersReportInUtf16IsRead) {
  const vessel::Case setup = fault_case("tables/utf16-report/case.toml");
  EXPECT_EQ(flow_of(setup).times().size(), 26);
  EXPECT_DOUBLE_EQ(flow_of(setup).period(), 0.8);
  EXPECT_NEAR(flow_of(setup).at(0.16), 4.98e-6, 1e-15);
}

TEST(TableFaults, NotesBelowAnAirfoilAreSkipped) {
  const blocks::Outline wing = aero::read_airfoil(faults / "tables/airfoil-note/wing.dat");
  ASSERT_EQ(wing.size(), 41);
  EXPECT_EQ(wing[13], (Vec3{0.273, 0.05984, 0}));
  const blocks::Outline with_camber_line = aero::read_airfoil(sheets / "foil-tools.csv");
  ASSERT_EQ(with_camber_line.size(), 41);
  EXPECT_EQ(with_camber_line.back(), (Vec3{99.992, -0.126, 0}));
}

TEST(TableFaults, SpreadsheetsOfAWaveformGiveItsSamples) {
  const auto expect_wave = [](const vessel::Case& setup, double unit) {
    expect_samples(flow_of(setup), {0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8},
                   {0.1, 0.35, 0.52, 0.41, 0.25, 0.12, 0.08, 0.09, 0.1}, unit);
  };
  for (const std::string file : {"wave.csv", "wave-utf16.txt", "wave-3col.csv", "wave-mean.csv"}) {
    SCOPED_TRACE(file);
    expect_wave(fork_with("inlets.trunk.flow.file=" + file), 1e-6);
  }
  expect_wave(fork_with("inlets.trunk.flow={ file = 'wave-micro1252.csv', unit = 'uL/s' }"), 1e-9);
  EXPECT_THAT(refusal([] { fork_with("inlets.trunk.flow.file=wave-micro1252.csv"); }),
              testing::HasSubstr("\"Flow (\u00B5L/s)\"; correct one"));
}

TEST(TableFaults, SpreadsheetsOfWindkesselsGiveTheirValues) {
  for (const std::string file : {"rcr.csv", "rcr-1252.csv", "rcr-utf16.txt", "rcr-CVP.csv"}) {
    const vessel::Windkessel left =
        windkessel_of(fork_with("windkessels.file=" + file).boundaries.at(1).condition);
    EXPECT_DOUBLE_EQ(left.proximal, 980.5e5) << file;
    EXPECT_DOUBLE_EQ(left.compliance, 6e-10);
    EXPECT_DOUBLE_EQ(left.distal, 16500e5);
    EXPECT_DOUBLE_EQ(left.distal_pressure.mean(), file == "rcr-CVP.csv" ? 10 * mmhg : 0);
  }
  EXPECT_THAT(refusal([] { fork_with("windkessels.file=rcr-RAP.csv"); }),
              testing::HasSubstr(R"("RAP" may be the distal pressure)"));
  EXPECT_THAT(refusal([] { fork_with("windkessels.file=rcr-thou2.csv"); }),
              testing::HasSubstr(R"("16.500" may mark decimals or thousands)"));
}

TEST(TableFaults, ACaseInAWindowsCodePageIsRead) {
  EXPECT_DOUBLE_EQ(fault_case("tables/spreadsheets/case-1252.toml").spacing.value(), 600e-6);
}

TEST(TableFaults, SpreadsheetsOfACohortGiveItsCases) {
  for (const auto& [file, copied] : {std::pair("batch-1252.csv", ",M\u00FCller\n"),
                                     {"batch-age.csv", ",at rest,61\n"},
                                     {"batch-Cap.csv", ",at rest\n"}}) {
    studies::BatchOptions options;
    options.inputs = {sheets / file};
    options.base = sheets / "y.toml";
    const std::vector<studies::BatchRow> rows = studies::read_rows(options, stderr);
    ASSERT_EQ(rows.size(), 2);
    const auto exercise = std::get<vessel::Case>(read_any_case(rows[1].file, rows[1].overrides));
    EXPECT_DOUBLE_EQ(exercise.spacing.value(), 0.55e-3) << file;
    EXPECT_DOUBLE_EQ(flow_of(exercise).peak(), 2.5 * 0.52e-6);
    EXPECT_THAT(studies::batch_csv(rows), testing::HasSubstr(copied));
  }
}

TEST(AnswerFaults, TwoInletsOnOneClockPeakTogether) {
  const vessel::Case setup = fault_case("answers/two-inlets/two.toml");
  for (const vessel::Case::Boundary& inlet : {setup.boundaries.at(0), setup.boundaries.at(1)}) {
    expect_samples(std::get<vessel::GivenFlow>(inlet.condition.rule).flow, {0, 0.05, 0.1, 0.15, 0.2},
                   {0.1, 0.2, 0.5, 0.2, 0.1}, 1e-6);
  }
}

TEST(AnswerFaults, InitialRegionsApplyInTheFilesOrder) {
  const Result result = Workspace().solve(contents(faults / "answers/initial-order/case.toml"));
  EXPECT_NEAR(result.summary.number("/checks/peak_mach"), 0.96, 0.02);
}

}  // namespace
}  // namespace bruit::test
