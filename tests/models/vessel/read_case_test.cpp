#include "case/text.hpp"
#include "support/case_files.hpp"

namespace bruit::test {
namespace {

const std::string full = R"(model = "incompressible"
[geometry]
surface = "aorta.stl"
unit = "cm"
[fluid]
density = "1.05 g/cm^3"
viscosity = "3.5 cP"
[inlets.root]
at = [-0.99, 4.55, 2]
flow = { times = [0, 0.2, 0.8], values = [-10, -300.3, -10], unit = "mL/s", scale = -1 }
profile = "plug"
[outlets.descending]
rcr = { proximal = "98 dyn*s/cm^5", compliance = "6.0e-4 cm^5/dyn", distal = "1650 dyn*s/cm^5", distal_pressure = "1 kPa" }
[outlets."left \"arm\""]
share = 0.1
[outlets.others]
resistance = "2 mmHg*s/mL"
[grid]
spacing = "0.5 mm"
[time]
cycles = 3
step = "10 us"
[solver]
lattice = "d3q15"
collision = "Regularized"
turbulence = "smagorinsky"
precision = "F32"
schedule = "plain"
[output]
fields = "20 ms"
)";

void expect_full(const vessel::Case& setup) {
  EXPECT_EQ(setup.geometry.unit.name, "cm");
  EXPECT_EQ(contents(setup.geometry.surface.at(0)), "solid");
  EXPECT_DOUBLE_EQ(setup.fluid.density, 1050);
  EXPECT_DOUBLE_EQ(setup.fluid.viscosity, 0.0035);
  ASSERT_EQ(setup.boundaries.size(), 3U);
  EXPECT_LT(norm(setup.boundaries[0].at.value() - Vec3{-0.0099, 0.0455, 0.02}), 1e-16);
  EXPECT_EQ(setup.boundaries[0].condition.inlet.value().profile, vessel::Profile::plug);
  EXPECT_DOUBLE_EQ(flow_of(setup).at(0.2), 300.3e-6);
  const vessel::Windkessel& rcr = windkessel_of(setup.boundaries[1].condition);
  EXPECT_DOUBLE_EQ(rcr.proximal, 9.8e6);
  EXPECT_DOUBLE_EQ(rcr.compliance, 6e-9);
  EXPECT_DOUBLE_EQ(rcr.distal, 1.65e8);
  EXPECT_DOUBLE_EQ(rcr.distal_pressure.mean(), 1000);
  EXPECT_EQ(setup.boundaries[2].condition.name, "left \"arm\"");
  EXPECT_EQ(std::get<vessel::Share>(setup.boundaries[2].condition.rule).fraction, 0.1);
  EXPECT_NEAR(windkessel_of(setup.groups.at(0).condition).proximal, 266.644775e6, 1);
  EXPECT_DOUBLE_EQ(setup.spacing.value(), 5e-4);
  EXPECT_EQ(setup.time.cycles, 3);
  EXPECT_DOUBLE_EQ(setup.time.step.value(), 1e-5);
  EXPECT_EQ(setup.solver.lattice, lbm::Lattice::d3q15);
  EXPECT_EQ(setup.solver.collision, lbm::Collision::regularised);
  EXPECT_EQ(setup.solver.turbulence, lbm::Turbulence::smagorinsky);
  EXPECT_EQ(setup.solver.precision, Precision::f32);
  EXPECT_EQ(setup.solver.schedule, lbm::Schedule::plain);
  EXPECT_DOUBLE_EQ(setup.output.interval.value(), 0.02);
  EXPECT_TRUE(setup.warnings.empty());
}

TEST_F(CaseFile, ReadsEveryKeyHoweverTheFileWasSaved) {
  expect_full(read(full));
  const vessel::Case windows = read("\xEF\xBB\xBF" + replaced(full, "\n", "\r\n"));
  expect_full(windows);
  EXPECT_EQ(windows.where("grid.spacing"), windows.file.string() + ":19");
}

TEST_F(CaseFile, LeavesAutomaticChoicesUnset) {
  const vessel::Case setup = read(minimal);
  EXPECT_EQ(setup.fluid.density, 1060);
  EXPECT_FALSE(setup.spacing || setup.time.step || setup.solver.collision || setup.solver.turbulence);
  EXPECT_TRUE(setup.output.fields && !setup.output.interval);
}

TEST_F(CaseFile, ItsTextReadsBackExactlyFromAnotherFolder) {
  const vessel::Case first = read(full);
  const std::string text = write_case(first).text();
  const vessel::Case second =
      std::get<vessel::Case>(read_any_case(Scratch().write("resolved.toml", text), {}));
  expect_full(second);
  EXPECT_EQ(flow_of(second).values(), flow_of(first).values());
  EXPECT_EQ(second.boundaries[0].at, first.boundaries[0].at);
  EXPECT_EQ(write_case(second).text(), text);
  for (const char* part : {"\"3.5 cP\"", "\"98 dyn*s/cm^5\"", "\"0.5 mm\"", "\"10 us\"", "[10, 300.3, 10]"}) {
    expect_message(text, "", part);
  }
}

TEST_F(CaseFile, ReadsAndWritesTubes) {
  const std::string tubes = replaced(minimal, "surface = 'aorta.stl'", "") + R"(
    [geometry.tubes.main]
    points = [[0, 0, 0], [0, 0, 20.5], [0, 3, 40]]
    radius = ["5 mm", "2 mm", "0.5 cm"]
    [geometry.tubes.side]
    points = [[0, 0, 10], [20, 0, 10]]
    radius = "1 mm"
    curve = "straight")";
  const std::vector<geometry::Tube> both = read(write_case(read(tubes)).text()).geometry.tubes;
  ASSERT_EQ(both.size(), 2U);
  EXPECT_DOUBLE_EQ(both[0].points[1].z, 0.0205);
  EXPECT_EQ(both[0].radii, (std::vector<double>{0.005, 0.002, 0.005}));
  EXPECT_EQ(both[1].radii, (std::vector<double>{0.001, 0.001}));
  EXPECT_TRUE(both[0].smooth && !both[1].smooth);
  EXPECT_TRUE(read(tubes, {"geometry.surface=aorta.stl"}).geometry.tubes.empty());
  expect_message(fault(tubes, {"geometry.tubes.side.radius=['1 mm']"}), "--set", "1 radii for 2 points");
  expect_message(fault(tubes, {"geometry.tubes.side.points=[[1,1,1],[1,1,1]]"}), "--set", "point 2 repeats");
}

TEST_F(CaseFile, OverridesCreateTablesAndReplaceExclusiveKeys) {
  folder.write("other.stl", "other");
  const vessel::Case setup =
      read(minimal + "[time]\nduration = '2 s'\n",
           {"grid.spacing=1 mm", "grid.spacing=0.3 mm", "time.steps=1e4", "output.fields = \"none\"",
            "outlets.end.resistance=5 Pa*s/m^3", "geometry.surface=other.stl"});
  EXPECT_DOUBLE_EQ(setup.spacing.value(), 3e-4);
  EXPECT_EQ(setup.where("grid.spacing"), "--set grid.spacing");
  EXPECT_EQ(setup.time.steps, 10000);
  EXPECT_FALSE(setup.time.duration || setup.output.fields);
  EXPECT_EQ(windkessel_of(setup.boundaries[1].condition).proximal, 5);
  EXPECT_EQ(setup.geometry.surface.at(0), folder.path() / "other.stl");

  expect_message(fault(minimal, {"grid.spacing"}), "--set grid.spacing: ", "KEY=VALUE");
  expect_message(fault(minimal, {"grid.spacng=1 mm"}), "--set grid.spacng: ", R"(is "spacing")");
  expect_message(fault(minimal, {"grid.spacing=0.3"}), "--set grid.spacing: ", R"("0.5 mm")");
  expect_message(fault(minimal, {"time.steps=5", "time.duration=1 s"}), "--set time.steps: ", "conflicts");
}

TEST_F(CaseFile, NoSettingIsIgnored) {
  expect_message(fault(minimal + "[fluid]\nviscocity = '4 cP'"), "case.toml:9: ", R"(is "viscosity")");
  expect_message(fault(replaced(minimal, "[inlets", "[inlet")), "case.toml:4: ", R"(is "inlets")");
  expect_message(fault(replaced(minimal, "unit", "units")), "case.toml:3: ", R"(is "unit")");
  expect_message(fault(replaced(full, "compliance", "C")), "case.toml:13: ", R"(is "compliance")");
  expect_message(fault(minimal + "share = 1"), "case.toml:8: ", "conflicts with pressure");
  expect_message(fault(minimal + "pressure = '1 Pa'"), "case.toml:8: ", "each key and table once");
  expect_message(fault(minimal + "[time]\nduration = '1 s'\nsteps = 5"), "case.toml:10: ", "conflicts");
  expect_message(fault(minimal + "[time]\ncycles = 3"), "case.toml:9: ", "every inflow is steady");
  expect_message(fault(minimal + "[outlets.others]\nshare = 0.1\nat = [0, 0, 0]"),
                 "case.toml:10: ", "remove at");
}

TEST_F(CaseFile, RefusesWrongTypesRangesAndGaps) {
  expect_message(fault(minimal + "[grid]\nspacing = 0.5 mm"), "case.toml:9: ", "straight quotes");
  expect_message(fault(minimal + "[grid]\nspacing = '0 mm'"), "case.toml:9: ", "above zero");
  expect_message(fault(minimal + "[time]\nsteps = 2.5"), "case.toml:9: ", "whole number");
  expect_message(fault(minimal + "[solver]\nlattice = 19"), "case.toml:9: ", R"("D3Q19")");
  expect_message(fault(minimal + "[output]\nfields = 'all'"), "case.toml:9: ", R"("last", "none")");
  expect_message(fault(minimal + "at = [1, 2]"), "case.toml:8: ", "three numbers in mm");
  expect_message(fault(minimal + "at = [1, 2, nan]"), "case.toml:8: ", "finite");
  expect_message(fault("model = 'plasma'\n" + minimal), "case.toml:1: ", R"("incompressible")");
  expect_message(fault(replaced(minimal, "aorta", "lost")), "case.toml:2: ", "cannot find");
  expect_message(fault(aorta), "case.toml:1: ", "no inlets");
  expect_message(fault(fed), "case.toml:1: ", "no outlets");
  expect_message(fault(fed + "[outlets.end]"), "case.toml:6: ", "no rule");
  expect_message(fault(fed + "[outlets.root]\nshare = 1"), "case.toml:6: ", "same name");
  expect_message(refusal([] { read_any_case("absent.toml", {}); }), "absent.toml: ", "cannot read");
}

TEST_F(CaseFile, SharesMustAddUp) {
  const std::string two = fed + "[outlets.a]\nshare = 0.7\n[outlets.b]\nshare = ";
  EXPECT_EQ(read(two + "0.3").boundaries.size(), 3U);
  expect_message(fault(two + "30"), "case.toml:9: ", "0.6 for 60%");
  expect_message(fault(two + "0.4"), "case.toml:9: ", "1.1, which exceeds 1");
  expect_message(fault(two + "0.2"), "case.toml:9: ", "they sum to 0.9");
  expect_message(fault(two + "0.3\n[outlets.others]\npressure = '0 Pa'"), "case.toml:9: ", "leaves nothing");
}

}  // namespace
}  // namespace bruit::test
