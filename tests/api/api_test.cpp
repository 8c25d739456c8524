// What only a C++ host can see of the library. tests/python covers the rest, through the module.
#include <omp.h>

#include <csignal>
#include <thread>

#include "bruit/bruit.hpp"
#include "support/files.hpp"
#include "support/small_cases.hpp"

namespace bruit::test {
namespace {

using testing::ElementsAre;

class Library : public testing::Test {
 protected:
  Scratch scratch;
  Case setup = Case::parse(steady_pipe(), "pipe.toml", {"time.steps=64"});
  Options options = {.out = scratch.path(), .device = "cpu", .log = nullptr};
};

TEST_F(Library, TakesLabelsByNumberAndByName) {
  const auto seen = [](const InspectOptions& flags) {
    return inspect({BRUIT_FAULTS "/shapes/slicer-layers/two.seg.nrrd"}, "mm", flags).json();
  };
  EXPECT_EQ(seen({.named_labels = {"lumen"}}), seen({.labels = {1}}));
  EXPECT_EQ(seen({.labels = {1}, .named_labels = {"vessel"}}), seen({.named_labels = {"1-2"}}));
  EXPECT_NE(seen({.labels = {2}}), seen({.labels = {1}}));
}

TEST_F(Library, LeavesItsHostAsItWas) {
  const auto handlers = [] {
    std::vector<void (*)(int)> found;
    for (int number = 1; number < SIGRTMIN; ++number) {
      struct sigaction action = {};
      sigaction(number, nullptr, &action);
      found.push_back(action.sa_handler);
    }
    return found;
  };
  const auto before = handlers();
  const int threads = omp_get_max_threads();
  options.threads = threads + 1;
  EXPECT_EQ(run(setup, options).status(), "finished");
  EXPECT_EQ(handlers(), before);
  EXPECT_EQ(omp_get_max_threads(), threads);
}

TEST_F(Library, AsksOnTheCallersThreadAndStopsEveryPart) {
  std::vector<std::thread::id> callers;
  options.device = "cpu,cpu";
  options.progress = [&](std::int64_t, std::int64_t) {
    callers.push_back(std::this_thread::get_id());
    return false;
  };
  EXPECT_EQ(run(setup, options).status(), "interrupted");
  EXPECT_THAT(callers, ElementsAre(std::this_thread::get_id()));
  options.progress = {};
  EXPECT_EQ(resume(setup, options).summary().number("/grid/steps"), 64);
}

TEST_F(Library, NamesWhatIsMissing) {
  const Results results = run(setup, options);
  const Summary& summary = results.summary();
  EXPECT_THAT(summary.keys("/openings"), ElementsAre("pipe_start", "pipe_end"));
  EXPECT_TRUE(summary.has("/grid/steps"));
  EXPECT_FALSE(summary.has("/grid/steps/none"));
  for (const char* pointer : {"/status", "/grid/none", "grid/steps", "/warnings/9", "/~"}) {
    EXPECT_THROW(summary.number(pointer), std::out_of_range) << pointer;
  }
  EXPECT_THROW(summary.text("/grid/steps"), std::out_of_range);
  EXPECT_THROW(results.table("openings")["none"], std::out_of_range);
  EXPECT_THAT(refusal([&] { setup.with_overrides({"grid.spaceing=1 mm"}); }),
              testing::HasSubstr("grid.spaceing"));
}

}  // namespace
}  // namespace bruit::test
