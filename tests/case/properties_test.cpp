// What the readers of text promise for any input: it reads back, or it is refused, or it is finite.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "case/heading.hpp"
#include "case/text.hpp"
#include "case/units.hpp"
#include "models/aero/case/read_airfoil.hpp"
#include "studies/batch/batch.hpp"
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
  expect_of_file(
      "Rate\t75\nFrame\tFlow\tTime\n\tmL/"
      "s\tms\n1\t1.5\t0\n2\t9\t95\n3\t7\t190\n4\t3\t285\n5\t2\t380\n6\t1\t475\nMean\t4\n",
      with("unit = 'mL/s'"));
  expect_of_file(
      "# time (s) flow (m3/s)\n(\n(0 1)\n(0.2 4)\n(0.199 5)\n(0.5 2)\n(0.8 1)\n);\n",
      with("unit = 'm^3/s'") + "[inlets.b]\nflow = { times = [0.1, 0.9], values = [1, 1], unit = 'mL/s' }");
  expect_of_file("Flow (\xB5L/s)\n1\n5\n3\n", with("unit = 'uL/s', period = '75 bpm'"));
  expect_of_file(std::string("\xFF\xFE"
                             "0\0,\0"
                             "1\0\n\0"
                             "1\0,\0"
                             "1\0",
                             16),
                 with("unit = 'mL/s'"));
}

TEST_F(Property, ADamagedHeadingHasAFiniteUnitOrNone) {
  expect_of_mutations(
      "meanFlowRate_mlpm x10 [dyn\u00B7s\u00B7cm\u207B\u2075]", 400,
      [](const std::string& text) { return Heading(text); },
      [](const Heading& heading) { EXPECT_GT(heading.size(dimension::resistance).value_or(1), 0); });
}

TEST_F(Property, ADamagedCohortIsRefusedOrGivesEachRowAFolderOfItsOwn) {
  studies::BatchOptions options;
  options.base = "case.toml";
  expect_of_mutations(
      "Cohort\nName;case;grid.spacing;outlets.a.share;Age\n;;mm;;\na;;0,5;30%;61\n\"b;c\";b.toml;1 "
      "mm;0,2;\nTotal;;1;;\n",
      400,
      [&](const std::string& bytes) {
        options.inputs = {save("table", bytes)};
        const std::unique_ptr<std::FILE, int (*)(std::FILE*)> log(std::tmpfile(), std::fclose);
        return studies::read_rows(options, log.get());
      },
      [](const std::vector<studies::BatchRow>& rows) {
        for (const studies::BatchRow& row : rows) {
          EXPECT_TRUE(!row.is_waiting() ||
                      (is_file_name(row.folder) &&
                       std::ranges::count(rows, row.folder, &studies::BatchRow::folder) == 1));
        }
        EXPECT_FALSE(studies::batch_csv(rows).empty());
      });
}

TEST_F(Property, DamagedTablesOfWindkesselsAreRefusedOrReadBack) {
  const std::string text = fed + "[windkessels]\nfile = 'table'\nunits = 'mmHg-mL-s'\n";
  expect_of_file("Name;Rp;C;Rd;CVP;MAP\n;;mL/mmHg;;mmHg;\na;0,1;1;2;5;90\nb;1 WU;0,5;3;5;90\nTotal;1;2;3\n",
                 text);
  expect_of_file("2\n2\ncap_a\n100\n0.0004\n1100\n0.0 5\n1.0 5\n", text);
}

TEST_F(Property, ADamagedTableOfAnAirfoilIsRefusedOrFinite) {
  expect_of_mutations(
      "Wing\nn,y,x\n1,0,1\n2,.03,.7\n3,.06,.3\n4,.04,.1\n5,0,0\nLower\n6,-.04,.1\n7,-.05,.3\n8,-.02,.7\n9,0,"
      "1\nCamber\n1,0,0\n2,0,1\n",
      400, [&](const std::string& bytes) { return aero::read_airfoil(save("table", bytes)); },
      [](const blocks::Outline& outline) {
        for (const Vec3& point : outline) {
          EXPECT_TRUE(std::isfinite(norm(point)));
        }
      });
}

}  // namespace
}  // namespace bruit::test
