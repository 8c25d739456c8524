#include "run/output_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <sstream>
#include <utility>

#include "io/bytes.hpp"
#include "io/checkpoint.hpp"
#include "io/write_text.hpp"
#include "run/result_names.hpp"

namespace bruit {
namespace {

namespace fs = std::filesystem;

// Removes a folder of drafts, whatever became of them.
struct DraftFolder {
  fs::path path;

  ~DraftFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }
};

[[noreturn]] void refuse_as_unwritable(const fs::path& folder, const std::error_code& error) {
  if (error == std::errc::no_space_on_device || error.value() == EDQUOT) {
    throw ResourceError(fmt::format("{}: cannot be written to, because the disk is full", folder.string()));
  }
  throw InputError(
      fmt::format("--out {}: this is not a folder that can be written to; name another", folder.string()));
}

void make_folders(const fs::path& folder) {
  std::error_code error;
  if (fs::create_directories(folder, error); error) {
    throw ResourceError(fmt::format("{}: cannot be written: {}", folder.string(), error.message()));
  }
}

// A name may hold any other character.
std::string entry_text(std::uint32_t checksum, const std::string& name) {
  return '\0' + fmt::format("{} {}", checksum, name);
}

bool is_taken(const fs::path& place) {
  std::error_code is_missing;
  return fs::exists(fs::symlink_status(place, is_missing));
}

// Of a file that has gone.
void remove_empty_parents(const fs::path& folder, const fs::path& name) {
  for (fs::path parent = name.parent_path(); !parent.empty() && rmdir((folder / parent).c_str()) == 0;) {
    parent = parent.parent_path();
  }
}

}  // namespace

std::uint32_t file_checksum(const fs::path& file) {
  std::error_code is_missing;
  const std::uintmax_t size = fs::file_size(file, is_missing);
  const std::uintmax_t most = file.extension() == ".csv" ? size : 2 << 20;
  std::string bytes(is_missing ? 0 : std::min(size, most), '\0');
  const auto half = std::ssize(bytes) / 2;
  const auto rest = std::ssize(bytes) - half;
  std::ifstream in(file, std::ios::binary);
  in.read(bytes.data(), half).seekg(-rest, std::ios::end).read(bytes.data() + half, rest);
  return io::checksum_of(bytes, static_cast<std::uint32_t>(size));
}

OutputFolder::OutputFolder(fs::path path, parallel::Team team, Access access, const std::string& main_file)
    : path_(std::move(path)),
      team_(std::move(team)),
      list_(path_ / ((main_file.empty() ? "" : '.' + main_file) + ".bruit-files")) {
  if (team_.leads() && access == Access::write) {
    lock();
  }
  if (team_.leads()) {
    read_list();
  }
}

OutputFolder::~OutputFolder() {
  if (descriptor_ < 0) {
    return;
  }
  if (lseek(descriptor_, 0, SEEK_END) == 0) {
    unlink(list_.c_str());
  }
  // A child of a program that holds Bruit may have inherited the descriptor.
  flock(descriptor_, LOCK_UN);
  close(descriptor_);
  for (const fs::path& folder : made_) {
    rmdir(folder.c_str());
  }
}

bool OutputFolder::holds_list() const {
  struct stat held = {};
  struct stat named = {};
  return fstat(descriptor_, &held) == 0 && stat(list_.c_str(), &named) == 0 && held.st_ino == named.st_ino;
}

void OutputFolder::lock() {
  for (fs::path folder = fs::absolute(path_); !is_taken(folder); folder = folder.parent_path()) {
    made_.push_back(folder);
  }
  // The last holder may remove the list between the opening and the locking.
  while (!holds_list()) {
    close(descriptor_);
    std::error_code error;
    fs::create_directories(path_, error);
    descriptor_ = open(list_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (descriptor_ < 0) {
      refuse_as_unwritable(path_, error ? error : std::error_code(errno, std::generic_category()));
    }
    // A file system without locks gives another error, and must not stop the run.
    if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      close(std::exchange(descriptor_, -1));
      throw InputError(fmt::format(
          "{}: this is in use by another run; wait for that to end, or name another --out", path_.string()));
    }
  }
}

void OutputFolder::read_list() {
  std::ifstream list(list_);
  for (std::string line; std::getline(list, line, '\0');) {
    std::uint32_t checksum = 0;
    std::string name;
    std::istringstream entry(line);
    if (std::getline((entry >> checksum).ignore(), name, '\0') && !name.starts_with('/') &&
        std::ranges::count(fs::path(name), "..") == 0) {
      listed_[name].insert(checksum);
    }
  }
}

void OutputFolder::save_list() {
  if (unsaved_.empty()) {
    return;
  }
  if (::write(descriptor_, unsaved_.data(), unsaved_.size()) != std::ssize(unsaved_)) {
    throw ResourceError(fmt::format("{}: cannot be written; check that the disk has room", list_.string()));
  }
  unsaved_.clear();
  io::flush_to_disk(list_);
}

// Replacing a link to a checkpoint loses nothing.
bool OutputFolder::is_own(const std::string& name) const {
  const auto entry = listed_.find(name);
  std::error_code is_missing;
  return entry != listed_.end() && fs::is_regular_file(path_ / name, is_missing) &&
         (name.ends_with(".bruit") ||
          (!fs::is_symlink(path_ / name) && entry->second.contains(file_checksum(path_ / name))));
}

OutputFolder::Checksums OutputFolder::own_files() const {
  Checksums files;
  for (const auto& [name, checksums] : listed_) {
    if (is_own(name)) {
      files[name] = file_checksum(path_ / name);
    }
  }
  return files;
}

void OutputFolder::refuse_if_among(const std::vector<fs::path>& inputs) const {
  std::error_code is_missing;
  for (const fs::path& input : inputs) {
    if (fs::equivalent(input, path_, is_missing)) {
      throw InputError(input.string() +
                       ": the results would mix with this folder's surfaces; name another --out");
    }
  }
}

void OutputFolder::claim(const std::vector<std::string>& names, const std::vector<fs::path>& inputs) {
  if (!team_.leads()) {
    return;
  }
  refuse_if_among(inputs);
  std::vector<std::string> adopted =
      listed_.empty() ? unlisted_results(path_, names) : std::vector<std::string>();
  // Users move checkpoints about, and one says itself what it is.
  std::ranges::copy_if(names, std::back_inserter(adopted),
                       [&](const std::string& name) { return io::is_checkpoint(path_ / name); });
  for (const std::string& name : adopted) {
    unsaved_ += entry_text(*listed_[name].insert(file_checksum(path_ / name)).first, name);
  }
  std::error_code is_missing;
  for (const fs::path& input : inputs) {
    const auto is_named = [&](const std::string& name) {
      return fs::equivalent(input, path_ / name, is_missing);
    };
    const auto is_input = [&](const auto& entry) { return is_named(entry.first) && is_own(entry.first); };
    if (std::ranges::any_of(names, is_named) || std::ranges::any_of(listed_, is_input)) {
      throw InputError(input.string() +
                       ": the results would replace this file, which the run reads; name another --out");
    }
  }
  for (const std::string& name : names) {
    const fs::path subfolder = path_ / fs::path(name).parent_path();
    const bool is_blocked = is_taken(subfolder) && !fs::is_directory(subfolder, is_missing);
    if (is_blocked || (is_taken(path_ / name) && !is_own(name))) {
      throw InputError(
          fmt::format("{}: this is not an earlier result, or has been changed since, and a result would "
                      "replace it; move it, or name another --out",
                      (is_blocked ? subfolder : path_ / name).string()));
    }
  }
}

// Beside the files' places, since a subfolder may be a link to another disk.
fs::path OutputFolder::make_draft_folder(const fs::path& subfolder) {
  fs::path folder = path_ / subfolder / list_.filename() += ".drafts";
  if (team_.leads()) {
    if (!holds_list() && is_taken(list_)) {
      throw ResourceError(path_.string() + ": this has gone, and another run has taken its place");
    }
    lock();
    fs::remove_all(folder);
    make_folders(folder);
  }
  return folder;
}

void OutputFolder::write(const std::string& name, std::string_view text) {
  write_file(name, [&](const fs::path& file) { io::write_text(file, text); });
}

void OutputFolder::write_file(const std::string& name, const std::function<void(const fs::path&)>& write) {
  if (team_.leads()) {
    const DraftFolder drafts = {make_draft_folder(fs::path(name).parent_path())};
    write(drafts.path / fs::path(name).filename());
    take_in(drafts.path, fs::path(name).parent_path());
  }
}

OutputFolder::Checksums OutputFolder::write_together(const std::string& subfolder,
                                                     const std::function<void(const fs::path&)>& write) {
  const fs::path folder = make_draft_folder(subfolder);
  const DraftFolder drafts = {team_.leads() ? folder : fs::path()};
  team_.wait_for_all();
  write(folder);
  team_.wait_for_all();
  return team_.leads() ? take_in(folder, subfolder) : Checksums();
}

// A file is listed before it takes its place, so a kill at any moment leaves none that is unlisted.
OutputFolder::Checksums OutputFolder::take_in(const fs::path& source, const fs::path& subfolder) {
  Checksums files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(source)) {
    if (entry.is_regular_file()) {
      io::flush_to_disk(entry);
      files[subfolder / entry.path().lexically_relative(source)] = file_checksum(entry);
    }
  }
  for (const auto& [name, checksum] : files) {
    // Someone has put a file here since the name was claimed.
    if (is_taken(path_ / name) && !is_own(name)) {
      fs::rename(path_ / name, path_ / free_name(name));
    }
    listed_[name].insert(checksum);
    unsaved_ += entry_text(checksum, name);
  }
  save_list();
  std::set<fs::path> changed = {path_, path_ / subfolder};
  for (const auto& [name, checksum] : files) {
    make_folders(*changed.insert((path_ / name).parent_path()).first);
    fs::rename(source / fs::path(name).lexically_relative(subfolder), path_ / name);
  }
  std::ranges::for_each(changed, io::flush_to_disk);
  return files;
}

void OutputFolder::move(const std::string& name, const std::string& new_name) {
  if (team_.leads()) {
    save_list();
    make_folders((path_ / new_name).parent_path());
    fs::rename(path_ / name, path_ / new_name);
    remove_empty_parents(path_, name);
  }
}

void OutputFolder::remove(const std::string& name) {
  if (is_own(name)) {
    save_list();
    fs::remove(path_ / name);
    remove_empty_parents(path_, name);
  }
}

void OutputFolder::tidy_list() {
  if (team_.leads() && own_files().empty() && ftruncate(descriptor_, 0) == 0) {
    listed_.clear();
  }
}

std::string OutputFolder::free_name(const fs::path& name) const {
  fs::path found = name;
  for (int number = 1; is_taken(path_ / found); ++number) {
    found = fs::path(name).replace_extension(fmt::format(".{}{}", number, name.extension().string()));
  }
  return found;
}

}  // namespace bruit
