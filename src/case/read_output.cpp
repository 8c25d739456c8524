#include "case/read_output.hpp"

#include "case/text.hpp"

namespace bruit {
namespace {

void read_fields(const Value& fields, Case::Output& output) {
  const std::string word = fields.is(Entry::Kind::text) ? lower_case(trimmed(fields.text())) : "";
  if (word.find_first_of("0123456789") != std::string::npos) {
    output.interval = fields.quantity(dimension::time, Range::positive);
  } else if (word == "none") {
    output.fields = false;
  } else if (word != "last") {
    fields.refuse(R"(this must be "last", "none", or an interval such as "20 ms")");
  }
}

}  // namespace

Case::Output read_output(const Table& root, const LengthUnit& unit, int dimensions) {
  Case::Output output;
  const Table table = root.table("output", {"fields", "average_from"});
  if (const auto fields = table.find("fields")) {
    read_fields(*fields, output);
  }
  if (const auto from = table.find("average_from")) {
    output.average_from = from->quantity(dimension::time, Range::not_negative);
  }
  const auto point = [&](const Table& owner, std::string_view key) {
    return owner.get(key, dimensions == 2 ? "[0, 0]" : "[0, 0, 0]").point(unit, dimensions);
  };
  for (const Value& value : root.named_tables("probes")) {
    output.probes.push_back({value.name(), point(value.table({"at"}), "at")});
  }
  for (const Value& value : root.named_tables("lines")) {
    const Table line = value.table({"from", "to", "points"});
    const std::string& name = line.name();
    if (name.find_first_of(std::string("/\\\0", 3)) != std::string::npos || name.starts_with('.') ||
        name.size() > 200) {
      line.refuse("a line's name becomes a file's, so keep it short, with no slash and no leading dot");
    }
    const std::optional<Value> points = line.find("points");
    output.lines.push_back({name, point(line, "from"), point(line, "to"),
                            points ? static_cast<int>(points->count(100'000)) : 101});
    if (output.lines.back().points < 2) {
      points->refuse("a line needs two points or more; for one, use [probes.NAME]");
    }
  }
  return output;
}

}  // namespace bruit
