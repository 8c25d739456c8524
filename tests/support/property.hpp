// The fixture of tests that give a reader random or damaged input.
#pragma once

#include <cmath>
#include <optional>
#include <random>

#include "support/case_files.hpp"
#include "support/mutations.hpp"

namespace bruit::test {

class Property : public CaseFile {
 protected:
  std::filesystem::path save(const std::string& name, const std::string& bytes) const {
    // Overwriting a file waits for the disk.
    std::filesystem::remove(folder.path() / name);
    return folder.write(name, bytes);
  }

  // Any other exception than an InputError fails the test, and so does a check that never got to run.
  template <class Read, class Check>
  void expect_of_mutations(const std::string& sound, int usual, Read read_bytes, Check check) {
    check(read_bytes(sound));
    int accepted = 0;
    for (int trial = 0; trial < trials(usual) && !HasFailure(); ++trial) {
      const std::string bytes = mutated(sound, random);
      SCOPED_TRACE(testing::PrintToString(bytes));
      std::optional<decltype(read_bytes(bytes))> result;
      EXPECT_NO_THROW(refusal([&] { result = read_bytes(bytes); }));
      if (result) {
        ++accepted;
        EXPECT_NO_THROW(check(*result));
      }
    }
    EXPECT_GT(accepted, 0) << sound;
  }

  // Its text holds every number, and the reader refuses those that are not finite.
  void expect_to_read_back(const AnyCase& setup) const {
    const std::string text = write_case(setup).text();
    EXPECT_EQ(write_case(parse_any_case(text, folder.path() / "case.toml", {})).text(), text);
  }

  void expect_of_file(const std::string& sound, const std::string& text) {
    expect_of_mutations(
        sound, 400,
        [&](const std::string& bytes) {
          save("table", bytes);
          return parse_any_case(text, folder.path() / "case.toml", {});
        },
        [&](const AnyCase& setup) { expect_to_read_back(setup); });
  }

  double any_number() {
    return std::uniform_real_distribution(-1.0, 1.0)(random) *
           std::pow(10, static_cast<int>(random() % 25) - 12);
  }

  std::mt19937 random = seeded();
};

}  // namespace bruit::test
