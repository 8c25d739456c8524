// What the readers of text promise for any input: it reads back, or it is refused, or it is finite.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "case/delimited.hpp"
#include "case/text.hpp"
#include "case/units.hpp"
#include "support/mixed_cases.hpp"
#include "support/property.hpp"

namespace bruit::test {
namespace {

TEST_F(Property, QuantitiesReadBackExactlyAndStayFinite) {
  for (const Dimension& kind : {dimension::length, dimension::viscosity, dimension::pressure, dimension::flow,
                                dimension::resistance, dimension::compliance, dimension::temperature}) {
    for (int trial = 0; trial < 100; ++trial) {
      const double value = any_number();
      ASSERT_EQ(parse_quantity(quantity_text(value, kind), kind), value) << quantity_text(value, kind);
    }
    expect_of_mutations(
        fmt::format("12.5 {}", kind.spoken[0]), 400,
        [&](const std::string& text) { return parse_quantity(text, kind); },
        [](double value) { EXPECT_TRUE(std::isfinite(value)); });
  }
}

TEST_F(Property, QuotedCellsReadBack) {
  constexpr std::string_view letters = "ab1 ,;|\t\"\n#'.(";
  for (int trial = 0; trial < 300; ++trial) {
    const char separator = ",;\t"[trial % 3];
    std::vector<std::vector<std::string>> cells(1 + random() % 4, std::vector<std::string>(2 + random() % 3));
    std::string bytes;
    for (std::vector<std::string>& row : cells) {
      for (std::string& cell : row) {
        std::generate_n(std::back_inserter(cell), random() % 5,
                        [&] { return letters[random() % letters.size()]; });
        cell = fmt::format("<{}>", cell);
        bytes +=
            fmt::format("\"{}\"{}", replaced(cell, "\"", "\"\""), &cell == &row.back() ? '\n' : separator);
      }
    }
    std::vector<std::vector<std::string>> found;
    std::ranges::transform(read_delimited(save("table", bytes), "").rows, std::back_inserter(found),
                           &Delimited::Row::cells);
    ASSERT_EQ(found, cells) << bytes;
  }
}

TEST_F(Property, AWaveformReadsBackInEveryDialect) {
  for (int trial = 0; trial < 200; ++trial) {
    const std::string separator = std::array{",", ", ", ";", "\t", "  "}[trial % 5];
    const std::string mark = trial % 5 >= 2 && random() % 2 == 0 ? "," : ".";
    const std::string ending = std::array{"\n", "\r\n", "\r"}[random() % 3];
    std::string bytes =
        std::array{"", "\uFEFF", "Aorta, root; second scan\n\n", "# one remark\n"}[random() % 4];
    bytes += random() % 2 == 0 ? fmt::format("time (s){}flow (m3/s){}", separator, ending) : "";
    std::vector<double> values(2 + random() % 6);
    std::ranges::generate(values, [&] { return std::abs(any_number()); });
    values.back() = values.front();
    for (std::size_t k = 0; k < values.size(); ++k) {
      bytes += replaced(fmt::format("{:.2f}{}{:.17e}{}", 0.25 * k, separator, values[k], ending), ".", mark);
    }
    save("table", bytes);
    ASSERT_EQ(
        flow_of(std::get<vessel::Case>(parse_any_case(minimal, folder.path() / "case.toml",
                                                      {"inlets.root.flow={file='table', unit='m^3/s'}"})))
            .values(),
        values)
        << bytes;
  }
}

TEST_F(Property, ADamagedCaseIsRefusedOrReadsBack) {
  for (const char* text : {mixed::vessel, mixed::duct, mixed::forced, R"(model = "compressible-viscous"
    geometry = { box = [3, 1], unit = "cm" }
    grid = { cells = [32, 16], blocks = [2, 1] }
    freestream = { mach = 0.5, alpha = "2 deg", reynolds = 100, temperature = "15 degC" }
    boundaries.floor = { type = "wall", side = "j-", range = [3, 20] }
    boundaries.rest.type = "farfield")"}) {
    expect_of_mutations(
        text, 1000,
        [&](const std::string& bytes) { return parse_any_case(bytes, folder.path() / "case.toml", {}); },
        [&](const AnyCase& setup) { expect_to_read_back(setup); });
  }
  expect_of_mutations(
      "outlets.end.pressure=80 mmHg", 400,
      [&](const std::string& setting) {
        return parse_any_case(minimal, folder.path() / "case.toml", {setting});
      },
      [&](const AnyCase& setup) { expect_to_read_back(setup); });
}

TEST_F(Property, ADamagedWaveformIsRefusedOrReadsBack) {
  const auto with = [](const std::string& keys) {
    return replaced(minimal, "'6 L/min'", "{ file = 'table', " + keys + " }");
  };
  expect_of_file("Scan 3\nt (ms);Q (mL/s)\n0;1,5\n250;80 # peak\n500;\"-3,25\"\n800;1,5\n",
                 with("unit = 'mL/s'"));
  expect_of_file("4 2\n0 0.1\n0.25 1\n0.5 0.2\n0.75 0\n",
                 with("mean = '5 L/min', time_unit = 'cycle', period = '0.8 s'"));
  expect_of_file("n,t,p,q\n1,0,80,1\n2,0.2,120,9\n3,0.5,90,1\n", with("peak = '5 mL/s', columns = ['t', 4]"));
}

}  // namespace
}  // namespace bruit::test
