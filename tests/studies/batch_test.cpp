// `bruit batch`, and how it knows a finished run.
#include "studies/batch/batch.hpp"

#include <fmt/format.h>

#include <atomic>
#include <latch>

#include "case/delimited.hpp"
#include "studies.hpp"
#include "studies/runs/run_once.hpp"
#include "support/gas_cases.hpp"
#include "support/meshes.hpp"

namespace bruit::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// The cells of batch.csv, by the row's name and the heading.
std::map<std::string, std::map<std::string, std::string>> rows_in(const fs::path& folder) {
  const Delimited table = read_delimited(folder / "batch.csv", "the results");
  std::map<std::string, std::map<std::string, std::string>> rows;
  for (std::size_t row = 1; row < table.rows.size(); ++row) {
    for (std::size_t k = 0; k < table.rows[0].cells.size(); ++k) {
      rows[table.rows[row].cells[0]][table.rows[0].cells[k]] = table.rows[row].cell(k);
    }
  }
  return rows;
}

TEST(Batch, GivesEachRowItsOwnRunsFiguresWhateverBecomesOfTheOthers) {
  const Workspace work;
  work.write("cases/pipe.toml", steady_pipe());
  work.write("cases/bump.toml", gas::bump);
  work.write("cases/cohort.csv",
             "\xEF\xBB\xBF"
             "Our cohort;;;;\r\n\r\nName;Case;inlets.pipe_start.flow (mL/s);grid.spacing;notes\r\n"
             "typo;;0,1;0,5 mmm;\r\n"
             "=1+1;;0,1;;\"a; b\"\r\n"
             "../up;;0,3;0,6 mm;-5\r\n"
             "coarse;;;9 mm;\r\n"
             "thousands;;1,250;;\r\n"
             ";bump.toml;;;\r\n"
             "lost;missing.toml;;;\r\n");
  const Outcome outcome =
      on_cpu(work, {"batch", "cases/cohort.csv", "--case", "cases/pipe.toml", "--device", "cpu,cpu"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_LT(outcome.err.find("missing.toml"), outcome.err.find("started"));
  auto rows = rows_in(work.path() / "cohort.batch.out");
  ASSERT_EQ(rows.size(), 7) << outcome.err;
  for (const char* name : {"typo", "coarse", "thousands", "lost"}) {
    EXPECT_EQ(rows[name]["status"], "invalid") << name;
  }
  EXPECT_THAT(rows["typo"]["message"], AllOf(HasSubstr("cohort.csv:4"), HasSubstr("mmm")));
  EXPECT_EQ(rows["bump"]["status"], "converged");
  EXPECT_EQ(std::stod(rows["bump"]["forces.total.cd"]),
            Workspace().solve(gas::bump).summary.number("/forces/total/cd"));
  EXPECT_EQ(rows["'=1+1"]["notes"], "a; b");
  EXPECT_EQ(rows["../up"]["notes"], "-5");
  EXPECT_FALSE(fs::exists(work.path() / "up"));
  const Result alone = work.solve(steady_pipe(), {"inlets.pipe_start.flow=0.3 mL/s", "grid.spacing=0.6 mm"});
  EXPECT_EQ(std::stod(rows["../up"]["pressure_drops.pipe_end.mean_pa"]), alone.drop("pipe_end"));
}

TEST(Batch, RunsAgainJustWhatHasChanged) {
  const Workspace work;
  const auto save_pipe = [&](const std::string& folder, double radius) {
    work.write(folder + "/pipe.stl",
               binary_stl(pipe_surface({0, 0, 0}, {0, 0, 8}, radius, 24, 2, false).mesh));
  };
  const std::string text = R"(geometry = { surface = "pipe.stl", unit = "mm" }
    inlets.in = { at = [0, 0, 0], flow = { file = "flow.csv", unit = "mL/s" } }
    outlets.others.pressure = "0 Pa"
    grid.spacing = "0.6 mm"
    time.steps = 40
  )";
  for (const std::string folder : {"a", "b", "c", "d", "e"}) {
    save_pipe("all/" + folder, 2);
    work.write("all/" + folder + "/flow.csv", "0,0.1\n0.5,0.2\n1,0.1\n");
    work.write("all/" + folder + "/case.toml", text);
  }
  work.write("all/list.txt", "a/case.toml\nb/case.toml\nc/case.toml\nd/case.toml\ne/case.toml\n");
  ASSERT_EQ(on_cpu(work, {"batch", "all/list.txt"}).status, 0);
  const auto before = rows_in(work.path() / "list.batch.out");

  fs::rename(work.path() / "all", work.path() / "moved");
  work.write("moved/a/case.toml", text + "# Only a comment.");
  save_pipe("moved/b", 2.1);
  work.write("moved/c/flow.csv", "0,0.1\n0.5,0.3\n1,0.1\n");
  work.write("moved/d/case.toml", text + "fluid.viscosity = \"3 cP\"");
  work.write("moved/e/case.toml", text + "probes.far.at = [50, 0, 0]");
  for (const std::string counts : {"4 to run, 1 done before", "1 to run, 4 done before"}) {
    const Outcome outcome = on_cpu(work, {"batch", "moved/list.txt"});
    EXPECT_THAT(outcome.err, AllOf(HasSubstr(counts), Not(HasSubstr("\"a-case\": started"))));
    auto rows = rows_in(work.path() / "list.batch.out");
    for (const std::string name : {"a-case", "b-case", "c-case", "d-case"}) {
      const std::string pressure = "openings.in.pressure_pa.mean";
      EXPECT_EQ(rows[name][pressure] == before.at(name).at(pressure), name == "a-case") << name;
    }
    // Its earlier results are kept, but no longer stand for it.
    EXPECT_EQ(rows["e-case"]["status"], "invalid");
    EXPECT_TRUE(fs::exists(work.path() / "list.batch.out/e-case/summary.json"));
  }
}

TEST(Studies, FindTheOpeningsThatARunFindsBehindRoundedRims) {
  const Workspace work;
  geometry::Mesh rod = pipe_surface({0, 0, 0}, {0, 0, 12}, 2, 32, 240, true).mesh;
  for (Vec3& point : rod.points) {
    const double rise = std::max(0.0, std::abs(point.z - 6) - 5.4);
    const double scale = (1.4 + std::sqrt(std::max(0.0, 0.36 - rise * rise))) / 2;
    point = {point.x * scale, point.y * scale, point.z};
  }
  work.write("rod.stl", binary_stl(rod));
  work.write("case.toml", R"(geometry = { surface = "rod.stl", unit = "mm" }
    grid.spacing = "0.5 mm"
    outlets.opening_2.pressure = "0 Pa"
    inlets.opening_1.flow = )" +
                              sine_flow(0.5, 0.4, 0.1));
  const Outcome batch = on_cpu(work, {"batch", "case.toml", "--set", "time.steps=8"});
  EXPECT_EQ(batch.status, 0) << batch.err;
  EXPECT_EQ(json_in(work, "case.batch.out/case/summary.json").number("/openings/opening_1/pressure_pa/mean"),
            Workspace()
                .solve(contents(work.path() / "case.toml"),
                       {"time.steps=8", "geometry.surface=" + (work.path() / "rod.stl").string()})
                .pressure("opening_1"));
  const Outcome started = calibrate(work, {"--at", "opening_2", "--set", "time.wall_limit=1 us"});
  EXPECT_EQ(started.status, 5) << started.err;
}

TEST(Studies, NoticeAChangeInAFileThatAnotherLeadsTo) {
  const std::vector<std::array<std::string, 3>> inputs = {
      {"a.mhd", "NDims = 3\r\nElementDataFile = a.raw\r\n", "a.raw"},
      {"b.mha", "NDims = 3\n\nElementDataFile = data/b.raw\n", "data/b.raw"},
      {"c.nhdr", "NRRD0004\n# data file: old.raw\ndata file: c d.raw\n", "c d.raw"},
      {"e.nrrd", "NRRD0004\ndatafile: e.raw\n\n", "e.raw"},
      {"f.vtp", "a model", "f.mdl"}};
  const Workspace work;
  for (const auto& [given, text, beside] : inputs) {
    vessel::Case setup;
    setup.geometry.surface = {work.write(given, text)};
    work.write(beside, "one");
    const std::string before = studies::fingerprint(write_case(setup));
    work.write("unrelated.raw", given);
    EXPECT_EQ(studies::fingerprint(write_case(setup)), before) << given;
    work.write(beside, "two");
    EXPECT_NE(studies::fingerprint(write_case(setup)), before) << given;
  }
}

TEST(Batch, ResumesAnInterruptedCase) {
  const Workspace work;
  work.write("pipe.toml", steady_pipe());
  EXPECT_EQ(on_cpu(work, {"batch", "pipe.toml", "--set", "time.wall_limit=1 us"}).status, 5);
  EXPECT_EQ(rows_in(work.path() / "pipe.batch.out")["pipe"]["status"], "interrupted");
  fs::copy(work.path() / "pipe.batch.out", work.path() / "damaged", fs::copy_options::recursive);
  fs::resize_file(work.path() / "damaged/pipe/checkpoint.bruit", 100);

  const double wanted = work.solve(steady_pipe()).drop("pipe_end");
  for (const std::string folder : {"pipe.batch.out", "damaged"}) {
    EXPECT_EQ(on_cpu(work, {"batch", "pipe.toml", "--out", folder}).status, 0);
    const JsonFile summary = json_in(work, folder + "/pipe/summary.json");
    EXPECT_EQ(summary.number("/performance/resumed_at_step") == 0, folder == "damaged");
    EXPECT_EQ(summary.number("/pressure_drops/pipe_end/mean_pa"), wanted);
  }
}

TEST(Batch, StopsAtCtrlC) {
  const Workspace work;
  work.write("pipe.toml", steady_pipe());
  work.write("table.csv", "name,time.steps\nshort,8\nlong,1000000000\nlast,8\n");
  const Outcome outcome =
      on_cpu(work, {"batch", "table.csv", "--case", "pipe.toml", "--out", "out"}, {},
             {"sh", "-c",
              R"("$@" & until [ -f out/long/resolved.toml ] || ! kill -0 $!; do sleep 0.01; done
                 cp out/batch.csv .; kill -s INT $!; wait $!)",
              "sh"});
  EXPECT_EQ(outcome.status, 5) << outcome.err;
  EXPECT_EQ(rows_in(work.path())["short"]["status"], "finished");
  auto rows = rows_in(work.path() / "out");
  EXPECT_EQ(rows["long"]["status"], "interrupted");
  EXPECT_EQ(rows["last"]["status"], "waiting");
}

TEST(Batch, RefusesATableThatItWouldMisread) {
  const Workspace work;
  work.write("pipe.toml", steady_pipe());
  const std::vector<std::pair<std::string, std::string>> tables = {
      {"case,spacing\npipe.toml,1 mm\n", "\"spacing\" is not"},
      {"case,grid.spacing,grid.spacing (mm)\npipe.toml,1 mm,2\n", "two columns"},
      {"case,time.steps\npipe.toml,4\n", "both a column and --set"},
      {"name,grid.spacing\nfirst,1 mm\n", "--case"},
      {"pipe.toml,1 mm\n", "no header"},
      {"name,case\n", "no rows"},
      {"", "no header"}};
  for (const auto& [table, cause] : tables) {
    work.write("table.csv", table);
    const Outcome outcome = on_cpu(work, {"batch", "table.csv", "--set", "time.steps=8"});
    EXPECT_EQ(outcome.status, 2) << table;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  work.write("batch.csv", "pipe.toml\n");
  EXPECT_EQ(on_cpu(work, {"batch", "batch.csv", "--out", "."}).status, 2);
  EXPECT_EQ(on_cpu(work, {"batch", "pipe.toml", "--out", "."}).status, 2);
  EXPECT_EQ(on_cpu(work, {"batch", "pipe.toml", "--out", "pipe.toml"}).status, 2);
  EXPECT_EQ(on_cpu(work, {"batch", "pipe.toml", "--dry-run"}).status, 0);
  EXPECT_EQ(on_cpu(work, {"batch", "pipe.toml", "--dry-run", "--set", "grid.spacing=9 mm"}).status, 2);
  EXPECT_EQ(contents(work.path() / "batch.csv"), "pipe.toml\n");
  EXPECT_EQ(std::distance(fs::directory_iterator(work.path()), {}), 3);
}

TEST(Batch, ReadsACohortAmongOtherColumnsAndRows) {
  const Workspace work;
  const auto rows_of = [&](const std::string& bytes) {
    studies::BatchOptions options;
    options.inputs = {work.write("table.csv", bytes)};
    options.base = "pipe.toml";
    return studies::read_rows(options, stderr);
  };
  const auto rows = rows_of(
      "Pat. no;NAME;Status;Heart rate (bpm);Grid.Spacing\n;;;;mm\n7;a;alive;61;0,5\n;Total;;61;0,5\n");
  ASSERT_EQ(rows.size(), 1);
  EXPECT_THAT(rows[0].overrides, testing::ElementsAre("Grid.Spacing=0.5 mm"));
  EXPECT_THAT(studies::batch_csv(rows),
              AllOf(HasSubstr(",Pat. no,note Status,Heart rate (bpm),"), HasSubstr(",7,alive,61,")));
  EXPECT_THAT(rows_of("name\tfluid.density (kg/m3)\na\t1.060\n").at(0).message,
              HasSubstr("decimals or thousands"));
  EXPECT_THAT(rows_of("geometry.unit\nmm\ncm\n"), testing::SizeIs(2));
  EXPECT_THAT(rows_of("ID,grid.spacing\nbase,\nfine,1 mm\n"), testing::SizeIs(2));
  EXPECT_THAT(rows_of("name\tfluid.density (kg/m3)\tAge\na\t1.060\t61.5\n").at(0).message,
              HasSubstr("decimals or thousands"));
  const std::string cohort = "name,grid.spacing (mm),Patient.Age\na,0.5,61\nb,0.7,63\n";
  EXPECT_THAT(rows_of(cohort).at(0).overrides, testing::ElementsAre("grid.spacing=0.5 mm"));
  EXPECT_THAT(rows_of("name,gird.spacing\na,1 mm\n").at(0).overrides, testing::SizeIs(1));
  for (const char* footer :
       {"Mean,0.6,62\n", "\nAverage,0.6,62\nSD,0.1,1\n", "Min,0.5,61\nMax,0.7,63\nTotal,1.2,124\n",
        "Preliminary\n", "Data from the study,,\n", "Values from Smith, 2019\n"}) {
    EXPECT_THAT(rows_of(cohort + footer), testing::SizeIs(2)) << footer;
  }
  for (const char* cases : {"c,1,1\nbaseline,,\n", "min,0.4,\nmax,0.8,\n", "c,1,1\nTotal occlusion,1,1\n"}) {
    EXPECT_THAT(rows_of(cohort + cases), testing::SizeIs(4)) << cases;
  }
  for (const std::string heading : {"Viscosity (cP)", "Inlet flow", "grid_spacing"}) {
    EXPECT_THAT(refusal([&] { rows_of("name," + heading + "\na,1\n"); }), HasSubstr("not a dotted key"));
  }
}

TEST(Batch, GivesTheSameBitsWhenCasesOverlap) {
  const Workspace work;
  studies::BatchOptions options;
  options.inputs = {work.write("pipe.toml", steady_pipe()),   work.write("fork.toml", pulsing_fork()),
                    work.write("bump.toml", gas::bump),       work.write("cone.toml", gas::cone),
                    work.write("again.toml", pulsing_fork()), work.write("pulse.toml", pulsing_pipe())};
  options.overrides = {"time.steps=100"};
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> log(std::tmpfile(), std::fclose);
  for (const bool overlaps : {false, true}) {
    options.overlaps = overlaps;
    options.folder = work.path() / fmt::to_string(overlaps);
    studies::batch(options, {overlaps ? "cpu,cpu" : "cpu", 1}, log.get());
  }
  auto rows = rows_in(work.path() / "true");
  const auto in_turn = rows_in(work.path() / "false");
  ASSERT_EQ(rows.size(), 6);
  ASSERT_EQ(in_turn.size(), 6);
  for (auto [name, row] : in_turn) {
    EXPECT_TRUE(std::isfinite(
        std::stod(row[name == "bump" || name == "cone" ? "forces.total.cd" : "mass_imbalance"])))
        << name;
    EXPECT_EQ(row["status"], "finished") << row["message"];
    row["performance.solve_s"] = rows[name]["performance.solve_s"];
    EXPECT_EQ(rows[name], row);
  }
}

TEST(DeviceQueue, SetsUpOneJobWhileAnotherStepsAndRetriesAloneWhenMemoryIsShort) {
  std::latch both_in_hand(2);
  std::atomic<int> stepping = 0;
  std::array<int, 5> done = {};
  studies::share_out(5, {"cpu", 1}, true,
                     [&](std::size_t job, const Context&, const auto& take_turn, bool alone) {
                       if (job < 2) {
                         both_in_hand.arrive_and_wait();
                       }
                       EXPECT_TRUE(job == 3 || !alone);
                       if (job == 3 && !alone) {
                         throw ResourceError("out of memory");
                       }
                       const std::shared_ptr<void> turn = take_turn();
                       EXPECT_EQ(++stepping, 1);
                       ++done[job];
                       --stepping;
                     });
  EXPECT_EQ(std::ranges::count(done, 1), 5);
}

}  // namespace
}  // namespace bruit::test
