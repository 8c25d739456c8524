#include "case/read_output.hpp"

#include "case/toml_text.hpp"

namespace bruit {
namespace {

std::string word_of(const Value& value) {
  return value.is(Entry::Kind::text) ? lower_case(trimmed(value.text())) : "";
}

std::optional<double> read_interval(const Value& value) {
  const bool has_number = word_of(value).find_first_of("0123456789") != std::string::npos;
  return has_number ? std::optional(value.quantity(dimension::time, Range::positive)) : std::nullopt;
}

void read_fields(const Value& fields, Case::Output& output) {
  output.interval = read_interval(fields);
  output.fields = word_of(fields) != "none";
  if (output.fields && !output.interval && word_of(fields) != "last") {
    fields.refuse(R"(this must be "last", "none", or an interval such as "20 ms")");
  }
}

}  // namespace

Case::Output read_output_table(const Table& table) {
  Case::Output output;
  if (const auto fields = table.find("fields")) {
    read_fields(*fields, output);
  }
  if (const auto from = table.find("average_from")) {
    output.average_from = from->quantity(dimension::time, Range::not_negative);
  }
  if (const auto checkpoints = table.find("checkpoints")) {
    output.checkpoint_interval = read_interval(*checkpoints);
    if (!output.checkpoint_interval && word_of(*checkpoints) != "none") {
      checkpoints->refuse(R"(this must be "none", or an interval by the clock such as "10 min")");
    }
  }
  return output;
}

CaseKeys output_keys(const Case::Output& output) {
  const auto time = [](double value) { return toml_text::quantity(value, dimension::time); };
  CaseKeys keys = {
      {"fields", output.interval ? time(*output.interval) : toml_string(output.fields ? "last" : "none")},
      {"checkpoints", output.checkpoint_interval ? time(*output.checkpoint_interval) : toml_string("none")}};
  if (output.average_from) {
    keys["average_from"] = time(*output.average_from);
  }
  return keys;
}

Case::Output read_output(const Table& root, const LengthUnit& unit, int dimensions) {
  Case::Output output = read_output_table(root.table("output", {"fields", "average_from", "checkpoints"}));
  const auto point = [&](const Table& owner, std::string_view key) {
    return owner.get(key, dimensions == 2 ? "[0, 0]" : "[0, 0, 0]").point(unit, dimensions);
  };
  for (const Value& value : root.named_tables("probes")) {
    output.probes.push_back({value.name(), point(value.table({"at"}), "at")});
  }
  for (const Value& value : root.named_tables("lines")) {
    const Table line = value.table({"from", "to", "points"});
    const std::string& name = line.name();
    if (!is_file_name(name)) {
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
