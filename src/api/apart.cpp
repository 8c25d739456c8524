#include "api/apart.hpp"

#include <clocale>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "compute/stopwatch.hpp"

namespace bruit::api {
namespace {

// Carries the work's questions to the host's thread, and the answers back.
class Relay {
 public:
  bool ask(std::int64_t done, std::int64_t expected) {
    std::unique_lock lock(mutex_);
    if (goes_on_ && watch_.seconds() >= next_) {
      question_.emplace(done, expected);
      changed_.notify_all();
      changed_.wait(lock, [&] { return !question_; });
      next_ = watch_.seconds() + 0.1;
    }
    return goes_on_;
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
    changed_.notify_all();
  }

  void answer_until_closed(const Progress& answer) {
    std::unique_lock lock(mutex_);
    for (;;) {
      changed_.wait(lock, [&] { return question_ || is_closed_; });
      if (!question_) {
        return;
      }
      goes_on_ = answer(question_->first, question_->second);
      question_.reset();
      changed_.notify_all();
    }
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<std::pair<std::int64_t, std::int64_t>> question_;
  bool goes_on_ = true;
  bool is_closed_ = false;
  compute::Stopwatch watch_;
  double next_ = 0;
};

}  // namespace

void apart(const Progress& progress, const std::function<void(const Progress&)>& work) {
  // The host's locale may have a decimal comma, which C libraries would then expect in their files.
  static const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
  Relay relay;
  std::exception_ptr of_work;
  std::exception_ptr of_progress;
  std::jthread thread([&] {
    uselocale(plain);
    try {
      work([&](std::int64_t done, std::int64_t expected) { return !progress || relay.ask(done, expected); });
    } catch (...) {
      of_work = std::current_exception();
    }
    relay.close();
  });
  relay.answer_until_closed([&](std::int64_t done, std::int64_t expected) {
    try {
      return progress(done, expected);
    } catch (...) {
      of_progress = std::current_exception();
      return false;
    }
  });
  thread.join();
  // The work's own comes first: it may say that the checkpoint could not be written.
  if (of_work || of_progress) {
    std::rethrow_exception(of_work ? of_work : of_progress);
  }
}

}  // namespace bruit::api
