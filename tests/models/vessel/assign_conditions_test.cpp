#include "models/vessel/case/assign_conditions.hpp"

#include <algorithm>

#include "case/text.hpp"
#include "case/units.hpp"
#include "models/vessel/case/starter_case.hpp"
#include "support/case_files.hpp"

namespace bruit::test {
namespace {

class Fork : public CaseFile {
 protected:
  std::vector<vessel::Condition> assign(const std::string& text) const {
    return vessel::assign_conditions(read(text), openings);
  }

  std::string misfit(const std::string& text) const {
    return fault_of([&] { assign(text); });
  }

  std::vector<geometry::Opening> openings = {{"left", {-0.01, 0, 0.05}, {0, 0, 1}, 30e-6, {}},
                                             {"root", {0, 0, 0}, {0, 0, -1}, 80e-6, {}},
                                             {"right", {0.01, 0, 0.05}, {0, 0, 1}, 10e-6, {}}};
};

TEST_F(Fork, OutletsAreNotSwappedByAnyOrder) {
  std::vector<std::string> tables = {"[inlets.root]\nflow = '5 mL/s'\n",
                                     "[outlets.a]\nat = [9, 1, 50]\nshare = 0.25\n",
                                     "[outlets.b]\nat = [-10, 0, 48]\nshare = 0.75\n"};
  do {
    std::rotate(openings.begin(), openings.begin() + 1, openings.end());
    const std::vector<vessel::Condition> conditions = assign(aorta + tables[0] + tables[1] + tables[2]);
    for (std::size_t k = 0; k < openings.size(); ++k) {
      if (openings[k].name == "root") {
        EXPECT_TRUE(std::holds_alternative<vessel::GivenFlow>(conditions.at(k).rule));
        continue;
      }
      const bool right = openings[k].name == "right";
      EXPECT_EQ(conditions.at(k).name, right ? "a" : "b");
      EXPECT_EQ(std::get<vessel::Share>(conditions.at(k).rule).fraction, right ? 0.25 : 0.75);
    }
  } while (std::next_permutation(tables.begin(), tables.end()));
}

TEST_F(Fork, OthersAreDividedByArea) {
  const std::string others = fed + "[outlets.others]\n";
  const auto rcr = assign(others +
                          "rcr = { proximal = '3 Pa*s/m^3', compliance = '8 m^3/Pa', "
                          "distal = '6 Pa*s/m^3', distal_pressure = '7 Pa' }");
  EXPECT_EQ(rcr[0].name, "left");
  EXPECT_DOUBLE_EQ(windkessel_of(rcr[0]).proximal, 4);
  EXPECT_DOUBLE_EQ(windkessel_of(rcr[0]).compliance, 6);
  EXPECT_DOUBLE_EQ(windkessel_of(rcr[2]).distal, 24);
  EXPECT_EQ(windkessel_of(rcr[2]).distal_pressure.mean(), 7);
  EXPECT_DOUBLE_EQ(std::get<vessel::Share>(assign(others + "share = 1")[2].rule).fraction, 0.25);
  EXPECT_EQ(assign(others + "pressure = '0 Pa'\n[outlets.right]\nat = [-10, 0, 50]\nshare = 0.5")[2].name,
            "right_2");
}

TEST_F(Fork, ASpeedIsTheMeanOverItsOpening) {
  const std::string text = write_case(read(aorta + R"([inlets]
    root.speed = { times = [0, 0.2, 0.8], values = [0, 50, 0], unit = "cm/s" }
    right.speed = "-0.1 m/s"
    [outlets.left]
    pressure = "0 Pa")"))
                               .text();
  const std::vector<vessel::Condition> conditions = assign(text);
  EXPECT_DOUBLE_EQ(std::get<vessel::GivenFlow>(conditions[1].rule).flow.at(0.2), 40e-6);
  EXPECT_DOUBLE_EQ(std::get<vessel::GivenFlow>(conditions[2].rule).flow.mean(), -1e-6);
  const vessel::Case replaced = read(text, {"inlets.root.flow=3 mL/s"});
  EXPECT_DOUBLE_EQ(
      std::get<vessel::GivenFlow>(vessel::assign_conditions(replaced, openings)[1].rule).flow.mean(), 3e-6);
}

TEST_F(Fork, NamesTakeAnyLetterCaseUnlessOneIsExact) {
  const std::string start = aorta + "[inlets.Root]\nflow = '5 mL/s'\n[outlets.LEFT]\npressure = '0 Pa'\n";
  const auto conditions = assign(start + "[outlets.rest]\nopenings = ['RI*']\npressure = '0 Pa'");
  EXPECT_EQ(conditions[0].name, "LEFT");
  EXPECT_EQ(conditions[2].group, "rest");
  openings[2].name = "LEFT";
  EXPECT_EQ(assign(start + "[outlets.others]\npressure = '0 Pa'")[0].group, "others");
  openings[2].name = "Left";
  expect_message(misfit(start), "case.toml:", "more than one opening");
}

TEST_F(Fork, DoubtfulMatchesAreRefused) {
  const std::string left = fed + "[outlets.left]\npressure = '0 Pa'\n";
  const std::string third = left + "[outlets.b]\npressure = '0 Pa'\n";
  expect_message(misfit(left), "case.toml:6: ", R"(says nothing of "right" at [10, 0, 50] mm)");
  expect_message(misfit(third), "case.toml:8: ", R"("left" at [-10, 0, 50] mm, "root")");
  expect_message(misfit(third + "at = [100, 0, 500]"), "case.toml:10: ", "geometry.unit");
  expect_message(misfit(third + "at = [-1, 0, 50]"), "case.toml:10: ", "as near to two");
  expect_message(misfit(third + "at = [0.01, 0, 0.05]"), "case.toml:8: ", R"(both pick "root")");
  expect_message(misfit(left + "[outlets.right]\nshare = 0.1\n[outlets.others]\nshare = 0.1"),
                 "case.toml:10: ", "none is left");
}

TEST_F(Fork, StarterCaseRunsAsPrinted) {
  openings[0].name = "a \"b\"\n[c]";
  openings[2].name = "others";
  const std::string path = "it's \\ \"here\".stl";
  folder.write(path, "solid");
  const std::string text = vessel::starter_case({path}, length_unit("cm"), openings);
  const std::vector<vessel::Condition> conditions = assign(text);
  EXPECT_EQ(conditions[0].name, openings[0].name);
  EXPECT_DOUBLE_EQ(std::get<vessel::GivenFlow>(conditions[1].rule).flow.mean(), 6e-6);
  EXPECT_EQ(conditions[2].name, "others_2");
  expect_message(text, "#", "10.1 mm across");
  expect_message(vessel::starter_case({"/scans/a.stl"}, length_unit("cm"), openings), "#",
                 R"("/scans/a.stl"  # an absolute path)");

  const std::size_t optional = text.find("# [fluid]");
  const std::string uncommented =
      text.substr(0, optional) + replaced(text.substr(optional - 1), "\n# ", "\n");
  EXPECT_EQ(read(uncommented).time.duration, 2);
}

TEST_F(Fork, StarterCaseGivesEachOfManyOutletsOneLine) {
  const std::string few = vessel::starter_case({"aorta.stl"}, length_unit("mm"), openings);
  std::string table = "name,Rp,C,Rd\nleft,1,1,1\nright,1,1,1\n";
  for (int k = 0; k < 28; ++k) {
    openings.push_back({"twig_" + std::to_string(k), {0.01 * k, 0.02, 0}, {0, 1, 0}, 1e-6, {}});
    table += openings.back().name + "," + std::to_string(k) + ",1,1\n";
  }
  const std::string many = vessel::starter_case({"aorta.stl"}, length_unit("mm"), openings);
  EXPECT_LE(std::ranges::count(many, '\n'), std::ranges::count(few, '\n') + 28);
  EXPECT_EQ(assign(many).back().name, "twig_27");
  EXPECT_EQ(read(replaced(many, "# twig", "twig")).boundaries.size(), 29);
  folder.write("rcr.csv", table);
  EXPECT_EQ(windkessel_of(assign(many + "[windkessels]\nfile = 'rcr.csv'\nunits = 'si'").back()).proximal,
            27);
}

TEST_F(Fork, StarterCasePrefersAnInletByName) {
  openings[2].name = "cap_Inflow";
  EXPECT_TRUE(std::holds_alternative<vessel::GivenFlow>(
      assign(vessel::starter_case({"aorta.stl"}, length_unit("m"), openings))[2].rule));
  openings.resize(1);
  expect_message(refusal([&] { vessel::starter_case({"aorta.stl"}, {}, openings); }),
                 "aorta.stl: ", "two openings");
}

}  // namespace
}  // namespace bruit::test
