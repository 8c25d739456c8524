// Whole runs with pressure inlets, coronary outlets, groups and circuits from a file.
#include <complex>
#include <numbers>

#include "case/text.hpp"
#include "support/gpu.hpp"
#include "support/vessel_runs.hpp"
#include "support/womersley.hpp"

namespace bruit::test {
namespace {

using std::numbers::pi;
using testing::HasSubstr;

// 12 mm long, 4 mm wide and tilted.
const std::string slanted = R"(grid.spacing = "0.4 mm"
geometry.unit = "mm"
geometry.tubes.pipe = { points = [[0, 0, 0], [4, 8, 8]], radius = "2 mm" }
)";
constexpr double slanted_resistance = 8 * viscosity * 12e-3 / (pi * 16e-12);

std::string sine_pressure(double mean, double amplitude, double period) {
  return replaced(sine_flow(mean, amplitude, period), "mL/s", "Pa");
}

// A ventricle between two valves pumps round a loop, of which "aorta" is a part. In mmHg, mL and s.
const std::string pump = R"({
  "simulation_parameters": {"cardiac_period": 0.2},
  "boundary_conditions": [],
  "vessels": [
    {"vessel_name": "root", "vessel_id": 0, "zero_d_element_type": "BloodVessel",
     "zero_d_element_values": {"R_poiseuille": 0.1, "C": 0.01}},
    {"vessel_name": "aorta", "vessel_id": 1, "zero_d_element_type": "BloodVessel",
     "zero_d_element_values": {"R_poiseuille": 0.1}},
    {"vessel_name": "body", "vessel_id": 2, "zero_d_element_type": "BloodVessel",
     "zero_d_element_values": {"R_poiseuille": 20, "C": 0.2}}],
  "junctions": [
    {"junction_name": "a", "junction_type": "NORMAL_JUNCTION", "inlet_vessels": [0], "outlet_vessels": [1]},
    {"junction_name": "b", "junction_type": "NORMAL_JUNCTION", "inlet_vessels": [1], "outlet_vessels": [2]}],
  "valves": [
    {"type": "PiecewiseValve", "name": "in",
     "params": {"Rmin": 0.5, "Rmax": 1e6, "upstream_block": "body", "downstream_block": "heart"}},
    {"type": "PiecewiseValve", "name": "out",
     "params": {"Rmin": 0.5, "Rmax": 1e6, "upstream_block": "heart", "downstream_block": "root"}}],
  "chambers": [
    {"type": "LinearElastanceChamber", "name": "heart", "values": {"Emax": 200, "Epass": 20, "Vrest": 0},
     "activation_function": {"type": "half_cosine", "t_active": 0.02, "t_twitch": 0.1}}],
  "initial_condition": {"Vc:heart": 0.15, "pressure_all": 4}
})";
const std::string pumped = short_pipe() + R"(circuit = { file = "pump.json", units = "mmHg-mL-s" }
inlets.pipe_start.block = "aorta"
outlets.pipe_end.block = "aorta"
time.cycles = 2
)";

TEST(PressureInlet, DrivesPoiseuillesFlow) {
  const Result run = Workspace().solve(
      slanted + "inlets.pipe_start.pressure = '12010 Pa'\noutlets.pipe_end.pressure = '12000 Pa'");
  EXPECT_NEAR(run.flow("pipe_end") * slanted_resistance / 10, 1, 0.03);
  EXPECT_NEAR(run.flow("pipe_start") / run.flow("pipe_end"), 1, 0.005);
  EXPECT_NEAR(run.pressure("pipe_start"), 12010, 0.02);
  EXPECT_THAT(run.err, testing::Not(HasSubstr("backwards")));
}

TEST(PressureInlet, BelowItsOutletIsWarnedOf) {
  const Result run = Workspace().solve(
      slanted + "inlets.pipe_start.pressure = '12000 Pa'\noutlets.pipe_end.pressure = '12010 Pa'");
  EXPECT_NEAR(run.flow("pipe_end") * slanted_resistance / 10, -1, 0.03);
  EXPECT_THAT(run.err, HasSubstr("the mean flow goes backwards"));
}

TEST(PressureInlet, DrivesWomersleysFlowFromEitherEnd) {
  const Workspace work;
  constexpr double period = 0.4;
  const double alpha = 2e-3 * std::sqrt(2 * pi / period * density / viscosity);
  // By the balance of forces on the axis.
  const double curvature_step = 1e-3;
  const std::complex<double> curvature =
      4.0 * (womersley_profile(alpha, curvature_step) - womersley_profile(alpha, 0)) /
      (curvature_step * curvature_step);
  const std::complex<double> impedance =
      slanted_resistance / 8 * (std::complex(0.0, alpha * alpha) * womersley_profile(alpha, 0) - curvature);
  for (const auto& [inlet, outlet] :
       {std::pair<std::string, std::string>(sine_pressure(0, 10, period), "'0 Pa'"),
        {"'0 Pa'", sine_pressure(0, -10, period)}}) {
    const Result run = work.solve(
        fmt::format("{}inlets.pipe_start.pressure = {}\noutlets.pipe_end.pressure = {}\ntime.cycles = 4",
                    slanted, inlet, outlet));
    const Series flow = column(run, "pipe_end_flow_m3_s");
    for (int k = 0; k < 20; ++k) {
      const std::complex<double> exact = std::polar(10.0, 2 * pi * k / 20) / impedance;
      EXPECT_NEAR(flow.at((3 + k / 20.0) * period), exact.imag(), 0.03 * std::abs(exact)) << k;
    }
  }
}

TEST(Outlets, TakeAMeasuredFlowOrDrainIntoAChangingPressure) {
  const Workspace work;
  const Result run =
      work.solve(fork() + fmt::format(R"(inlets.trunk.flow = "1 mL/s"
outlets.left.flow = {}
outlets.right = {{ resistance = "1e9 Pa*s/m^3", distal_pressure = {} }}
time.cycles = 2)",
                                      sine_flow(0.5, 0.2, 0.2), sine_pressure(1000, 500, 0.2)));
  for (const double time : {0.25, 0.3, 0.35}) {
    const double wave = std::sin(2 * pi * time / 0.2);
    EXPECT_NEAR(column(run, "left_flow_m3_s").at(time), (0.5 + 0.2 * wave) * 1e-6, 0.01e-6);
    EXPECT_NEAR(column(run, "right_pressure_pa").at(time), 1500 + 300 * wave, 10);
  }
}

TEST(Outlets, AWindkesselRidesOnItsDistalPressure) {
  const Workspace work;
  const Result run = work.solve(short_pipe() + fmt::format(R"(inlets.pipe_start.flow = "1 mL/s"
outlets.pipe_end.rcr = {{ proximal = "1e8 Pa*s/m^3", compliance = "1e-9 m^3/Pa", distal = "1e9 Pa*s/m^3", distal_pressure = {} }}
time.cycles = 2)",
                                                           sine_pressure(1000, 500, 0.2)));
  EXPECT_NEAR(column(run, "pipe_end_pressure_pa").at(0.25), 2600, 15);
  EXPECT_NEAR(column(run, "pipe_end_pressure_pa").at(0.35), 1600, 15);
}

TEST(Coronary, AFixedFlowCannotBePutInHyperaemia) {
  const Result run = Workspace().attempt(short_pipe() + R"(inlets.pipe_start.flow = "30 mL/min"
outlets.pipe_end.coronary = { resting_flow = "30 mL/min", mean_pressure = "93 mmHg" }
heart.hyperaemia = 0.5)");
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("the aorta's pressure"));
}

TEST(Coronary, FlowPeaksInDiastole) {
  const Workspace work;
  const Result run = work.solve(short_pipe() + R"(inlets.pipe_start.pressure = "93 mmHg"
outlets.pipe_end.coronary = { resting_flow = "30 mL/min", mean_pressure = "93 mmHg" }
heart.period = "0.8 s"
time.cycles = 2)");
  const Series flow = column(run, "pipe_end_flow_m3_s");
  EXPECT_NEAR(run.flow("pipe_end"), 0.5e-6, 0.005e-6);
  EXPECT_GT(flow.over({1.3, 1.5}).mean, 2 * flow.over({0.85, 1.05}).mean);
}

TEST(Coronary, HyperaemiaGivesEachArterysLowestFfr) {
  const Workspace work;
  const Result run = work.solve(fork() + R"(fluid.viscosity = "400 cP"
inlets.trunk.pressure = "90 mmHg"
outlets.tree = { openings = ["left", "r*"], coronary = { resting_flow = "60 mL/min", mean_pressure = "90 mmHg" } }
heart.hyperaemia = 0.25)");
  const double bed = 0.25 * 90 * mmhg / 1e-6 * (4 + 1.6 * 1.6) / 4;
  EXPECT_NEAR(run.pressure("left") / run.flow("left") / bed, 1, 0.01);
  const double lowest = run.summary.number("/ffr/left/lowest");
  EXPECT_NEAR(lowest, run.pressure("left") / (90 * mmhg), 0.01);
  EXPECT_LT(lowest, 0.9);
  EXPECT_NEAR(run.summary.number("/groups/tree/flow_m3_s/mean") / run.flow("trunk"), 1, 0.01);
  EXPECT_THAT(contents(run.folder / "paths/trunk_to_left.csv"), HasSubstr(",ffr\n"));
  EXPECT_THAT(contents(run.folder / "wall.vtp"), HasSubstr("\"ffr\""));
  EXPECT_THAT(contents(run.folder / "report.html"), HasSubstr("Lowest FFR"));
}

// "pipe" leads through the vessel "artery" to a bed of 90 mmHg s/mL.
std::string artery_circuit(double stenosis) {
  return replaced(R"({
  "boundary_conditions": [{"bc_name": "bed", "bc_type": "CORONARY", "bc_values":
    {"Ra1": 30, "Ra2": 45, "Rv1": 15, "Ca": 0.002, "Cc": 0.02, "P_v": 0, "t": [0, 1], "Pim": [0, 0]}}],
  "vessels": [
    {"vessel_name": "pipe", "vessel_id": 0, "zero_d_element_type": "BloodVessel",
     "zero_d_element_values": {"R_poiseuille": 1}},
    {"vessel_name": "artery", "vessel_id": 1, "zero_d_element_type": "BloodVessel",
     "boundary_conditions": {"outlet": "bed"},
     "zero_d_element_values": {"R_poiseuille": 10, "stenosis_coefficient": LOSS}}],
  "junctions": [
    {"junction_name": "a", "junction_type": "NORMAL_JUNCTION", "inlet_vessels": [0], "outlet_vessels": [1]}]
})",
                  "LOSS", fmt::to_string(stenosis));
}
const std::string into_artery = short_pipe() + R"(circuit = { file = "artery.json", units = "mmHg-mL-s" }
inlets.pipe_start.pressure = "55 mmHg"
outlets.pipe_end.block = "pipe"
)";

TEST(Coronary, HyperaemiaDilatesTheBedsInACircuitsFile) {
  const Workspace work;
  work.write("artery.json", artery_circuit(0));
  const Result run = work.solve(into_artery + "heart.hyperaemia = 0.5");
  EXPECT_NEAR(run.flow("pipe_end"), 1e-6, 0.01e-6);
  EXPECT_TRUE(run.summary.has("/ffr/pipe_end/lowest"));
  EXPECT_THAT(work.attempt(into_artery + "heart.hyperaemia = 0.5", {"inlets.pipe_start={flow='1 mL/s'}"}).err,
              HasSubstr("the aorta's pressure"));
}

TEST(CircuitFile, ANegativeStenosisCoefficientRecoversPressure) {
  const Workspace work;
  work.write("artery.json", artery_circuit(-125.0 / 9));
  EXPECT_NEAR(work.solve(into_artery).flow("pipe_end"), 0.6e-6, 0.006e-6);
  work.write("artery.json", artery_circuit(-100));
  const Result run = work.attempt(into_artery);
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("stenosis_coefficient"));
}

TEST(Groups, DivideByMurraysLawOrJunctionByJunction) {
  const std::string tree = R"(grid.spacing = "0.6 mm"
geometry.unit = "mm"
geometry.tubes.trunk = { points = [[0, 0, 0], [0, 0, 8]], radius = "2.2 mm" }
geometry.tubes.side = { points = [[0, 0, 8], [-14, 1, 14]], radius = "2 mm" }
geometry.tubes.middle = { points = [[0, 0, 8], [8, 0, 22]], radius = "2 mm" }
geometry.tubes.wide = { points = [[8, 0, 22], [4, 0, 36]], radius = "2 mm" }
geometry.tubes.slim = { points = [[8, 0, 22], [21, 2, 27]], radius = "1.5 mm" }
inlets.trunk.flow = "0.1 mL/s"
)";
  const auto share = [&](const std::string& outlets, const std::string& name) {
    return Workspace().solve(tree + outlets).flow(name) / 1e-7;
  };
  EXPECT_NEAR(share("outlets.others = { share = 1, exponent = 3 }", "slim"), 3.375 / 19.375, 0.005);
  EXPECT_NEAR(share("outlets.others = { share = 1, split = 'junctions' }", "slim"), 0.5 * 2.25 / 6.25, 0.015);
  const std::string diseased =
      replaced(tree, R"([[0, 0, 8], [-14, 1, 14]], radius = "2 mm")",
               R"([[0, 0, 8], [-5, 0, 10], [-7, 0, 11], [-12, 1, 13], [-14, 1, 14], [-19, 1, 16]], )"
               R"(curve = "straight", radius = ["2 mm", "2 mm", "1.4 mm", "1.4 mm", "2 mm", "2 mm"])");
  EXPECT_NEAR(
      Workspace().solve(diseased + "outlets.others = { share = 1, split = 'junctions' }").flow("side") / 1e-7,
      0.5, 0.03);
  const std::string narrowed =
      replaced(tree, R"([8, 0, 22]], radius = "2 mm")", R"([8, 0, 22]], radius = "1.4 mm")");
  EXPECT_NEAR(
      Workspace().solve(narrowed + "outlets.others = { share = 1, split = 'junctions' }").flow("side") / 1e-7,
      0.5, 0.03);
  EXPECT_NEAR(
      share("outlets.lung = { beyond = [4, 0, 15], share = 0.8 }\noutlets.side.pressure = '0 Pa'", "slim"),
      0.8 * 2.25 / 6.25, 0.005);
}

TEST(Inlets, AnExtensionLetsAPlugDevelopBeforeTheVessel) {
  const Result run = Workspace().solve(slanted + R"(outlets.pipe_end.pressure = "0 Pa"
inlets.pipe_start = { flow = "0.2 mL/s", profile = "plug", extension = "8 mm" })");
  EXPECT_NEAR(run.drop("pipe_end") / (slanted_resistance * 0.2e-6), 1, 0.03);
}

TEST(ClosedLoop, KeepsItsBloodAndResumesToTheSameBitsInParts) {
  const Workspace whole;
  const Workspace broken;
  whole.write("pump.json", pump);
  broken.write("pump.json", pump);
  const Result run = whole.solve(pumped);
  const double blood = run.summary.number("/circuit/volume_m3/mean");
  EXPECT_NEAR(run.summary.number("/circuit/volume_m3/min") / blood, 1, 1e-3);
  EXPECT_NEAR(run.summary.number("/circuit/volume_m3/max") / blood, 1, 1e-3);
  const double stroke = run.summary.number("/circuit/chambers/heart/volume_m3/max") -
                        run.summary.number("/circuit/chambers/heart/volume_m3/min");
  EXPECT_NEAR(run.flow("pipe_end") * 0.2 / stroke, 1, 0.02);

  broken.solve(pumped, {"time.steps=9001"}, parts(2));
  const Result resumed = broken.solve(pumped, {}, Launch().resumed());
  expect_identical(resumed, run);
  EXPECT_EQ(contents(resumed.folder / "circuit.csv"), contents(run.folder / "circuit.csv"));

  broken.write("pump.json", replaced(pump, "200", "210"));
  EXPECT_THAT(broken.attempt(pumped, {"time.cycles=3"}, Launch().resumed()).err, HasSubstr("circuit"));
}

TEST(ClosedLoop, LosesNoBloodToAnElasticWall) {
  const Workspace work;
  work.write("pump.json", pump);
  const JsonFile rigid = work.attempt(pumped, {"time.steps=200"}).summary;
  const JsonFile elastic = work.attempt(pumped, {"time.steps=200", "wall.wave_speed=3 m/s"}).summary;
  const double to_fill =
      elastic.number("/wall_motion/compliance_m3_pa") * rigid.number("/openings/pipe_end/pressure_pa/mean");
  EXPECT_NEAR(elastic.number("/circuit/volume_m3/mean"), rigid.number("/circuit/volume_m3/mean"),
              0.1 * to_fill);
}

TEST_F(Gpu, AClosedLoopIsTheCpus) {
  const Workspace work;
  work.write("pump.json", pump);
  const double wanted = work.solve(pumped, {"solver.precision=f64"}).flow("pipe_end");
  EXPECT_NEAR(work.solve(pumped, {"solver.precision=f64"}, parts(1, "0")).flow("pipe_end") / wanted, 1, 1e-6);
}

TEST(ClosedLoop, OneThatWouldFillOrDrainIsRefused) {
  const Workspace work;
  work.write("pump.json", pump);
  for (const char* key : {"inlets.pipe_start.flow=1 mL/s", "outlets.pipe_end.resistance=20 mmHg*s/mL"}) {
    const Result run = work.attempt(pumped, {key});
    EXPECT_EQ(run.status, 2) << key;
    EXPECT_THAT(run.err, HasSubstr("fill or drain")) << key;
  }
}

TEST(ClosedLoop, AFaultInItsFileIsNamed) {
  const Workspace work;
  for (const auto& [from, to, cause] : std::to_array<std::array<const char*, 3>>(
           {{"LinearElastanceChamber", "ChamberSphere", R"(no block of the type "ChamberSphere")"},
            {"half_cosine", "square", R"(no activation function "square")"},
            {R"("Epass")", R"("Emin")", R"(block "heart": "Epass" is missing)"},
            {R"("C": 0.2)", R"("Cap": 0.2)", R"(no parameter "Cap")"},
            {R"("C": 0.2)", R"("C": -0.2)", "zero or more"},
            {R"(block": "body")", R"(block": "veins")", "no block has that name"},
            {R"("aorta")", R"("arch")", R"(use one of "root", "arch")"},
            {R"("cardiac_period")", R"("period")", "the length of a beat"},
            {"0.1}},", "0,1}},", "line 8"}})) {
    work.write("pump.json", replaced(pump, from, to));
    const Result run = work.attempt(pumped);
    EXPECT_EQ(run.status, 2) << cause;
    EXPECT_THAT(run.err, HasSubstr(cause));
  }
}

TEST(Ladder, HandsACircuitOnToEachGrid) {
  const Result run = Workspace().solve(short_pipe().substr(short_pipe().find('\n')) +
                                       fmt::format(R"(grid.tolerance = 0.3
inlets.pipe_start.pressure = {}
outlets.pipe_end.coronary = {{ resting_flow = "30 mL/min", mean_pressure = "12000 Pa" }})",
                                                   sine_pressure(12000, 2000, 0.2)));
  EXPECT_EQ(run.summary.text("/status"), "converged");
  EXPECT_TRUE(run.summary.has("/grid/coarser/0/spacing_m"));
  EXPECT_NEAR(run.flow("pipe_end"), 0.5e-6, 0.005e-6);
}

}  // namespace
}  // namespace bruit::test
