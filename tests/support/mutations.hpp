// Seeded damage to files, for tests of what must hold for any input.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <iostream>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace bruit::test {

// The same numbers in every run, unless --gtest_shuffle asks for others. With --gtest_repeat, that fuzzes.
inline std::mt19937 seeded() {
  return std::mt19937(GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 1);
}

// The usual count, times $BRUIT_TRIALS for a long run.
inline int trials(int usual) {
  const char* factor = std::getenv("BRUIT_TRIALS");
  return usual * (factor != nullptr ? std::stoi(factor) : 1);
}

// With one to three bytes, words or stretches changed, lost or repeated.
inline std::string mutated(std::string bytes, std::mt19937& random) {
  constexpr auto words = std::to_array<std::string_view>(
      {"0",          "-", "-1", "1e308", "e-320", "e300", "nan",  "inf",  "99999999999999999999",
       "2147483648", ".", ",",  ";",     " ",     "\t",   "\n",   "\r",   "\"",
       "'",          "#", "//", "%",     "(",     ")",    "[",    "]",    "{",
       "}",          "=", "*",  "^",     "/",     "^9",   "\xC2", "\xB3", "sep=",
       "true"});
  for (auto left = 1 + random() % 3; left > 0; --left) {
    const std::size_t at = random() % (bytes.size() + 1);
    const std::size_t length = random() % (random() % 4 == 0 ? 60 : 4);
    switch (random() % 6) {
      case 0:
        bytes.replace(at, 1, 1, static_cast<char>(random()));
        break;
      case 1:
        bytes.erase(at, random() % 8 == 0 ? std::string::npos : length);
        break;
      case 2:
        bytes.insert(at, bytes.substr(random() % (bytes.size() + 1), length));
        break;
      case 3:
        bytes.replace(at, 1, 1, static_cast<char>('0' + random() % 10));
        break;
      default:
        bytes.replace(at, length % 4, words[random() % words.size()]);
    }
  }
  return bytes;
}

// Gives `use` mutations of the sound files in turn. It must take some, and refuse many with an InputError.
// Nothing else may be thrown.
template <class Use>
void expect_read_or_refused(std::string_view name, const std::vector<std::string>& sound, int usual,
                            Use use) {
  std::mt19937 random = seeded();
  const int count = trials(usual);
  int refused = 0;
  for (int trial = 0; trial < count; ++trial) {
    const std::string bytes = mutated(sound[trial % sound.size()], random);
    try {
      use(bytes);
    } catch (const InputError&) {
      ++refused;
    } catch (const std::exception& error) {
      ADD_FAILURE() << error.what();
    }
    ASSERT_FALSE(testing::Test::HasFailure()) << name << ": " << testing::PrintToString(bytes);
  }
  EXPECT_GT(refused, count / 5) << name;
  EXPECT_LT(refused, count) << name;
  std::cout << name << ": " << refused << " of " << count << " mutations were refused" << '\n' << std::flush;
}

}  // namespace bruit::test
