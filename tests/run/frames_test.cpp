// Frames last as long as the checkpoint that lists them, and each costs the same.
#include <gtest/gtest.h>

#include <filesystem>
#include <set>
#include <sstream>
#include <string>

#include "support/disk_shim.hpp"

namespace bruit::test {
namespace {
namespace frames_test {

namespace fs = std::filesystem;
using testing::HasSubstr;

const std::string filmed_box = R"(
  geometry = { box = [12, 6], unit = "mm" }
  inlets.in = { side = "x-", speed = "1 mm/s" }
  outlets.out.side = "x+"
  grid.spacing = "1 mm"
  time = { step = "10 ms", steps = 6 }
  output = { fields = "20 ms", report = false }
)";

fs::path stop_at_once(const Workspace& work, const Launch& launch, const std::string& speed) {
  const Result run = work.attempt(filmed_box, {"inlets.in.speed=" + speed, "time.wall_limit=1 us"}, launch);
  EXPECT_EQ(run.status, 5) << run.err;
  return run.folder;
}

void expect_resumed_as(const Workspace& work, const Result& wanted, const std::string& speed = "1 mm/s") {
  const Result run = work.solve(filmed_box, {"inlets.in.speed=" + speed}, disk::shimmed().resumed());
  EXPECT_THAT(run.err, testing::Not(HasSubstr("gone")));
  EXPECT_EQ(run.frames().size(), 4);
  EXPECT_TRUE(run.frames() == wanted.frames());
}

// Frames hold their points in the order of their parts, so these must be the same.
Result resumed_straight_away(const Workspace& work, const Launch& launch,
                             const std::string& speed = "1 mm/s") {
  stop_at_once(work, launch, speed);
  return work.solve(filmed_box, {"inlets.in.speed=" + speed}, Launch().resumed());
}

TEST(ForgottenResume, LosesNothingHoweverOftenAndWithWhateverParts) {
  const Workspace work;
  const fs::path folder = stop_at_once(work, parts(2), "1 mm/s");
  stop_at_once(work, parts(3), "2 mm/s");
  stop_at_once(work, parts(1), "3 mm/s");

  const Workspace first;
  fs::rename(folder / "checkpoint.earlier.1.bruit", folder / "checkpoint.bruit");
  expect_resumed_as(work, resumed_straight_away(first, parts(2)));
  const Workspace second;
  fs::rename(folder / "checkpoint.earlier.bruit", folder / "checkpoint.bruit");
  expect_resumed_as(work, resumed_straight_away(second, parts(3), "2 mm/s"), "2 mm/s");
  EXPECT_FALSE(fs::exists(folder / "fields/earlier"));
}

TEST(ForgottenResume, LosesNothingIfKilledWhileItSetsFramesAside) {
  const Workspace whole;
  const Result wanted = resumed_straight_away(whole, parts(2));
  const Workspace start;
  const fs::path stopped = stop_at_once(start, parts(2), "1 mm/s");
  const Workspace work;
  const fs::path folder = work.path() / "case.out";
  int change = 0;
  for (bool is_aside = false; !is_aside;) {
    SCOPED_TRACE(++change);
    disk::copy_over(stopped, folder);
    ASSERT_EQ(work.attempt(filmed_box, {}, disk::killed_at(change)).status, disk::killed);
    is_aside = fs::exists(folder / "checkpoint.earlier.bruit");
    if (is_aside) {
      fs::rename(folder / "checkpoint.earlier.bruit", folder / "checkpoint.bruit");
    }
    expect_resumed_as(work, wanted);
  }
  EXPECT_GT(change, 6);
}

TEST(ForgottenResume, IsMadeGoodDespiteAKillAtAnyChange) {
  const Workspace whole;
  const Result wanted = resumed_straight_away(whole, parts(2));
  const Workspace start;
  const fs::path stopped = stop_at_once(start, parts(2), "1 mm/s");
  stop_at_once(start, parts(1), "2 mm/s");
  fs::rename(stopped / "checkpoint.earlier.bruit", stopped / "checkpoint.bruit");
  const Workspace work;
  int change = 0;
  for (int status = disk::killed; status == disk::killed;) {
    SCOPED_TRACE(++change);
    disk::copy_over(stopped, work.path() / "case.out");
    status = work.attempt(filmed_box, {}, disk::killed_at(change).resumed()).status;
    expect_resumed_as(work, wanted);
  }
  EXPECT_GT(change, 15);
}

TEST(FrameFiles, ThatAreGoneOrChangedAreLeftOutWithAWarning) {
  const Workspace work;
  const fs::path folder = work.solve(filmed_box, {"time.steps=4"}).folder;
  fs::remove(folder / "fields/frame_00000.vtu");
  work.write(folder / "fields/frame_00001.vtu", "mine\n");
  const Result run = work.solve(filmed_box, {}, Launch().resumed());
  EXPECT_THAT(run.err, HasSubstr("2 of the frames"));
  EXPECT_EQ(run.frames().size(), 2);
  EXPECT_EQ(contents(folder / "fields/frame_00001.vtu"), "mine\n");
}

TEST(FrameFiles, AreOnTheDiskBeforeWhateverListsThem) {
  const Workspace work;
  const Result run =
      work.solve(filmed_box, {"output.checkpoints=1 us"}, disk::shimmed({"SHIM_LOG=log"}, parts(2)));
  std::set<fs::path> flushed;
  std::set<fs::path> placed;
  bool has_unflushed_names = false;
  int checkpoints = 0;
  std::istringstream log(contents(work.path() / "log"));
  for (std::string call, path; log >> call >> path;) {
    if (call == "flush") {
      flushed.insert(path);
      has_unflushed_names = has_unflushed_names && !path.ends_with("/fields");
      continue;
    }
    EXPECT_EQ(flushed.erase(path), 1) << path;
    log >> path;
    placed.insert(path);
    if (path.find("/frame_") != std::string::npos) {
      has_unflushed_names = true;
    } else {
      EXPECT_FALSE(has_unflushed_names) << path;
    }
    checkpoints += path.ends_with("checkpoint.bruit") ? 1 : 0;
  }
  EXPECT_GT(checkpoints, 1);
  // So no file is ever seen half written.
  for (const auto& [name, bytes] : disk::files_in(run.folder)) {
    EXPECT_TRUE(bytes.empty() || name == ".bruit-files" || placed.contains(fs::canonical(run.folder / name)))
        << name;
  }
}

TEST(FrameFiles, DoNotEachRewriteTheIndex) {
  const Workspace work;
  const Result run =
      work.solve(filmed_box, {"time.steps=999", "output.fields=10 ms"}, disk::shimmed({"SHIM_LOG=log"}));
  EXPECT_THAT(contents(run.folder / "fields.pvd"), HasSubstr("frame_00999"));
  int indexes = 0;
  std::istringstream log(contents(work.path() / "log"));
  for (std::string word; log >> word;) {
    indexes += word.ends_with("case.out/fields.pvd") ? 1 : 0;
  }
  EXPECT_GT(indexes, 10);
  EXPECT_LT(indexes, 200);
}

}  // namespace frames_test
}  // namespace
}  // namespace bruit::test
