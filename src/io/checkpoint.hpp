// An Archive as one file, which all parts write and read together. docs/checkpoints.md gives the format.
#pragma once

#include <cstdint>
#include <filesystem>

#include "parallel/archive.hpp"
#include "parallel/team.hpp"

namespace bruit::io {

// Throws ResourceError if the disk is full.
void write_checkpoint(const std::filesystem::path& file, const parallel::Archive& archive,
                      const parallel::Team& team);

// Whether the file starts as a checkpoint does, whole or not.
bool is_checkpoint(const std::filesystem::path& file);

// Both steps throw InputError for a file that is damaged, or is no checkpoint.
class Checkpoint {
 public:
  explicit Checkpoint(std::filesystem::path file);

  // With the file's numbers and texts, ready for keep().
  parallel::Archive& archive() { return archive_; }
  // Fills the slices that keep() has listed.
  void restore(const parallel::Team& team);

 private:
  struct Array {
    std::int64_t offset = 0;
    std::int64_t bytes = 0;
    std::uint32_t checksum = 0;
  };

  std::filesystem::path file_;
  parallel::Archive archive_;
  std::map<std::string, Array> arrays_;
};

}  // namespace bruit::io
