// `bruit bench`.
#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "support/program.hpp"

namespace bruit::test {
namespace {

using testing::HasSubstr;

TEST(Bench, ReportsEachMethodOnEachCase) {
  const Outcome outcome =
      Workspace().bruit({"bench", "vessel", "box", "--nodes", "2e4", "--json", "--device", "cpu"});
  const JsonFile json(outcome.out);
  EXPECT_EQ(json.text("/results/11/name"), "box");
  EXPECT_EQ(json.number("/results/11/nodes"), 27 * 27 * 27);
  EXPECT_EQ(json.text("/results/5/collision"), "central");
  EXPECT_GT(json.number("/results/0/bytes_per_node"), 19 * 8);
  for (int row = 0; row < 12; ++row) {
    const std::string at = fmt::format("/results/{}/", row);
    const double populations = std::stoi(json.text(at + "lattice").substr(3));
    const double bytes = populations * (json.text(at + "precision") == "f64" ? 8 : 4);
    EXPECT_GT(json.number(at + "bytes_per_node"), bytes) << at;
    EXPECT_EQ(json.number(at + "nodes"), json.number(row < 6 ? "/results/0/nodes" : "/results/11/nodes"))
        << at;
    EXPECT_EQ(json.number(at + "halo_bytes"), 0) << at;
    // Whatever the speed, an update reads and writes each population once.
    EXPECT_NEAR(json.number(at + "bandwidth_share") * json.number("/bandwidth_bytes_s") /
                    (json.number(at + "mflups") * 1e6),
                2 * bytes, 1e-9)
        << at;
  }
}

TEST(Bench, TimesALadderToItsTolerance) {
  const Outcome outcome = Workspace().bruit(
      {"bench", "stenosis", "--set", "grid.tolerance=0.5", "--json", "--device", "cpu,cpu"});
  const JsonFile json(outcome.out);
  EXPECT_EQ(json.number("/answers/0/grids"), 2);
  EXPECT_GT(json.number("/answers/0/halo_bytes"), 0);
  EXPECT_GT(json.number("/answers/0/error"), 0);
  EXPECT_LT(json.number("/answers/0/error"), 0.5);
  EXPECT_LT(json.number("/answers/0/solve_s"), json.number("/answers/0/time_s"));
}

TEST(Bench, TimesTheChannelOnOneToThreeParts) {
  const Outcome run =
      Workspace().bruit({"bench", "channel", "--device", "cpu", "--nodes", "10000", "--json"});
  const JsonFile report(run.out);
  EXPECT_EQ(report.text("/channel/7/lattice"), "D3Q27");
  EXPECT_EQ(report.number("/channel/7/parts"), 3);
  // A square, and then two cubes, of the nearest size; each on one thread and then on one to three parts.
  for (int row = 0; row < 8; ++row) {
    const std::string at = fmt::format("/channel/{}/", row);
    EXPECT_EQ(report.number(at + "nodes"), row < 4 ? 100 * 100 : 2 * 17 * 17 * 17) << at;
    EXPECT_EQ(report.number(at + "parts"), std::max(row % 4, 1)) << at;
    EXPECT_LE(report.number(at + "timed_steps"), report.number(at + "steps")) << at;
    EXPECT_GT(report.number(at + "time_s"), 0) << at;
  }
}

TEST(Bench, HasTheResidentPapersExperiments) {
  const Outcome outcome = Workspace().bruit({"bench", "resident", "--device", "cpu"});
  EXPECT_EQ(outcome.status, 0);
  for (const char* row : {"collide-stream", "boundary-bulk", "12 x 35 x 12", "fixed lattice", "fixed block",
                          "every 32 steps"}) {
    EXPECT_THAT(outcome.out, HasSubstr(row));
  }
  // Whatever a row's time, its speed is its nodes over that time, to the digits shown.
  std::istringstream lines(outcome.out.substr(outcome.out.find("us/step")));
  std::string line;
  std::getline(lines, line);
  int rows = 0;
  for (; std::getline(lines, line); ++rows) {
    std::istringstream sides(line.substr(24, 12));
    double nodes = 1;
    for (std::string word; sides >> word;) {
      nodes *= word == "x" ? 1 : std::stod(word);
    }
    double mflups = 0;
    double microseconds = 0;
    std::istringstream(line.substr(56)) >> mflups >> microseconds;
    EXPECT_LE((mflups - 0.5) * (microseconds - 0.005), nodes) << line;
    EXPECT_GE((mflups + 0.5) * (microseconds + 0.005), nodes) << line;
  }
  EXPECT_GE(rows, 25);
}

TEST(Bench, TimesTheGasSolverInBothPrecisions) {
  const JsonFile report(
      Workspace()
          .bruit({"bench", "nozzle", "gas-cylinder", "--nodes", "1e4", "--json", "--device", "cpu"})
          .out);
  EXPECT_EQ(report.text("/compressible/3/name"), "gas-cylinder");
  EXPECT_EQ(report.text("/compressible/3/setting"), "f32");
  EXPECT_NEAR(report.number("/compressible/0/time_s") * report.number("/compressible/0/point_iterations_s"),
              1e4, 500);
  for (int row = 0; row < 4; ++row) {
    const std::string at = fmt::format("/compressible/{}/", row);
    const std::string size = report.text(at + "size");
    // The cylinder has four blocks, and each has its own copy of a line that two share.
    const int lines = std::stoi(size) + (row < 2 ? 0 : 3);
    EXPECT_NEAR(report.number(at + "time_s") * report.number(at + "point_iterations_s"),
                lines * std::stoi(size.substr(size.find('x') + 1)), 1e-6)
        << at;
  }
}

}  // namespace
}  // namespace bruit::test
