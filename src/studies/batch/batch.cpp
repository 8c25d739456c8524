#include "studies/batch/batch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <variant>

#include "case/text.hpp"
#include "lattice/load_shape.hpp"
#include "models/vessel/case/assign_conditions.hpp"
#include "run/loop.hpp"
#include "run/progress_bar.hpp"
#include "run/stop_signals.hpp"
#include "studies/runs/run_once.hpp"

namespace bruit::studies {
namespace {

namespace fs = std::filesystem;

// Whatever goes wrong goes into the row. Only a lack of resources that may pass is thrown on.
template <class Work>
void noting_errors(BatchRow& row, bool is_last_try, Work work) {
  const auto note = [&](RowError error_kind, std::string message) {
    if (error_kind == RowError::out_of_resources && !is_last_try) {
      throw ResourceError(message);
    }
    for (const std::string& setting : row.overrides) {
      message = replaced(std::move(message), "--set " + setting.substr(0, setting.find('=')) + ':',
                         row.origin + ':');
    }
    row.error_kind = error_kind;
    row.message = std::move(message);
  };
  try {
    work();
  } catch (const InputError& error) {
    note(RowError::invalid, error.what());
  } catch (const ResourceError& error) {
    note(RowError::out_of_resources, error.what());
  } catch (const std::bad_alloc&) {
    note(RowError::out_of_resources, "out of memory; use a coarser grid");
  } catch (const std::exception& error) {
    note(RowError::error, error.what());
  }
}

class Batch {
 public:
  Batch(const BatchOptions& options, std::FILE* log)
      : options_(options),
        log_(log),
        rows_(read_rows(options, log)),
        folder_(options.folder, {},
                options.dry_run ? OutputFolder::Access::look : OutputFolder::Access::write,
                batch_table_name) {
    folder_.claim({batch_table_name}, options.inputs);
  }

  // All that can be known without a grid, or with one in a dry run. Finished cases get their figures.
  void check(const Context& context) {
    for (std::size_t k = 0; k < rows_.size(); ++k) {
      BatchRow& row = rows_[k];
      if (row.is_waiting()) {
        noting_errors(row, true, [&] { check_row(k, context); });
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

  void solve(const Devices& devices) {
    catch_stop_signals();
    folder_.write(batch_table_name, batch_csv(rows_));
    share_out(jobs_.size(), devices, options_.overlaps,
              [&](std::size_t job, const Context& context, const auto& take_turn, bool alone) {
                solve_row(jobs_[job], context, take_turn, alone);
              });
  }

  const std::vector<BatchRow>& rows() const { return rows_; }

 private:
  struct Pending {
    std::size_t row = 0;
    AnyCase setup;
  };

  void check_row(std::size_t k, const Context& context) {
    BatchRow& row = rows_[k];
    std::vector<std::string> overrides = row.overrides;
    overrides.insert(overrides.end(), options_.overrides.begin(), options_.overrides.end());
    AnyCase setup = read_any_case(row.file, overrides);
    OutputFolder(options_.folder / row.folder, {}, OutputFolder::Access::look)
        .claim({"resolved.toml"}, {row.file});
    row.figures = finished_run(setup, options_.folder / row.folder);
    if (row.figures) {
      return;
    }
    // Only a lattice's grid takes long to build.
    if (options_.dry_run || std::holds_alternative<aero::Case>(setup)) {
      make_model(setup, context);
    } else if (const auto* own = std::get_if<vessel::Case>(&setup)) {
      check_openings(*own);
    }
    jobs_.push_back({k, std::move(setup)});
  }

  // Rows often share a surface, which is then read once.
  void check_openings(const vessel::Case& setup) {
    vessel::Case bare;
    bare.geometry = setup.geometry;
    if (const std::string print = fingerprint(vessel::write_case(bare)); print != last_geometry_) {
      last_shape_ = lattice::load_vessel(setup);
      last_geometry_ = print;
    }
    vessel::assign_conditions(setup, vessel::lumens_in_use(setup, last_shape_).shape->openings());
  }

  void solve_row(const Pending& job, Context context, const TakeTurn& take_turn, bool alone) {
    // No other thread writes to this row.
    BatchRow row = rows_[job.row];
    const fs::path folder = options_.folder / row.folder;
    compute::Stopwatch watch;
    const auto announce = [&] {
      std::shared_ptr<void> turn = take_turn();
      watch = {};
      fmt::print(log_, "{}: started on {}\n", toml_string(row.name),
                 context.device.is_gpu() ? fmt::format("GPU {}", context.device.index()) : "the CPU");
      return turn;
    };
    noting_errors(row, alone, [&] {
      std::error_code reported_by_opening;
      fs::create_directories(folder, reported_by_opening);
      const std::unique_ptr<std::FILE, int (*)(std::FILE*)> own_log(
          std::fopen((folder / "run.log").c_str(), "a"), std::fclose);
      if (!own_log) {
        throw ResourceError(fmt::format("{}: cannot be written", (folder / "run.log").string()));
      }
      std::setvbuf(own_log.get(), nullptr, _IONBF, 0);
      context.log = own_log.get();
      row.figures = run_once(job.setup, {.folder = folder, .take_turn = announce}, context);
    });
    const std::scoped_lock lock(mutex_);
    fmt::print(log_, "{}: {} after {} ({} of {}){}\n", toml_string(row.name), row.status(),
               duration_text(watch.seconds()), ++ended_, jobs_.size(), row.figures ? "" : ": " + row.message);
    rows_[job.row] = std::move(row);
    folder_.write(batch_table_name, batch_csv(rows_));
  }

  const BatchOptions& options_;
  std::FILE* log_;
  std::vector<BatchRow> rows_;
  OutputFolder folder_;
  std::vector<Pending> jobs_;
  std::string last_geometry_;
  lattice::LoadedShape last_shape_;
  std::mutex mutex_;
  std::size_t ended_ = 0;
};

}  // namespace

std::vector<BatchRow> batch(const BatchOptions& options, const Devices& devices, std::FILE* log) {
  Batch cases(options, log);
  devices.with_parts(1).run([&](const Context& context) { cases.check(context); });
  if (!options.dry_run) {
    cases.solve(devices);
  }
  return cases.rows();
}

}  // namespace bruit::studies
