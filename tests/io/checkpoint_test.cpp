#include "io/checkpoint.hpp"

#include <zlib.h>

#include <cstring>

#include "support/files.hpp"
#include "support/mutations.hpp"

namespace bruit::io {
namespace {

class CheckpointFile : public testing::Test {
 protected:
  static constexpr std::int64_t first_bytes = 1000;

  static void list(parallel::Archive& archive, std::string& first, std::string& second) {
    archive.slices = {{"first", compute::Device::cpu(1), first.data(), first.size()},
                      {"second", compute::Device::cpu(1), second.data(), second.size()}};
  }

  void write(const parallel::Team& team) {
    parallel::Archive archive;
    archive.numbers["time"] = {0.25, 3};
    archive.texts["case"] = "pipe";
    list(archive, first, second);
    write_checkpoint(file, archive, team);
  }

  void expect_the_arrays(const parallel::Team& team) const {
    Checkpoint checkpoint(file);
    std::string one(first.size(), ' ');
    std::string other(second.size(), ' ');
    list(checkpoint.archive(), one, other);
    checkpoint.restore(team);
    EXPECT_EQ(one, first);
    EXPECT_EQ(other, second);
  }

  // A second part that says what this one says, except that it has 5 GiB of the first array. It writes
  // nothing, which leaves a hole that takes no room on the disk.
  struct HugeNeighbour : parallel::Transport {
    std::vector<std::byte> gather(std::span<const std::byte> mine) override {
      std::vector<std::int64_t> words(mine.size() / 4);
      const auto half = std::ssize(words) / 2;
      std::memcpy(words.data(), mine.data(), mine.size());
      std::replace_copy(words.begin(), words.begin() + half, words.begin() + half, first_bytes,
                        std::int64_t{5} << 30);
      const std::span<const std::byte> both = std::as_bytes(std::span(words));
      return {both.begin(), both.end()};
    }
    void send(const compute::Device&, std::span<const parallel::Parcel>) override {}
    void receive(const compute::Device&, std::span<const parallel::Parcel>) override {}
  };

  test::Scratch scratch;
  std::filesystem::path file = scratch.path() / "checkpoint.bruit";
  std::string first = std::string(first_bytes, 'a');
  std::string second = "the second array";
};

TEST_F(CheckpointFile, Over4GiBReadsBack) {
  const parallel::Team team(0, 2, std::make_shared<HugeNeighbour>());
  write(team);
  EXPECT_GT(std::filesystem::file_size(file), std::uint64_t{5} << 30);
  expect_the_arrays(team);
}

// The preamble is made to agree with each damaged index, so that the damage reaches the parser.
TEST_F(CheckpointFile, WithAnyIndexIsRefusedOrGivesItsArrays) {
  constexpr std::size_t checksum_at = 12;
  constexpr std::size_t length_at = 24;
  write({});
  const std::string sound = test::contents(file);
  const std::size_t start = 32 + first.size() + second.size();
  std::mt19937 random = test::seeded();
  int refused = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const std::string index = test::mutated(sound.substr(start), random);
    const std::int64_t length = std::ssize(index);
    const auto checksum =
        static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(index.data()), length));
    std::string bytes = sound.substr(0, start) + index;
    std::memcpy(&bytes[checksum_at], &checksum, sizeof checksum);
    std::memcpy(&bytes[length_at], &length, sizeof length);
    std::filesystem::remove(file);
    scratch.write(file, bytes);
    refused += test::refusal([&] { expect_the_arrays({}); }).starts_with(file.string()) ? 1 : 0;
  }
  EXPECT_TRUE(refused > 0 && refused < 1000) << refused;
}

}  // namespace
}  // namespace bruit::io
