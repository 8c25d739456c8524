#include "models/aero/case/read_airfoil.hpp"

#include <fmt/core.h>

#include <numeric>

#include "blocks/airfoil_grid.hpp"
#include "case/text.hpp"
#include "core/extremes.hpp"
#include "support/files.hpp"
#include "support/property.hpp"

namespace bruit::test {
namespace {

using blocks::Block;
using blocks::Outline;
using testing::HasSubstr;

class ReadAirfoil : public testing::Test {
 protected:
  ReadAirfoil() {
    const Outline fine = blocks::naca_outline("naca2412");
    for (std::size_t k = 0; k < fine.size(); k += 20) {
      section.push_back(fine[k]);
    }
  }

  std::string lines(int first, int last, const std::string& form = "{} {}\n", double chord = 1) const {
    std::string text;
    for (int k = first, step = last > first ? 1 : -1; k != last + step; k += step) {
      text += fmt::format(fmt::runtime(form), chord * section[k].x, chord * section[k].y);
    }
    return text;
  }

  std::filesystem::path saved(const std::string& bytes) const { return scratch.write("input", bytes); }

  Scratch scratch;
  Outline section;
};

TEST_F(ReadAirfoil, ReadsEveryOrderAndSpelling) {
  for (const std::string& text : {
           lines(0, 40),
           "NACA 2412\n" + lines(40, 0, "  {:+}\t\t{}\n") + "\n\n",
           "\xEF\xBB\xBF" + lines(0, 40, "{},{}\r\n"),
           "2412\r41\r# x y z\r" + lines(0, 20, "{} {} 0\r") + lines(20, 40, "{} {} 0\r"),
           "NACA 2412\n 21. 21.\n\n" + lines(20, 0) + "\n" + lines(20, 40),
           "x;y\n" + replaced(lines(0, 40, "{};{}\n"), ".", ","),
           "\"x\",\"y\"\n" + lines(0, 40, "\"{}\",\"{}\"\n") + "\x1A",
           "NACA 2412\n-2.0 3.0 -2.5 3.5\n" + lines(0, 40),
           lines(20, 40) + lines(19, 0),
           lines(0, 20) + lines(40, 20),
           lines(0, 40) + "\n12.5% thick, 2% camber; see \"Soartech 8\n20 Nov 2005\n1 2\n",
           "Thickness 0.12\n" + lines(0, 40) + "Camber 0.02\n",
           lines(0, 40) + "0.12 thick\n",
           "Upper surface\n" + lines(20, 0) + "Lower surface\n" + lines(20, 40) + "The end",
           "No.,Y (mm),X (mm),Cp\n" + lines(0, 40, "7,{1},{0},0.3\n"),
       }) {
    EXPECT_EQ(aero::read_airfoil(saved(text)), section) << text;
  }
  const Outline large = aero::read_airfoil(saved(lines(0, 40, "{} {}\n", 100)));
  ASSERT_EQ(large.size(), 41);
  EXPECT_EQ(large[7], 100 * section[7]);
}

TEST_F(ReadAirfoil, RefusesWithTheCause) {
  const std::vector<std::array<std::string, 2>> cases{
      {"title\n", "0 points"},
      {"x,y\n#N/A,0.001\n" + lines(1, 40, "{},{}\n"), "line 2 has"},
      {lines(0, 35), "truncated"},
      {lines(0, 20), "truncated"},
      {"21 21\n" + lines(20, 0) + lines(20, 39), "announces 21 and 21"},
      {lines(0, 9) + "0.5 nan\n" + lines(11, 40), "line 11"},
      {lines(0, 9) + "0,5 0,07\n" + lines(11, 40), "decimal point"},
      {lines(0, 9) + lines(12, 10) + lines(13, 40), "turns back at line 12"},
      {lines(0, 40) + lines(0, 40), "turns back at line 43"},
      {lines(0, 40, "{1} {0}\n"), "no longer than"},
      {lines(0, 40) + "Flap\n" + lines(0, 40), "second section starts at line 43"},
      {lines(0, 39) + "1.0 -0.0o1\n", "line 41"},
      {std::string("\1\0\0\0", 4), "cannot be decoded"},
      {"title\n1.0 0.0o1\n" + lines(1, 40), "line 2"},
  };
  for (const auto& item : cases) {
    EXPECT_THAT(refusal([&] { aero::read_airfoil(saved(item[0])); }), HasSubstr(item[1]));
  }
}

TEST_F(WithData, AirfoilsAreWrappedAtEverySize) {
  for (const auto& [name, thickness] : {std::pair{"naca0012.dat", 0.12}, std::pair{"rae2822.dat", 0.1223}}) {
    for (const int rows : {16, 512}) {
      std::vector<std::string> warnings;
      const Block block = blocks::airfoil_grid(aero::read_airfoil(data / "airfoils" / name), {2 * rows, rows},
                                               150, {}, warnings)
                              .blocks[0];
      const double low =
          std::accumulate(block.y.begin(), block.y.begin() + block.ni, block.y.at(0), smaller_or_nan);
      const double high =
          std::accumulate(block.y.begin(), block.y.begin() + block.ni, block.y.at(0), larger_or_nan);
      EXPECT_NEAR(high - low, thickness, 1.5e-3) << name;
      EXPECT_NEAR(block.x[1], 1, 1e-5) << name;  // on the base
    }
  }
}

TEST_F(Property, ADamagedAirfoilIsRefusedOrWrapped) {
  const blocks::Outline section = blocks::naca_outline("naca2412");
  std::string text = "NACA 2412\n";
  for (std::size_t k = 0; k < section.size(); k += 40) {
    text += fmt::format("{:.4f} {:.4f}\n", section[k].x, section[k].y);
  }
  expect_of_mutations(
      text + "\nDrawn in 1935\nx y\n0 0\n1 0\n", 150,
      [&](const std::string& bytes) {
        std::vector<std::string> warnings;
        return blocks::airfoil_grid(aero::read_airfoil(save("table", bytes)), {16, 4}, 10, {}, warnings)
            .blocks.at(0);
      },
      [](const blocks::Block& block) {
        ASSERT_FALSE(block.x.empty());
        for (std::size_t node = 0; node < block.x.size(); ++node) {
          ASSERT_LT(std::hypot(block.x[node], block.y[node]), 20);
        }
      });
}

}  // namespace
}  // namespace bruit::test
