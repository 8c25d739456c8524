#include <fmt/core.h>

#include "case/text.hpp"
#include "models/vessel/case/assign_conditions.hpp"
#include "support/case_files.hpp"
#include "support/property.hpp"

namespace bruit::test {
namespace {

const std::string table = "name,Rp,C,Rd,Pd\nleft,98,0.0006,1650,0\nright,689.5,8.5e-5,11609,20\n";
const std::string unnamed = "2\n2\n98\n0.0006\n1650\n0.0 0\n1.0 0\n2\n689.5\n8.5e-5\n11609\n0.0 20\n1.0 20\n";
const std::string named = replaced(replaced(unnamed, "98", "left\n98"), "689", "right\n689");
const std::string cgs = "units = 'cgs'\n";

class Windkessels : public CaseFile {
 protected:
  // The keys start on line 8.
  vessel::Case listed(const std::string& bytes, const std::string& keys = "",
                      const std::vector<std::string>& overrides = {}) const {
    folder.write("rcr", bytes);
    return read(fed + "[windkessels]\nfile = 'rcr'\n" + keys, overrides);
  }

  std::string list_fault(const std::string& bytes, const std::string& keys = cgs) const {
    return fault_of([&] { listed(bytes, keys); });
  }

  static void expect_both(const vessel::Case& setup) {
    ASSERT_EQ(setup.boundaries.size(), 3);
    const std::array<vessel::Windkessel, 2> wanted = {
        {{98e5, 6e-9, 1650e5, 0}, {689.5e5, 8.5e-10, 11609e5, 2}}};
    for (int k = 0; k < 2; ++k) {
      EXPECT_EQ(setup.boundaries[k + 1].condition.name, k == 0 ? "left" : "right");
      const vessel::Windkessel& found = windkessel_of(setup.boundaries[k + 1].condition);
      EXPECT_NEAR(found.proximal / wanted[k].proximal, 1, 1e-12);
      EXPECT_NEAR(found.compliance / wanted[k].compliance, 1, 1e-12);
      EXPECT_NEAR(found.distal / wanted[k].distal, 1, 1e-12);
      EXPECT_NEAR(found.distal_pressure.mean(), wanted[k].distal_pressure.mean(), 1e-12);
    }
    EXPECT_TRUE(setup.warnings.empty());
  }
};

TEST_F(Windkessels, AreReadFromATableHoweverItIsHeaded) {
  const std::string rows = table.substr(table.find('\n'));
  for (const std::string& bytes : {
           "face,Rp_dyn_s_per_cm5,C_cm5_per_dyn,Rd_dyn_s_per_cm5,Pd_dyn_per_cm2" + rows,
           "Outlet name,R1 [dynes·s·cm⁻⁵],C [cm⁵/dyne],R2 [g/(cm^4 s)],Pv [dyn/cm²]" + rows,
           ",Proximal resistance (dyn-s/cm5),Compliance (g-1 cm4 s2),R_distal in dyn s/cm5,distal pressure "
           "(dPa)" +
               rows,
           "FACE,RP_DYN_S_PER_CM5,C Cm5 Per Dyn,RD_G_CM4_S,PD_DYN_CM2" + rows,
           "Patient 3, rest\n\nname,Rp,C,Rd,Pd\n,dyn*s/cm^5,cm^5/dyn,dyn*s/cm^5,dyn/cm^2" + rows,
           "# name Rp (dyn s/cm5) C (cm5/dyn) Rd (dyn s/cm5) Pd (dyn/cm2)" + replaced(rows, ",", "  "),
           std::string(
               "\uFEFFdistal_pressure_pa;vessel;distal_pa_s_m3;cap;compliance_m3_pa;proximal_pa_s_m3\r\n"
               "2;b;1,1609e9;right;8,5e-10;68950000\r\n;;\r\n0;a;1,65e8;left;6e-9;9800000\r\n"),
           std::string("name\tRp\tC\tRd\tPd\nleft\t98 dyn*s/cm^5\t6e-9 m^3/Pa\t165 MPa*s/m^3\t0\n"
                       "right\t689.5 dyn*s/cm^5\t8.5e-5 cm^5/dyn\t11609 dyn*s/cm^5\t2 Pa\n"),
       }) {
    SCOPED_TRACE(bytes);
    expect_both(listed(bytes));
  }
  expect_both(listed(table, cgs));
  expect_both(read(write_case(listed(table, cgs)).text()));
  expect_both(listed(replaced(table, "name", "id"), cgs));
  expect_both(listed("face,label,Rp,C,Rd,Pd\na,left,98,6e-4,1650,0\nb,right,689.5,8.5e-5,11609,20",
                     cgs + "name_column = 'Label'"));
  expect_both(listed("Rp,C,Rd,Pd\n689.5,8.5e-5,11609,20\n98,6e-4,1650,0", cgs + "order = ['right', 'left']"));
  for (const auto& [units, resistance] :
       {std::pair("si", 1.0), {"mm-g-s", 1e9}, {"mmHg-mL-s", 133.322387415e6}}) {
    const vessel::Windkessel rcr =
        windkessel_of(listed(table, fmt::format("units = '{}'", units)).boundaries[1].condition);
    EXPECT_NEAR(rcr.proximal / resistance, 98, 1e-9);
    EXPECT_NEAR(rcr.compliance * resistance, 6e-4, 1e-15);
  }
}

TEST_F(Windkessels, ATableThatIsUnclearIsRefusedWithItsLine) {
  const auto changed = [&](const char* from, const char* to) {
    return list_fault(replaced(table, from, to));
  };
  expect_message(list_fault(table, ""), "rcr:2: ", R"("Rp" has no unit)");
  expect_message(changed("Rp", "Rp (Pa s/m3)"), "case.toml:8: ", "has another unit");
  expect_message(changed("Rp", "Rp (10^3 dyn s/cm5)"), "rcr:1: ", "no factor");
  expect_message(changed(",C,", ",C (mmHg/mL),"), "rcr:1: ", "unit of compliance");
  expect_message(changed("Rd", "R"), "rcr:1: ", "no line has the headings");
  expect_message(changed("Pd", "Rc"), "rcr:1: ", "same quantity");
  expect_message(changed("Pd", "z"), "rcr:1: ", "x, y and z");
  expect_message(changed("11609", "11,609"), "rcr:3: ", "found 6 cells");
  expect_message(changed("11609", "\"11,609\""), "rcr:3: ", "decimals or thousands");
  expect_message(changed("11609", ""), "rcr:3: ", R"(under "Rd")");
  expect_message(changed("11609", "NaN"), "rcr:3: ", "finite");
  expect_message(changed("11609", "1e307"), "rcr:3: ", "too large");
  expect_message(changed("11609", "-1"), "rcr:3: ", "negative");
  expect_message(changed("right", "left"), "rcr:3: ", "rcr:2)");
  expect_message(changed(",C,", ",C (\xB5L/mmHg),"), "case.toml:8: ", "has another unit");
  expect_message(changed(",C,", ",C (\u013EL/mmHg),"), "rcr:1: ", "unit of compliance");
  expect_message(changed("right", ""), "rcr:3: ", "no name");
  expect_message(changed("right", "root"), "rcr:3: ", "an inlet has the same name");
  expect_message(list_fault("name,Rp,C,Rd\n"), "rcr:1: ", "no Windkessels");
  expect_message(list_fault(""), "rcr:1: ", "no line has the headings");
  expect_message(list_fault(table, cgs + "order = ['a', 'b']"), "case.toml:9: ", "names its outlets already");
  for (const char* heading : {"P_ven", "RAP", "mean CVP", "LAP (mmHg)", "PCWP", "P0", "Outflow pressure",
                              "Venendruck (kPa)", "Poutlet", "Poutflow", "meanCVP", "RA", "Right atrium",
                              "ZVD", "Downstream", "P_L", "Total (mm Hg)"}) {
    expect_message(changed("Pd", heading), "rcr:1: ", "may be the distal pressure");
  }
  const std::string bare = "name,Rp,C,Rd\nleft,98,6e-4,1650\n";
  for (const std::string line :
       {"CVP = 10 mmHg\n", "Pd (mmHg),10\n", "ZVD: 1.3 kPa\n", "Venous pressure,5\n"}) {
    expect_message(list_fault(line + bare), "rcr:1: ", "may give the distal pressure");
    expect_message(list_fault(bare + line), "rcr:3: ", "may give the distal pressure");
  }
  expect_message(list_fault(bare + "right,689\n"), "rcr:3: ", R"(under "C")");
  for (const char* separator : {"\t", "|", " "}) {
    expect_message(list_fault(replaced("name,Rp,C,Rd,Age\nleft,980,6e-5,16.500,61.5\n", ",", separator)),
                   "rcr:2: ", "decimals or thousands");
  }
}

TEST_F(Windkessels, AreReadAmongOtherColumnsAndRemarks) {
  expect_both(
      listed("Part,name,Rp,C,Rd,Pd,MAP (mmHg),R total,note "
             "RAP\narm,left,98,6e-4,1650,0,90,1748,5\nleg,right,689.5,8.5e-5,11609,20,90,12298,5\nTotal,,86,"
             "7e-4,1444,,,,\nFitted in 2024\n",
             cgs));
  expect_both(listed(replaced(table, "left", "LEFT"), cgs + "[outlets.left]\nat = [0, 0, 0]",
                     {"OUTLETS.RIGHT.RCR.DISTAL=11609 dyn*s/cm^5"}));
  for (const std::string heading : {"PSV (cm/s)", "PI", "Pos", "Outlet area", "diameter_mm", "Flow split",
                                    "Face ID", "Rtot", "tau", "Age (years)", "Stenosis (%)"}) {
    EXPECT_EQ(listed("name,Rp,C,Rd," + heading + "\nleft,98,6e-4,1650,7\n", cgs).boundaries.size(), 2)
        << heading;
  }
  for (const std::string line : {"Values from Smith, 2019\n", "Fitted to 120/80 mmHg\n", "Pd = 0 mmHg\n",
                                 "# CVP = 10 mmHg\n", "Table 2 has them in mmHg s/mL\n"}) {
    for (const char* separator : {",", "\t", " "}) {
      const std::string rows = replaced("name,Rp,C,Rd\nleft,98,6e-4,1650\n", ",", separator);
      EXPECT_EQ(listed(rows + line, cgs).boundaries.size(), 2) << line;
    }
  }
  EXPECT_EQ(listed(replaced(table, "right", "max"), cgs).boundaries.size(), 3);
  EXPECT_EQ(listed(replaced(table, "right", "r\xE9nale"), cgs).boundaries.at(2).condition.name,
            "r\u00E9nale");
}

TEST_F(Windkessels, SimVascularsEntriesAreNamedAndNeverGuessed) {
  expect_both(listed(named, cgs));
  expect_both(listed(replaced(named, "\n", "\r\n"), "", {"geometry.unit=cm"}));
  expect_both(listed(unnamed, cgs + "order = ['left', 'right']"));
  expect_message(list_fault(named, ""), "case.toml:6: ", "this one is in mm");
  expect_message(list_fault(unnamed), "case.toml:6: ", "does not say which outlet");
  expect_message(list_fault(unnamed, cgs + "order = ['left']"),
                 "case.toml:9: ", "names 1 outlets, but the file has 2");
  const vessel::Case varying = listed(
      '3' + replaced(replaced(named.substr(1), "1.0 20", "0.5 30\n1.0 20"), "2\nright", "3\nright"), cgs);
  EXPECT_DOUBLE_EQ(windkessel_of(varying.boundaries.at(2).condition).distal_pressure.at(0.25), 2.5);
  expect_message(list_fault(replaced(named, "0.0006", "0,0006")), "rcr:5: ", "decimal points");
  for (std::size_t end = unnamed.find('\n'); end + 1 < unnamed.size(); end = unnamed.find('\n', end + 1)) {
    EXPECT_THROW(listed(unnamed.substr(0, end), cgs + "order = ['left', 'right']"), InputError);
  }

  const std::string by_solver = cgs + "order = 'job/solver.inp'";
  folder.write("job/solver.inp",
               "# List of RCR Surfaces: 3 4\nNumber of RCR Surfaces: 2\nList of RCR Surfaces: 4 3 # ids\n");
  expect_message(list_fault(unnamed, by_solver), "case.toml:9: ", ".svpre");
  folder.write("job/a.svpre", "set_surface_id_vtp mesh/right.vtp 3\n");
  expect_message(list_fault(unnamed, by_solver), "job/solver.inp:3: ", R"("4" to 0 faces)");
  folder.write(
      "job/a.svpre",
      "set_surface_id_vtp mesh/right.vtp 3\nset_surface_id_vtp mesh\\left.vtp 4\nnoslip_vtp walls.vtp\n");
  expect_both(listed(unnamed, by_solver));
  folder.write("job/solver.inp", "list of  RCR surfaces : 4 3\n");
  expect_both(listed(unnamed, by_solver));
}

TEST_F(Windkessels, MeetTheirOpeningsAndTheCasesOwnOutlets) {
  std::vector<geometry::Opening> openings = {{"root", {}, {}, 80e-6, {}},
                                             {"right", {0.01, 0, 0.05}, {}, 1e-5, {}},
                                             {"cap", {-0.01, 0, 0.05}, {}, 1e-5, {}}};
  const auto misfit = [&](const std::string& bytes) {
    return fault_of([&] { assign_conditions(listed(bytes, cgs), openings); });
  };
  expect_message(misfit(table), "rcr:2: ", "under [outlets.left]");
  expect_message(misfit("name,Rp,C,Rd\nright,1,1,1"), "case.toml:7: ", "lists too few");
  for (const vessel::Case& setup :
       {listed(table, cgs + "[outlets.left]\nat = [-10, 0, 50]"),
        listed("name,Rp,C,Rd,x,y,z (cm)\nleft,98,1,1,-10,0,5\nright,1,1,1,10,0,5", cgs)}) {
    EXPECT_DOUBLE_EQ(windkessel_of(assign_conditions(setup, openings)[2]).proximal, 98e5);
  }
  expect_message(list_fault(table, cgs + "[outlets.left]\npressure = '0 Pa'"), "case.toml:10: ", "rcr:2)");
  const vessel::Case changed =
      listed(table, cgs, {"outlets.left.rcr.distal=7 Pa*s/m^3", "outlets.right.share=0.2"});
  EXPECT_DOUBLE_EQ(windkessel_of(changed.boundaries[1].condition).proximal, 98e5);
  EXPECT_EQ(windkessel_of(changed.boundaries[1].condition).distal, 7);
  EXPECT_EQ(std::get<vessel::Share>(changed.boundaries[2].condition.rule).fraction, 0.2);
}

TEST_F(WithData, RealWindkesselsHaveTheirValues) {
  const Scratch folder;
  folder.write("aorta.stl", "solid");
  for (const auto& [file, count, name, distal] :
       {std::tuple("vessels/aorta_vmr0154/rcr_cgs.csv", 5, "Aorta", 1650e5),
        {"vessels/coa_bpm120/rcr_si.csv", 4, "outlet1", 1.0121e9},
        {"vessels/aortoiliac_svdemo/rcrt.dat", 2, "cap_aorta_2", 1100e5},
        {"waveforms/sv_rom_one_outlet_rcrt.dat", 1, "cap_right_iliac", 1200e5}}) {
    const vessel::Case setup = std::get<vessel::Case>(
        parse_any_case(fed, folder.path() / "case.toml",
                       {"geometry.unit=cm", "windkessels.file=" + (data / file).string()}));
    ASSERT_EQ(setup.boundaries.size(), 1 + count);
    EXPECT_EQ(setup.boundaries[1].condition.name, name);
    EXPECT_DOUBLE_EQ(windkessel_of(setup.boundaries[1].condition).distal, distal);
    EXPECT_TRUE(setup.warnings.empty());
  }
}

TEST_F(Property, DamagedWindkesselsAreRefusedOrReadBack) {
  const std::string text = fed + "[windkessels]\nfile = 'table'\nunits = 'cgs'\n";
  expect_of_file(
      "face,Rp_dyn_s_per_cm5,C (cm^5/dyn),Rd,Pd,x,y,z\na,98,6e-4,1650,0,1,2,3\n"
      "\"b c\",1 WU,8e-5,11609,10,4,5,6\n",
      text);
  expect_of_file("# name Rp C Rd\n(-) (dyn s/cm5) (cm5/dyn) (g/cm4/s)\na 98 6e-4 1650\n", text);
  expect_of_file("2\n2\ncap_a\n100\n0.0004\n1100\n0.0 5\n1.0 5\n2\ncap_b\n90\n8e-4\n1200\n0 0\n1 0\n", text);
  save("rcrt.dat", "2\n2\n100\n0.0004\n1100\n0.0 5\n1.0 5\n");
  save("a.svpre", "set_surface_id_vtp faces/cap.vtp 3\n");
  expect_of_file("Density: 1.06\nList of RCR Surfaces: 3 # ids\n",
                 replaced(text, "'table'", "'rcrt.dat'\norder = 'table'"));
}

}  // namespace
}  // namespace bruit::test
