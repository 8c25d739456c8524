// A folder that takes results, and harms nothing else in it.
//
// A hidden file in it lists each file that Bruit has written there, with a checksum. Only a file that still
// matches its entry is ever replaced or removed. The same file carries the lock that keeps a second command
// out.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string_view>

#include "parallel/team.hpp"

namespace bruit {

// Of a whole table, and of any other file's size and its first and last MiB, since frames are slow to read.
std::uint32_t file_checksum(const std::filesystem::path& file);

// Every part makes the same calls, and the leading one carries them out. Names are paths within the folder.
class OutputFolder {
 public:
  using Checksums = std::map<std::string, std::uint32_t>;
  enum class Access { write, look };

  // To write, it makes the folder and locks it, and throws InputError if it is in use or cannot be written
  // to. If nothing is written, no trace is left. A command other than a run names its `main_file`, and has a
  // list and a lock of that name.
  explicit OutputFolder(std::filesystem::path path, parallel::Team team = {}, Access access = Access::write,
                        const std::string& main_file = "");
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  const std::filesystem::path& path() const { return path_; }
  const parallel::Team& team() const { return team_; }
  // The files that are still as Bruit wrote them. Only the leading part has any.
  Checksums own_files() const;

  // Throws InputError if it is itself one of the inputs.
  void refuse_if_among(const std::vector<std::filesystem::path>& inputs) const;
  // Throws InputError if any other file has one of these names, or if one of the `inputs` may be replaced.
  void claim(const std::vector<std::string>& names, const std::vector<std::filesystem::path>& inputs = {});

  // Files are written aside, and take their places whole and once they are on the disk. All three throw
  // ResourceError if that is full. Every part calls the last one's `write`, which fills the folder it is
  // given.
  void write(const std::string& name, std::string_view text);
  void write_file(const std::string& name,
                  const std::function<void(const std::filesystem::path& file)>& write);
  Checksums write_together(const std::string& subfolder,
                           const std::function<void(const std::filesystem::path& folder)>& write);
  // Moves all files in `source` to the subfolder, as Bruit's own.
  Checksums take_in(const std::filesystem::path& source, const std::filesystem::path& subfolder);

  // Both also remove a subfolder that they empty.
  void move(const std::string& name, const std::string& new_name);
  void remove(const std::string& name);
  // Starts a new list if none of its files is left.
  void tidy_list();

  // This name, or the first that is free among those with a number before its ending.
  std::string free_name(const std::filesystem::path& name) const;

 private:
  bool holds_list() const;
  void lock();
  void read_list();
  void save_list();
  bool is_own(const std::string& name) const;
  std::filesystem::path make_draft_folder(const std::filesystem::path& subfolder);

  std::filesystem::path path_;
  parallel::Team team_;
  std::filesystem::path list_;
  int descriptor_ = -1;
  std::vector<std::filesystem::path> made_;  // the folders that were missing, innermost first
  std::map<std::string, std::set<std::uint32_t>> listed_;
  std::string unsaved_;  // entries that the list's file lacks
};

}  // namespace bruit
