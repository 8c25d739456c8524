#include "case/units.hpp"

#include <cmath>

#include "support/case_files.hpp"

namespace bruit::test {
namespace {

TEST(Units, AScaleOfTemperatureMayBeSpeltInTwoWords) {
  for (const char* text : {"15 degrees Celsius", "15 degree celsius", "15 deg C", "15 deg. C", "15 \u00b0 C",
                           "15 \u00b0C", "15 degrees centigrade", "15 C", "59 F", "15 \u2103", "15 \u00baC",
                           "15 Celsius", "59 degrees F", "288.15 degrees Kelvin", "518.67 deg R"}) {
    EXPECT_NEAR(parse_quantity(text, dimension::temperature), 288.15, 1e-9) << text;
  }
  EXPECT_NEAR(parse_quantity("287 J/(kg deg K)", dimension::gas_constant), 287, 1e-9);
  EXPECT_NEAR(parse_quantity("287 J/kg K", dimension::gas_constant), 287, 1e-9);
}

TEST(Units, AWordThatIsOnlyANumberIsRefused) {
  EXPECT_THROW(parse_quantity("15 Celsius degrees", dimension::temperature), InputError);
  EXPECT_THROW(parse_quantity("5 percent L/min", dimension::flow), InputError);
  EXPECT_THROW(parse_quantity("2 percent", dimension::angle), InputError);
  EXPECT_THROW(parse_quantity("2 deg degrees", dimension::angle), InputError);
  EXPECT_THROW(parse_quantity("10\u00b3 kg/m\u00b3", dimension::density), InputError);
  EXPECT_THROW(parse_quantity("2 pi mm", dimension::length), InputError);
}

TEST(Units, ConvertAsResearchersMeanThem) {
  struct Example {
    std::string text;
    Dimension dimension;
    double si;
  };
  const double mmhg = 133.322387415;
  const std::vector<Example> examples = {
      {"4 cP", dimension::viscosity, 0.004},
      {"0.04 P", dimension::viscosity, 0.004},
      {"0.004 Pa s", dimension::viscosity, 0.004},
      {"4 mPa·s", dimension::viscosity, 0.004},
      {"4 mPas", dimension::viscosity, 0.004},
      {"0.04 g/(cm s)", dimension::viscosity, 0.004},
      {"98 dyn*s/cm^5", dimension::resistance, 9.8e6},
      {"98 dynes·s·cm⁻⁵", dimension::resistance, 9.8e6},
      {"98 dyn-s/cm5", dimension::resistance, 9.8e6},
      {"98 dyn.s.cm^-5", dimension::resistance, 9.8e6},
      {"1 mmHg*s/mL", dimension::resistance, mmhg * 1e6},
      {"1 WU", dimension::resistance, mmhg * 6e4},
      {"6.0e-4 cm^5/dyn", dimension::compliance, 6e-9},
      {"0 mmHg", dimension::pressure, 0},
      {"-5 mm Hg", dimension::pressure, -5 * mmhg},
      {"6 L/min", dimension::flow, 1e-4},
      {"2 ml / s", dimension::flow, 2e-6},
      {"2 cc/sec", dimension::flow, 2e-6},
      {"+2 cm³/s", dimension::flow, 2e-6},
      {"10 us", dimension::time, 1e-5},
      {"0.5mm", dimension::length, 5e-4},
      {" 50 µm ", dimension::length, 5e-5},
      {"1.06 g/cm^3", dimension::density, 1060},
      {"1.06 gr/cc", dimension::density, 1060},
      {"1060 Kg/M3", dimension::density, 1060},
      {"0.04 g/cm s", dimension::viscosity, 0.004},
      {"0.004 kg/m-s", dimension::viscosity, 0.004},
      {"0.04 dyn s/cm2", dimension::viscosity, 0.004},
      {"4 cps", dimension::viscosity, 0.004},
      {"98 dyn.s/cm5", dimension::resistance, 9.8e6},
      {"98 dynes/sec/cm5", dimension::resistance, 9.8e6},
      {"98 Pa s/m3", dimension::resistance, 98},
      {"98 MPa s/m3", dimension::resistance, 98e6},
      {"1 mmHg/mL/s", dimension::resistance, mmhg * 1e6},
      {"1 mm Hg/L/min", dimension::resistance, mmhg * 6e4},
      {"2 Wood units", dimension::resistance, mmhg * 12e4},
      {"1 mL/mm Hg", dimension::compliance, 1e-6 / mmhg},
      {"1 mL/cm H2O", dimension::compliance, 1e-6 / 98.0665},
      {"1 cm H2O", dimension::pressure, 98.0665},
      {"10 mmH2O", dimension::pressure, 98.0665},
      {"4 mpa.s", dimension::viscosity, 0.004},
      {"2 Minutes", dimension::time, 120},
      {"1 cmh2o", dimension::pressure, 98.0665},
      {"5 mm hg", dimension::pressure, 5 * mmhg},
      {"5 MMHG", dimension::pressure, 5 * mmhg},
      {"60 ml/Min", dimension::flow, 1e-6},
      {"6 l per min", dimension::flow, 1e-4},
      {"800 Msec", dimension::time, 0.8},
      {"90 bpm", dimension::heart_rate, 1.5},
  };
  for (const auto& [text, dimension, si] : examples) {
    EXPECT_NEAR(parse_quantity(text, dimension), si, 1e-12 * std::abs(si)) << text;
  }
  EXPECT_EQ(length_unit("cm").metres, 0.01);
  expect_message(refusal([] { length_unit("mL"); }), R"("mL" is not a unit of length)", R"("mm")");
}

TEST(Units, RefuseWhatCouldBeMisread) {
  const auto fault = [](const char* text, const Dimension& dimension) {
    return refusal([&] { parse_quantity(text, dimension); });
  };
  expect_message(fault("4", dimension::viscosity), R"("4" has no unit)", R"("4 cP")");
  expect_message(fault("0,5 mm", dimension::length), R"("0,5 mm" has a comma)", R"("0.5 mm")");
  expect_message(fault("1 cm^5/dyn/s", dimension::resistance), "", "not a unit of resistance");
  expect_message(fault("2 Hz", dimension::time), "", "not a unit of time");
  expect_message(fault("4 cSt", dimension::viscosity), "", "not a unit of dynamic viscosity");
  expect_message(fault("5 ML/s", dimension::flow), "the capital M", R"("mL")");
  expect_message(fault("800 Msecs", dimension::time), "the capital M", R"("msecs")");
  expect_message(fault("4 MPa s", dimension::viscosity), "the capital M", R"("mPa")");
  expect_message(fault("1 060 kg/m^3", dimension::density), "", "no thousands separator");
  expect_message(fault("1 mmHg/mL", dimension::compliance), "", "not a unit of compliance");
  expect_message(fault("5 mcL/s", dimension::flow), "", "not a known unit");
  for (const char* text : {"nan mm", "inf mm", "1e999 mm", "1e308 km", "1/2 mm", "1 mm 2", "1.2.3 mm",
                           "1 mm @ 5", "1-2 mm", "1 mmm", "mm", ""}) {
    expect_message(fault(text, dimension::length), "\"", R"(for example, "0.5 mm")");
  }
}

}  // namespace
}  // namespace bruit::test
