#include "case/delimited.hpp"

#include "support/case_files.hpp"

namespace bruit::test {
namespace {

TEST_F(CaseFile, DelimitedTextGivesTheSameCellsHoweverItWasSaved) {
  using Cells = std::vector<std::vector<std::string>>;
  const Cells expected = {{"name", "note", "at"}, {"a #1", "", "[1, 2]"}, {"b", "5\" pipe"}, {"c", "x//y"}};
  for (const char* bytes : {
           "name,note,at\na #1,,\"[1, 2]\"\nb,5\" pipe,\nc,x//y",
           "\uFEFFname;note;at\r\n;;\r\na #1;;[1, 2]\r\nb;\"5\"\" pipe\";\r\n\r\nc;x//y;\r\n",
           "# a \"remark\rname\tnote\tat\ra #1\t\t[1, 2]\r% another\rb\t5\" pipe\rc\tx//y\r",
           "sep=;\n\"# one; two\";;\nname ; note ; at\n\"a #1\" ; \"\" ; \"[1, 2]\"\nb;5\" pipe\nc;x//y\n",
       }) {
    Cells cells;
    Delimited table = read_delimited(folder.write("t.csv", bytes), "");
    table.keep_below(0);
    for (const Delimited::Row& row : table.rows) {
      cells.push_back(row.cells);
    }
    EXPECT_EQ(cells, expected) << bytes;
  }
  const Delimited wrapped = read_delimited(folder.write("t.csv", "\n\"a\nb\",c\nd,e\n"), "");
  EXPECT_EQ(wrapped.rows.at(0).cell(0), "a\nb");
  EXPECT_EQ(wrapped.rows.at(1).line, 4);
  expect_message(fault_of([&] { read_delimited(folder.write("t.csv", "a,b\nc,\"d\ne,f\n"), ""); }),
                 "t.csv:2: ", "never closes");
}

}  // namespace
}  // namespace bruit::test
