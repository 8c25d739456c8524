// A run has its folder to itself, and harms nothing in it that is not a run's.
#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "support/disk_shim.hpp"

namespace bruit::test {
namespace {
namespace output_folder_test {

namespace fs = std::filesystem;
using testing::HasSubstr;

const fs::path stored_results = fs::path(BRUIT_STORED) / "results_0.1.0";
const std::string path_table = "paths/pipe_start_to_pipe_end.csv";

std::string tiny_pipe() {
  return contents(stored_results / "case.toml");
}

void expect_refusal_over(const Workspace& work, const std::string& name) {
  const auto before = disk::files_in(work.path());
  const Outcome refused = work.bruit({"run", "case.toml", "--device", "cpu"});
  EXPECT_EQ(refused.status, 2) << name;
  EXPECT_THAT(refused.err, HasSubstr(name));
  EXPECT_TRUE(disk::files_in(work.path()) == before) << name;
}

TEST(FolderInUse, RefusesASecondRun) {
  const Workspace alone;
  const Result wanted = alone.solve(tiny_pipe());
  for (const std::string flags : {"--set time.steps=7", "--resume", "--out ./case.out/"}) {
    const Workspace work;
    const std::string second =
        fmt::format("{} run case.toml {} 2>second; echo status $? >>second", disk::same_program, flags);
    expect_identical(work.solve(tiny_pipe(), {}, disk::stepping_in(second, "frame_00002")), wanted);
    EXPECT_THAT(contents(work.path() / "second"), testing::ContainsRegex("in use by another run.*status 2"));
  }
}

TEST(FolderInUse, RefusesASecondBatch) {
  const Workspace work;
  work.write("case.toml", tiny_pipe());
  const Launch launch =
      disk::stepping_in(disk::same_program + " batch case.toml --out all 2>second", "frame_00002");
  EXPECT_EQ(work.bruit({"batch", "case.toml", "--out", "all", "--device", "cpu"}, launch.before).status, 0);
  EXPECT_THAT(contents(work.path() / "second"), HasSubstr("in use by another run"));
}

// The run removes an earlier run's files just before it writes its own.
TEST(FolderInUse, IsLeftToARunThatHasMadeItAgain) {
  const Workspace work;
  work.solve(tiny_pipe());
  const std::string second = "rm -r case.out; " + disk::same_program +
                             " run case.toml --device cpu --set time.steps=7 --set output.fields=none; cp -r "
                             "case.out wanted; touch case.out/resolved.toml";
  const Result first = work.attempt(tiny_pipe(), {}, disk::stepping_in(second, "resolved.toml"));
  EXPECT_EQ(first.status, 4);
  EXPECT_THAT(first.err, HasSubstr("another run has taken its place"));
  EXPECT_EQ(contents(first.folder / "summary.json"), contents(work.path() / "wanted/summary.json"));
  EXPECT_FALSE(fs::exists(first.folder / "fields"));
}

TEST(UsersFiles, BesideTheResultsAreKept) {
  const Workspace work;
  const fs::path folder = work.solve(tiny_pipe()).folder;
  const std::string table = contents(folder / path_table);
  ASSERT_NE(table, "");
  const auto copies = {"paths/baseline.csv", "lines/old.csv", "fields/picture.vtu", "notes.txt"};
  for (const char* name : copies) {
    fs::copy(folder / path_table, folder / name);
  }
  work.solve(tiny_pipe(), {"output.fields=none"});
  for (const char* name : copies) {
    EXPECT_EQ(contents(folder / name), table) << name;
  }
  EXPECT_FALSE(fs::exists(folder / "fields/frame_00000.vtu"));
}

TEST(UsersFiles, WithTheNamesOfResultsStopTheRun) {
  for (const std::string name : {"fields/frame_00000.vtu", "fields/frame_00007.vtu", "fields", "fields.pvd",
                                 "summary.json", "checkpoint.bruit", "lines/axis.csv"}) {
    const Workspace work;
    work.write("case.toml", tiny_pipe());
    work.write("case.out/" + name, "mine\n");
    expect_refusal_over(work, name);
  }
}

TEST(UsersFiles, IncludeEditedResults) {
  const Workspace work;
  const fs::path folder = work.solve(tiny_pipe()).folder;
  for (const std::string name :
       {"resolved.toml", "openings.csv", "fields/frame_00001.vtu", path_table.c_str()}) {
    const std::string written = contents(folder / name);
    work.write(folder / name, written + '\n');
    expect_refusal_over(work, name);
    work.write(folder / name, written);
  }
  work.solve(tiny_pipe());
}

TEST(UsersFiles, IncludeALongTableWithOneDigitChanged) {
  const Workspace work;
  std::string text = tiny_pipe();
  for (int probe = 0; probe < 600; ++probe) {
    text += "probes.p" + std::to_string(probe) + ".at = [0.1, 0.1, 2]\n";
  }
  const fs::path table = work.solve(text, {"time.steps=2000", "output.fields=none"}).folder / "probes.csv";
  std::string edited = contents(table);
  ASSERT_GT(edited.size(), 2'200'000);
  edited.at(edited.find('1', edited.size() / 2)) = '2';
  work.write(table, edited);
  work.solve(tiny_pipe());
  EXPECT_TRUE(contents(table) == edited);
}

TEST(UsersFiles, ThatAppearDuringTheRunAreMovedAside) {
  const Workspace work;
  const Result run =
      work.solve(tiny_pipe(), {}, disk::stepping_in("echo mine >case.out/summary.json", "frame_00002"));
  EXPECT_EQ(run.summary.text("/status"), "finished");
  EXPECT_EQ(contents(run.folder / "summary.1.json"), "mine\n");
}

TEST(UsersFiles, IncludeACheckpointThatIsResumedThroughALink) {
  const Workspace work;
  fs::rename(work.solve(tiny_pipe(), {"time.steps=7"}).folder, work.path() / "start");
  const auto before = disk::files_in(work.path() / "start");
  fs::create_directory(work.path() / "case.out");
  fs::create_symlink("../start/checkpoint.bruit", work.path() / "case.out/checkpoint.bruit");
  EXPECT_EQ(work.solve(tiny_pipe(), {}, Launch().resumed()).summary.number("/performance/resumed_at_step"),
            7);
  EXPECT_TRUE(disk::files_in(work.path() / "start") == before);
}

TEST(ResultsFolder, IsNeitherMadeNorTouchedByBadInput) {
  const Workspace work;
  work.solve(tiny_pipe());
  const auto before = disk::files_in(work.path());
  for (const std::string folder : {"case.out", "new/deep/"}) {
    for (const std::string bad :
         {"grid.spacing=fine", "probes.outside.at=[50, 0, 0]", "output.fields=1 us"}) {
      EXPECT_EQ(work.bruit({"run", "case.toml", "--out", folder, "--set", bad}).status, 2) << bad;
    }
  }
  EXPECT_EQ(work.bruit({"run", "case.toml", "--out", "new/deep", "--resume"}).status, 2);
  EXPECT_TRUE(disk::files_in(work.path()) == before);
}

TEST(ResultsFolder, MayBeCopiedWithOrWithoutItsHiddenFile) {
  const Workspace first;
  const Workspace whole;
  const Result wanted = whole.solve(tiny_pipe());
  const fs::path folder = first.solve(tiny_pipe(), {"time.steps=12"}).folder;
  for (const bool has_list : {true, false}) {
    for (const Launch& launch : {Launch(), Launch().resumed()}) {
      const Workspace work;
      disk::copy_over(folder, work.path() / "case.out");
      ASSERT_TRUE(has_list || fs::remove(work.path() / "case.out/.bruit-files"));
      expect_identical(work.solve(tiny_pipe(), {}, launch), wanted);
    }
  }
}

TEST(ResultsFolder, MayLieOnAShareThatNeitherLocksNorFlushesFolders) {
  const Workspace whole;
  const Workspace work;
  const Launch launch = disk::shimmed({"SHIM_SHARE=1", "SHIM_LOG=log"});
  work.solve(tiny_pipe(), {"time.steps=12"}, launch);
  expect_identical(work.solve(tiny_pipe(), {}, launch.resumed()), whole.solve(tiny_pipe()));
  EXPECT_THAT(contents(work.path() / "log"),
              testing::AllOf(HasSubstr("refuse flock"), HasSubstr("refuse fsync")));
}

TEST(StoredResults, AreResumedAndRunAgain) {
  const Workspace whole;
  const Result wanted = whole.solve(tiny_pipe());
  const Workspace work;
  disk::copy_over(stored_results, work.path() / "case.out");
  fs::copy(stored_results / path_table, work.path() / "case.out/paths/baseline.csv");
  const Result resumed = work.solve(tiny_pipe(), {}, Launch().resumed());
  EXPECT_GT(resumed.summary.number("/performance/resumed_at_step"), 10);
  // That of version 0.1.0. Another processor may round differently.
  EXPECT_NEAR(resumed.drop("pipe_end") / 0.4698179, 1, 1e-3);
  EXPECT_EQ(contents(resumed.folder / "fields.pvd"), contents(wanted.folder / "fields.pvd"));
  EXPECT_TRUE(contents(resumed.folder / "fields/frame_00001.vtu") ==
              contents(stored_results / "fields/frame_00001.vtu"));
  expect_identical(work.solve(tiny_pipe()), wanted);
  EXPECT_TRUE(fs::exists(resumed.folder / "paths/baseline.csv"));
}

TEST(StoredResults, DoNotCoverAUsersFrames) {
  for (const std::string name : {"fields/frame_00001.vtu", "fields/frame_00099.vtu"}) {
    const Workspace work;
    work.write("case.toml", tiny_pipe());
    disk::copy_over(stored_results, work.path() / "case.out");
    work.write("case.out/" + name, "mine\n");
    expect_refusal_over(work, name);
  }
}

// Version 0.1.0 emptied its index after each frame, and then wrote it again.
TEST(StoredResults, AreResumedAfterAKillThatLeftFramesUnlisted) {
  const Workspace work;
  disk::copy_over(stored_results, work.path() / "case.out");
  fs::remove(work.path() / "case.out/summary.json");
  work.write("case.out/fields.pvd", "");
  EXPECT_EQ(work.solve(tiny_pipe(), {}, Launch().resumed()).frames().size(), 5);
}

TEST(StoredResults, AreRunAgainAfterAKillAtAnyChange) {
  const Workspace work;
  const std::vector<std::string> briefly = {"time.steps=2", "output.streamlines=0"};
  int change = 0;
  for (int status = disk::killed; status == disk::killed;) {
    disk::copy_over(stored_results, work.path() / "case.out");
    // Without a checkpoint the frames are removed, not set aside.
    fs::remove(work.path() / "case.out/checkpoint.bruit");
    status = work.attempt(tiny_pipe(), briefly, disk::killed_at(++change)).status;
    const Result next = work.attempt(tiny_pipe(), briefly, disk::shimmed());
    ASSERT_EQ(next.status, 0) << change << ' ' << next.err;
    EXPECT_EQ(disk::files_in(next.folder / "fields").size(), 2) << change;
  }
  EXPECT_GT(change, 10);
}

// The heading is what version 0.1.0 gave this case.
TEST(StoredResults, OfAnUnsteadyGasAreKnownToABatch) {
  const Workspace work;
  work.write("gas.toml", contents(fs::path(BRUIT_STORED) / "gas_1/case.toml"));
  ASSERT_EQ(work.bruit({"batch", "gas.toml", "--out", "all", "--device", "cpu"}).status, 0);
  EXPECT_THAT(contents(work.path() / "all/gas/resolved.toml"), testing::StartsWith("# Inputs: 3a669d37\n"));
}

}  // namespace output_folder_test
}  // namespace
}  // namespace bruit::test
