#include "study/studies/batch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "case/assign_conditions.hpp"
#include "case/text.hpp"
#include "compute/stopwatch.hpp"
#include "core/error.hpp"
#include "study/gas/gas_plan.hpp"
#include "study/load_shape.hpp"
#include "study/progress.hpp"
#include "study/results/output_folder.hpp"
#include "study/simulation.hpp"
#include "study/stop_signals.hpp"
#include "study/studies/batch/device_queue.hpp"
#include "study/studies/batch/read_rows.hpp"
#include "study/studies/fingerprint.hpp"
#include "study/studies/run_once.hpp"
#include "study/studies/study_folder.hpp"

namespace bruit::study {
namespace {

namespace fs = std::filesystem;

// Whatever goes wrong goes into the row. Only a lack of resources that may pass is thrown on.
template <class Work>
void noting_setbacks(BatchRow& row, bool is_last_try, Work work) {
  const auto note = [&](Setback setback, std::string message) {
    if (setback == Setback::out_of_resources && !is_last_try) {
      throw ResourceError(message);
    }
    for (const std::string& setting : row.overrides) {
      message = replaced(std::move(message), "--set " + setting.substr(0, setting.find('=')) + ':',
                         row.origin + ':');
    }
    row.setback = setback;
    row.message = std::move(message);
  };
  try {
    work();
  } catch (const InputError& error) {
    note(Setback::invalid, error.what());
  } catch (const ResourceError& error) {
    note(Setback::out_of_resources, error.what());
  } catch (const std::bad_alloc&) {
    note(Setback::out_of_resources, "out of memory; use a coarser grid");
  } catch (const std::exception& error) {
    note(Setback::error, error.what());
  }
}

class Batch {
 public:
  Batch(const BatchOptions& options, std::FILE* log)
      : options_(options), log_(log), rows_(read_rows(options, log)) {
    for (const fs::path& input : options.inputs) {
      refuse_to_replace_input(input, table_file());
    }
    const std::string header = batch_csv({});
    refuse_to_replace_others(table_file(), trimmed(header));
  }

  // All that can be known without a grid, or with one in a dry run. Finished cases get their figures.
  void check(const Worker& worker) {
    for (std::size_t k = 0; k < rows_.size(); ++k) {
      BatchRow& row = rows_[k];
      if (row.is_waiting()) {
        noting_setbacks(row, true, [&] { check_row(k, worker); });
      }
      if (!row.is_waiting() && !row.figures) {
        fmt::print(log_, "{}: {}: {}\n", toml_string(row.name), row.status(), row.message);
      }
    }
    const auto done =
        std::ranges::count_if(rows_, [](const BatchRow& row) { return row.figures.has_value(); });
    fmt::print(log_, "Cases      {} to run, {} done before, {} refused\n", jobs_.size(), done,
               rows_.size() - jobs_.size() - done);
  }

  void solve(const Crew& crew) {
    make_output_folder(options_.folder);
    catch_stop_signals();
    write_whole(table_file(), batch_csv(rows_));
    share_out(jobs_.size(), crew, options_.overlaps,
              [&](std::size_t job, const Worker& worker, const auto& take_turn, bool alone) {
                solve_row(jobs_[job], worker, take_turn, alone);
              });
  }

  const std::vector<BatchRow>& rows() const { return rows_; }

 private:
  struct Pending {
    std::size_t row = 0;
    AnyCase setup;
  };

  fs::path table_file() const { return options_.folder / batch_table_name; }

  void check_row(std::size_t k, const Worker& worker) {
    BatchRow& row = rows_[k];
    std::vector<std::string> overrides = row.overrides;
    overrides.insert(overrides.end(), options_.overrides.begin(), options_.overrides.end());
    AnyCase setup = read_any_case(row.file, overrides);
    refuse_to_replace_input(row.file, options_.folder / row.folder);
    row.figures = finished_run(setup, options_.folder / row.folder);
    if (row.figures) {
      return;
    }
    if (const GasCase* gas = std::get_if<GasCase>(&setup)) {
      plan_gas(*gas, worker);
    } else if (options_.dry_run) {
      plan_simulation(std::get<Case>(setup), worker);
    } else if (!std::get<Case>(setup).box) {
      check_openings(std::get<Case>(setup));
    }
    jobs_.push_back({k, std::move(setup)});
  }

  // Rows often share a surface, which is then read once.
  void check_openings(const Case& setup) {
    Case bare;
    bare.geometry = setup.geometry;
    if (const std::string print = fingerprint(bare); print != last_geometry_) {
      last_openings_ = load_vessel(setup).shape->openings();
      last_geometry_ = print;
    }
    assign_conditions(setup, last_openings_);
  }

  void solve_row(const Pending& job, const Worker& worker, const decltype(RunOptions::take_turn)& take_turn,
                 bool alone) {
    // No other thread writes to this row.
    BatchRow row = rows_[job.row];
    const fs::path folder = options_.folder / row.folder;
    compute::Stopwatch watch;
    const auto announce = [&] {
      std::shared_ptr<void> turn = take_turn();
      watch = {};
      fmt::print(log_, "{}: started on {}\n", toml_string(row.name),
                 worker.device.is_gpu() ? fmt::format("GPU {}", worker.device.index()) : "the CPU");
      return turn;
    };
    noting_setbacks(row, alone, [&] {
      make_output_folder(folder);
      const std::unique_ptr<std::FILE, int (*)(std::FILE*)> own_log(
          std::fopen((folder / "run.log").c_str(), "a"), std::fclose);
      if (!own_log) {
        throw ResourceError(fmt::format("{}: cannot be written", (folder / "run.log").string()));
      }
      std::setvbuf(own_log.get(), nullptr, _IONBF, 0);
      row.figures = run_once(job.setup, {.folder = folder, .take_turn = announce}, worker, own_log.get());
    });
    const std::scoped_lock lock(mutex_);
    fmt::print(log_, "{}: {} after {} ({} of {}){}\n", toml_string(row.name), row.status(),
               duration_text(watch.seconds()), ++ended_, jobs_.size(), row.figures ? "" : ": " + row.message);
    rows_[job.row] = std::move(row);
    write_whole(table_file(), batch_csv(rows_));
  }

  const BatchOptions& options_;
  std::FILE* log_;
  std::vector<BatchRow> rows_;
  std::vector<Pending> jobs_;
  std::string last_geometry_;
  std::vector<geometry::Opening> last_openings_;
  std::mutex mutex_;
  std::size_t ended_ = 0;
};

}  // namespace

std::vector<BatchRow> batch(const BatchOptions& options, const Crew& crew, std::FILE* log) {
  if (!crew.is_one_process()) {
    throw InputError(
        "batch shares out its cases in one process; use no launcher, and list devices with --device");
  }
  Batch cases(options, log);
  crew.with_parts(1).run([&](const Worker& worker) { cases.check(worker); });
  if (!options.dry_run) {
    cases.solve(crew);
  }
  return cases.rows();
}

}  // namespace bruit::study
