// `bruit init` on SimVascular's projects and jobs.
#include <fstream>
#include <numbers>

#include "case/text.hpp"
#include "io/write_meshes.hpp"
#include "models/any_case.hpp"
#include "studies/inspect.hpp"
#include "support/meshes.hpp"
#include "support/program.hpp"

namespace bruit::test {
namespace {

using testing::HasSubstr;

// A pipe 1 cm across, with the faces "inflow", "outflow" and "wall".
class SimVascular : public testing::Test {
 protected:
  using Props = std::vector<std::pair<std::string, std::string>>;

  SimVascular() {
    const geometry::Mesh pipe = pipe_surface({}, {0, 0, 3}, 0.5, 24, 2, true).mesh;
    std::map<std::string, geometry::Mesh> faces;
    for (std::size_t k = 0; k < pipe.triangles.size(); ++k) {
      geometry::Mesh& face = faces[k < 96 ? "wall" : k % 2 == 0 ? "inflow" : "outflow"];
      face.points = pipe.points;
      face.triangles.push_back(pipe.triangles[k]);
    }
    for (const auto& [name, face] : faces) {
      folder.write("Simulations/job/mesh-complete/" + name + ".stl", binary_stl(face));
    }
  }

  static std::string props(const Props& items) {
    std::string text;
    for (const auto& [key, value] : items) {
      text += fmt::format("<prop key='{}' value='{}'/>\n", key, value);
    }
    return text;
  }

  static std::string sjb(const Props& outlet) {
    return fmt::format(
        "<?xml version='1.0'?><format version='1.0'/><mitk_job model_name='pipe'><job><basic_props>{}"
        "</basic_props><cap_props><cap name='inflow'>{}</cap><cap name='outflow'>{}</cap></cap_props>"
        "<wall_props>{}</wall_props></job></mitk_job>",
        props({{"Fluid Density", "1.05"}, {"Fluid Viscosity", "0.035"}}),
        props({{"BC Type", "Prescribed Velocities"},
               {"Analytic Shape", "womersley"},
               {"Flow Rate", "# t q&#x0A;0 -2&#x0D;&#x0A;1 -6&#x0A;2 -2"},
               {"Period", "0.8"},
               {"Fourier Modes", "2"},
               {"Point Number", "101"},
               {"Flip Normal", "False"}}),
        props(outlet), props({{"Type", "rigid"}}));
  }

  static std::string xml(const std::string& inlet, const std::string& outlet, const std::string& more = "") {
    std::string faces;
    for (const std::string name : {"inflow", "outflow", "wall"}) {
      faces += fmt::format(
          "<Add_face name='my_{0}'><Face_file_path> mesh-complete/{0}.stl </Face_file_path></Add_face>",
          name);
    }
    return fmt::format(R"(<svMultiPhysicsFile><Add_mesh name="m">{}</Add_mesh><Add_equation type="fluid">
      <Density> 1.06 </Density><Viscosity model="Constant"><Value> 0.04 </Value></Viscosity>{}
      <Add_BC name="my_inflow">{}</Add_BC><Add_BC name="my_outflow">{}</Add_BC>
      <Add_BC name="my_wall"><Type>Dir</Type><Value>0</Value></Add_BC></Add_equation></svMultiPhysicsFile>)",
                       faces, more, inlet, outlet);
  }

  void write_svsolver(const std::string& outlets) const {
    put("solver.inp", "Density: 1.06\nViscosity: 0.04  # poise\nNumber of Timesteps: 9\n" + outlets);
    put("job.svpre", R"(set_surface_id_vtp mesh-complete/outflow.stl 3
      prescribed_velocities_vtp mesh-complete/inflow.stl
      bct_analytical_shape plug
      bct_period 1
      bct_point_number 201
      bct_fourier_mode_number 10
      bct_flip
      bct_create mesh-complete\inflow.stl inflow.flow
      pressure_vtp mesh-complete/outflow.stl 50
      noslip_vtp mesh-complete/wall.stl
      write_geombc geombc.dat.1)");
    put("inflow.flow", "# time, flow\r\n0 3\r\n1 3\r\n");
  }

  void put(const std::string& name, const std::string& text) const {
    folder.write("Simulations/job/" + name, text);
  }
  void save(const std::string& text) const { folder.write("Simulations/job.sjb", text); }

  // Of the whole project.
  void start(const std::string& unit = "cm") {
    starter = studies::init({folder.path()}, unit);
    warnings = fmt::to_string(fmt::join(starter.warnings, "\n"));
  }
  std::string fault() {
    return refusal([&] { start(); });
  }
  vessel::Case read(const std::string& unit = "cm") {
    start(unit);
    return std::get<vessel::Case>(parse_any_case(starter.text, "case.toml", {}));
  }

  template <class Kind>
  static Kind rule(const vessel::Case& setup, int place) {
    return std::get<Kind>(setup.boundaries.at(place).condition.rule);
  }

  const Props resistance = {{"BC Type", "Resistance"}, {"Values", "1500"}, {"Pressure", "100"}};
  const std::string steady = "<Type>Dir</Type><Value>-5</Value><Impose_flux>true</Impose_flux>";
  const std::string open = "<Type>Neu</Type><Time_dependence>Steady</Time_dependence><Value>10</Value>";
  Scratch folder;
  studies::Starter starter;
  std::string warnings;
};

TEST_F(SimVascular, AProjectGivesItsFluidAndItsTruncatedInflow) {
  save(sjb(resistance));
  const vessel::Case setup = read();
  EXPECT_EQ(warnings, "");
  EXPECT_DOUBLE_EQ(setup.fluid.density, 1050);
  EXPECT_DOUBLE_EQ(setup.fluid.viscosity, 0.0035);
  EXPECT_EQ(setup.boundaries[0].condition.inlet->profile, vessel::Profile::womersley);
  // The first harmonic of a triangle has 8 / pi^2 of its height.
  const Waveform flow = rule<vessel::GivenFlow>(setup, 0).flow;
  EXPECT_DOUBLE_EQ(flow.period(), 0.8);
  EXPECT_NEAR(flow.mean(), 4e-6, 1e-12);
  EXPECT_NEAR(flow.at(0.4), 4e-6 + 16e-6 / std::numbers::pi / std::numbers::pi, 1e-11);
  EXPECT_DOUBLE_EQ(rule<vessel::Windkessel>(setup, 1).proximal, 1.5e8);
  EXPECT_DOUBLE_EQ(rule<vessel::Windkessel>(setup, 1).distal_pressure.mean(), 10);
  for (const char* same : {"Simulations", "Simulations/job/", "Simulations/job.sjb"}) {
    EXPECT_EQ(studies::init({folder.path() / same}, "cm").text, starter.text) << same;
  }
}

TEST_F(SimVascular, ValuesFollowTheUnitOfLength) {
  save(sjb(resistance));
  const vessel::Case setup = read("mm");
  EXPECT_NEAR(rule<vessel::GivenFlow>(setup, 0).flow.mean(), 4e-9, 1e-15);
  EXPECT_DOUBLE_EQ(rule<vessel::Windkessel>(setup, 1).proximal, 1.5e12);
  EXPECT_THAT(warnings, HasSubstr("check --unit"));
  EXPECT_THAT(refusal([&] { start("um"); }), HasSubstr("cm, mm or m"));
}

TEST_F(SimVascular, ACoronaryIsTheSameFromTheWindowAndFromCortDat) {
  write_svsolver("Number of COR Surfaces: 1\nList of COR Surfaces: 3\nCOR Values From File: True\n");
  put("cort.dat", "3\n3\n10000\n1170\n18\n1\n0.19\n0.006\n0\n0.12\n0\n0.0\n100.0\n0 0\n0.2 400\n0.8 0\n");
  const auto from_files = rule<vessel::Coronary>(read(), 1);
  save(sjb({{"BC Type", "Coronary"},
            {"Values", "3000 1e-5 5000 6e-5 2000"},
            {"Pressure", "50"},
            {"Timed Pressure", "0 0\n# systole\n0.25 200\n1 0"},
            {"Pressure Period", "0.8"},
            {"Pressure Scaling", "2"}}));
  for (const vessel::Coronary& bed : {from_files, rule<vessel::Coronary>(read(), 1)}) {
    EXPECT_NEAR(bed.arterial, 3e8, 1);
    EXPECT_NEAR(bed.arterial_compliance, 1e-10, 1e-18);
    EXPECT_NEAR(bed.micro, 5e8, 1);
    EXPECT_NEAR(bed.myocardial_compliance, 6e-10, 1e-18);
    EXPECT_NEAR(bed.venous, 2e8, 1);
    EXPECT_NEAR(bed.myocardial_pressure.at(0.2), 40, 1e-9);
    EXPECT_DOUBLE_EQ(bed.distal_pressure.mean(), 5);
  }
  EXPECT_THAT(starter.notes, testing::Contains(HasSubstr("edited since")));
}

TEST_F(SimVascular, SvSolversFilesAreJoinedByTheFacesNumbers) {
  write_svsolver("Number of RCR Surfaces: 1\nList of RCR Surfaces: 3\nRCR Values From File: True\n");
  EXPECT_THAT(fault(), HasSubstr(R"(needs "rcrt.dat")"));
  const std::string entry = "2\n100\n1e-4\n900\n0 0\n1 0\n";
  put("rcrt.dat", "2\n" + entry + entry);
  EXPECT_THAT(fault(), HasSubstr("one entry for each"));
  put("rcrt.dat", "2\n" + entry);
  const vessel::Case setup = read();
  EXPECT_EQ(warnings, "");
  EXPECT_DOUBLE_EQ(rule<vessel::GivenFlow>(setup, 0).flow.mean(), 3e-6);
  EXPECT_DOUBLE_EQ(rule<vessel::Windkessel>(setup, 1).compliance, 1e-9);
  EXPECT_DOUBLE_EQ(rule<vessel::Windkessel>(setup, 1).distal_pressure.mean(), 5);
  const std::string tidy = starter.text;
  write_svsolver("Number of  RCR surfaces: 1\nlist of\tRCR Surfaces : 3\n");
  start();
  EXPECT_EQ(starter.text, tidy);
  put("rcrt.dat", "2\n2\n100,0\n1,5e-4\n900,0\n0 0\n1 0\n");
  EXPECT_THAT(fault(), HasSubstr(R"(rcrt.dat:3: found "100,0")"));
  write_svsolver("Number of Resistance Surfaces: 1\nList of Resistance Surfaces: 4\nResistance Values: 1\n");
  EXPECT_THAT(fault(), HasSubstr("solver.inp:5: List of Resistance Surfaces"));
}

TEST_F(SimVascular, WhatIsNotCarriedOverIsNamedInAWarningAndInTheCase) {
  write_svsolver(
      "Deformable Wall: True\nVariable Wall Thickness and Young Mod: True\n"
      "Body Force: 0 0 -981\nSolve Heat: False\nBCT Time Scale Factor: 2\n");
  read();
  EXPECT_THAT(starter.warnings, testing::ElementsAre(HasSubstr("elastic wall"), HasSubstr("Body Force"),
                                                     HasSubstr("Time Scale")));
  EXPECT_THAT(starter.text, HasSubstr("# Warning: " + starter.warnings[0]));
  save(replaced(sjb({{"BC Type", "Impedance"}, {"new&#x0A;[key]", "1"}}), "rigid", "variable"));
  EXPECT_THAT(refusal([&] { read(); }), HasSubstr("this outlet has no rule"));
  for (const char* part : {"elastic wall", "Impedance", "[key]", "will not run as it is"}) {
    EXPECT_THAT(warnings, HasSubstr(part));
  }
}

TEST_F(SimVascular, ADeformableWallIsCarriedOver) {
  const auto expect_wall = [&](double poisson) {
    const vessel::WallMaterial wall = read().elastic.value().material;
    EXPECT_EQ(warnings, "");
    EXPECT_DOUBLE_EQ(wall.modulus.value().value, 4e5);
    EXPECT_DOUBLE_EQ(wall.thickness.value().value, 2e-3);
    EXPECT_EQ(wall.poisson, poisson);
  };
  write_svsolver(
      "Deformable Wall: True\nThickness of Vessel Wall: 0.2\nYoung Mod of Vessel Wall: 4e6\n"
      "Density of Vessel Wall: 1\nShear Constant of Vessel Wall: 0.833\n");
  expect_wall(0.5);
  save(replaced(sjb({{"BC Type", "Resistance"}, {"Values", "100"}}), props({{"Type", "rigid"}}),
                props({{"Type", "deformable"},
                       {"Thickness", "0.2"},
                       {"Elastic Modulus", "4e6"},
                       {"Poisson Ratio", "0.4"}})));
  expect_wall(0.4);
}

TEST_F(SimVascular, ACoupledMomentumWallIsCarriedOver) {
  const std::string keys =
      "<Shell_thickness>0.2</Shell_thickness><Elasticity_modulus>4e6</Elasticity_modulus>";
  put("solver.xml", replaced(xml(steady, open, keys), "\"fluid\"", "\"CMM\""));
  const vessel::WallMaterial wall = read().elastic.value().material;
  EXPECT_DOUBLE_EQ(wall.modulus.value().value * wall.thickness.value().value, 800);
  EXPECT_EQ(wall.poisson, 0.3);
}

TEST_F(SimVascular, AFixedFaceBesideADeformableOneStaysRigid) {
  geometry::Mesh halves[2];
  const geometry::Mesh pipe = pipe_surface({}, {0, 0, 3}, 0.5, 24, 2, true).mesh;
  for (std::size_t k = 0; k < 96; ++k) {
    halves[k / 48].points = pipe.points;
    halves[k / 48].triangles.push_back(pipe.triangles[k]);
  }
  put("mesh-complete/wall.stl", binary_stl(halves[0]));
  put("mesh-complete/soft.stl", binary_stl(halves[1]));
  const auto expect_half_rigid = [&] {
    const vessel::WallCase wall = read().elastic.value();
    EXPECT_EQ(warnings, "");
    EXPECT_FALSE(wall.material.is_rigid);
    EXPECT_TRUE(wall.parts.at(0).material.is_rigid);
    EXPECT_THAT(wall.parts.at(0).faces, testing::ElementsAre("wall"));
  };
  write_svsolver("Deformable Wall: True\nThickness of Vessel Wall: 0.1\nYoung Mod of Vessel Wall: 4e6\n");
  std::ofstream(folder.path() / "Simulations/job/job.svpre", std::ios::app)
      << "\ndeformable_wall_vtp mesh-complete/soft.stl\n";
  expect_half_rigid();
  std::filesystem::remove(folder.path() / "Simulations/job/solver.inp");
  const std::string keys =
      "<Shell_thickness>0.1</Shell_thickness><Elasticity_modulus>4e6</Elasticity_modulus>"
      "<Add_BC name='soft'><Type>CMM</Type></Add_BC>";
  put("solver.xml",
      replaced(replaced(xml(steady, open, keys), "\"fluid\"", "\"CMM\""), "</Add_mesh>",
               "<Add_face "
               "name='soft'><Face_file_path>mesh-complete/soft.stl</Face_file_path></Add_face></Add_mesh>"));
  expect_half_rigid();
}

TEST_F(SimVascular, AVariableWallTakesItsArraysInTheJobsUnits) {
  write_svsolver("Deformable Wall: True\nVariable Wall Thickness and Young Mod: True\n");
  const geometry::Mesh pipe = pipe_surface({}, {0, 0, 3}, 0.5, 24, 2, true).mesh;
  io::write_surface(folder.path() / "Simulations/job/varwallprop.vtp", pipe, 1,
                    {{"Young_Mod", 1, std::vector(pipe.points.size(), 4e6)},
                     {"thickness", 1, std::vector(pipe.points.size(), 0.1)}});
  for (const auto& [unit, pressure, length] : {std::tuple("cm", 0.1, 0.01), {"mm", 1, 1e-3}, {"m", 1, 1}}) {
    const vessel::WallMaterial wall = read(unit).elastic.value().material;
    EXPECT_DOUBLE_EQ(wall.modulus.value().value, pressure);
    EXPECT_DOUBLE_EQ(wall.thickness.value().value, length);
  }
}

TEST_F(SimVascular, AVelocityIsAFlowOnlyIfItsFluxIsImposed) {
  put("solver.xml", xml(steady, open));
  EXPECT_DOUBLE_EQ(rule<vessel::GivenFlow>(read(), 0).flow.mean(), 5e-6);
  EXPECT_EQ(warnings, "");
  EXPECT_THAT(starter.text, testing::AllOf(HasSubstr("[inlets.my_inflow]"), HasSubstr("plug")));
  put("solver.xml", xml("<Type>Dir</Type><Value>-8</Value><Profile>Parabolic</Profile>", open));
  EXPECT_TRUE(rule<vessel::GivenFlow>(read(), 0).is_speed);
  EXPECT_DOUBLE_EQ(rule<vessel::GivenFlow>(read(), 0).flow.mean(), 0.04);
}

TEST_F(SimVascular, WithoutAnInflowTheHighestPressureIsTheInlet) {
  put("solver.xml", xml(open, replaced(open, "10", "30")));
  EXPECT_EQ(read().boundaries[0].condition.name, "my_outflow");
  put("solver.xml", xml(replaced(steady, "-5", "5"), replaced(open, "Steady", "Resistance")));
  EXPECT_THAT(fault(), HasSubstr("counts as negative"));
}

TEST_F(SimVascular, OtherPhysicsIsNamed) {
  const std::string text =
      xml(steady + "<Effective_direction>(0,0,1)</Effective_direction>", open, "<Force_z>-981</Force_z>");
  put("solver.xml", replaced(replaced(replaced(text, "Constant", "Cassons"), "\"fluid\"", "\"FSI\""), "</svM",
                             "<Add_equation type='heatF'/></svM"));
  read();
  EXPECT_THAT(starter.warnings,
              testing::ElementsAre(HasSubstr("elastic wall"), HasSubstr("heatF"), HasSubstr("Cassons"),
                                   HasSubstr("Force_z"), HasSubstr("Effective_direction")));
}

TEST_F(SimVascular, OnlyTheFluidOfAnFsiJobIsTaken) {
  std::string text = replaced(xml(steady, open), R"(type="fluid">)", R"(type="FSI">
    <Add_BC name="outer"><Type>Robin</Type></Add_BC>
    <Domain id="1"><Equation>struct</Equation><Density>1</Density></Domain>
    <Domain id="0"><Equation>fluid</Equation>)");
  text = rewritten(text, "<Viscosity.*</Viscosity>", R"(<Viscosity model="Carreau-Yasuda">
    <Limiting_high_shear_rate_viscosity>0.03</Limiting_high_shear_rate_viscosity>
    <Limiting_low_shear_rate_viscosity>0.5</Limiting_low_shear_rate_viscosity>
    <Shear_rate_tensor_multiplier>3</Shear_rate_tensor_multiplier><Power_law_index>0.4</Power_law_index>
    <Shear_rate_tensor_exponent>2</Shear_rate_tensor_exponent></Viscosity></Domain>)");
  put("solver.xml",
      replaced(text, "</Add_mesh>", R"(<Domain>0</Domain><Mesh_scale_factor>0.1</Mesh_scale_factor>
    </Add_mesh><Add_mesh><Domain>1</Domain><Add_face name="outer"/></Add_mesh>)"));
  const vessel::Case setup = read("mm");
  EXPECT_THAT(starter.warnings, testing::ElementsAre(HasSubstr("elastic wall")));
  EXPECT_DOUBLE_EQ(setup.fluid.density, 1060);
  EXPECT_DOUBLE_EQ(setup.fluid.thinning->zero_shear, 0.05);
  EXPECT_DOUBLE_EQ(setup.fluid.thinning->power, 0.4);
}

TEST_F(SimVascular, ABlockAtTheOutletOfItsCircuitFeedsTheVessel) {
  put("lpn.json", R"({"external_solver_coupling_blocks": [{"name": "heart", "location": "outlet"}]})");
  put("solver.xml", xml("<Type>Neu</Type><Time_dependence>Coupled</"
                        "Time_dependence><svZeroDSolver_block>heart</svZeroDSolver_block>",
                        open,
                        "<svZeroDSolver_interface><Configuration_file>lpn.json</Configuration_file></"
                        "svZeroDSolver_interface>"));
  start();
  EXPECT_TRUE(matches(starter.text, R"(\[inlets.my_inflow\][^\n]*\nat[^\n]*\nblock = "heart")"))
      << starter.text;
  const std::string from_the_condition = starter.text;
  put("solver.xml", xml("<Type>Neu</Type><Time_dependence>Coupled</Time_dependence>", open,
                        "<svZeroDSolver_interface><Configuration_file>lpn.json</Configuration_file>"
                        "<Block_to_surface_map>\n lung other\n heart my_inflow\n</Block_to_surface_map>"
                        "</svZeroDSolver_interface>"));
  start();
  EXPECT_EQ(starter.text, from_the_condition);
}

TEST_F(SimVascular, AFacesNameStaysText) {
  for (const auto& [given, kept] : Props{{"a&quot;]&#x0A;[b", "a\"]\n[b"}, {"Others", "Others_2"}}) {
    put("solver.xml", replaced(replaced(xml(steady, open + "<New>1</New>"), "'my_outflow'", "\"my_outflow\""),
                               "my_outflow", given));
    EXPECT_EQ(read().boundaries.at(1).condition.name, kept);
  }
}

TEST_F(SimVascular, BadInputNamesItsFileAndItsCause) {
  EXPECT_THAT(fault(), HasSubstr("no job in Simulations"));
  for (const auto& [change, message] : std::vector<std::pair<Props::value_type, std::string>>{
           {{"1.05", "1,05"}, R"(job.sjb: Fluid Density = "1,05": "1,05" is no number)"},
           {{"1500", "-1"}, R"(job.sjb: cap "outflow": a resistance or a compliance is negative)"},
           {{"1 -6", "3 -6"}, "times do not rise"},
           {{"'Period'", "'Cycle'"}, R"(cap "inflow": Period is missing)"},
           {{"'outflow'", "'wall'"}, R"(the face "wall" has a flow or a pressure, but is no opening)"},
           {{"</job>", ""}, "job.sjb: Error parsing XML"}}) {
    save(replaced(sjb(resistance), change.first, change.second));
    EXPECT_THAT(fault(), HasSubstr(message));
  }
  folder.write("Simulations/exercise.sjb", "");
  EXPECT_THAT(fault(), HasSubstr(R"(give one of "Simulations/exercise.sjb", "Simulations/job.sjb")"));
}

TEST_F(SimVascular, FilesBesideALoneModelAreOffered) {
  put("mesh-complete/in.flow", "3 2\n0 -1\n0.5 -3\n1 -1\n");
  put("mesh-complete/rcrt.dat", "2\n2\noutflow\n100\n1e-4\n900\n0 0\n1 0\n");
  std::string text = studies::init({folder.path() / "Simulations/job/mesh-complete"}, "cm").text;
  text = rewritten(text, R"(\n(flow|pressure) = [^\n]*)", "");
  text = rewritten(text, R"(\n# (?=flow[^\n]*in\.flow|\[windkessels|file =|units =))", "\n");
  const auto setup = std::get<vessel::Case>(parse_any_case(text, "case.toml", {}));
  EXPECT_DOUBLE_EQ(rule<vessel::GivenFlow>(setup, 0).flow.mean(), 2e-6);
  EXPECT_DOUBLE_EQ(rule<vessel::Windkessel>(setup, 1).distal, 9e7);
}

class RealSimVascular : public WithData {
 protected:
  void copy(const std::string& from, const std::string& to) const { work.write(to, contents(data / from)); }

  Workspace work;
};

TEST_F(RealSimVascular, TheDemoProjectNeedsNoEdit) {
  copy("vessels/aortoiliac_svdemo/demo.vtp", "demo/Models/demo.vtp");
  copy("vessels/aortoiliac_svdemo/demo.mdl", "demo/Models/demo.mdl");
  copy("circuits/demojob.sjb", "demo/Simulations/demojob.sjb");
  copy("circuits/svsolver_solver.inp", "demo/Simulations/demojob/solver.inp");
  const Outcome outcome = work.bruit({"init", "demo", "--unit", "cm"});
  EXPECT_THAT(outcome.err, testing::Not(HasSubstr("carried over")));
  for (const char* part :
       {"[inlets.cap_aorta]", "100 mL/s", "[outlets.cap_right_iliac]", "16000 dyn*s/cm^5"}) {
    EXPECT_THAT(outcome.out, HasSubstr(part));
  }
  work.write("case.toml", outcome.out);
  EXPECT_EQ(work.bruit({"run", "case.toml", "--dry-run", "--set", "grid.spacing=2 mm"}).status, 0);
}

TEST_F(RealSimVascular, ThePipeNamesWhatIsMissingAndThenJoinsItsCircuit) {
  copy("circuits/fluid_pipe_RCR_sv0D_solver.xml", "solver.xml");
  const auto init = [&] { return studies::init({work.path()}, "cm"); };
  EXPECT_THAT(refusal(init),
              HasSubstr(R"("lumen_inlet.flw", "mesh-complete/mesh-surfaces/", "svzerod_3Dcoupling.json")"));
  copy("circuits/fluid_pipe_RCR_sv0D_svzerod_3Dcoupling.json", "svzerod_3Dcoupling.json");
  copy("elastic/svfsi_pipe/lumen_inlet.flow", "lumen_inlet.flw");
  for (const std::string name : {"inlet", "outlet", "wall"}) {
    const std::string face = "/mesh-surfaces/lumen_" + name + ".vtp";
    copy("elastic/svfsi_pipe" + face, "mesh-complete" + face);
  }
  const studies::Starter starter = init();
  EXPECT_THAT(starter.warnings, testing::IsEmpty());
  const auto setup = std::get<vessel::Case>(parse_any_case(starter.text, "case.toml", {}));
  EXPECT_NEAR(std::get<vessel::GivenFlow>(setup.boundaries[0].condition.rule).flow.at(0.5), 125.66e-6,
              0.3e-6);
  EXPECT_EQ(std::get<vessel::Block>(setup.boundaries[1].condition.rule).name, "RCR_coupling");
}

}  // namespace
}  // namespace bruit::test
