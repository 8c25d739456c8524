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

// The keys and tables that only a vessel has.
void read_examination(const Table& root, const Table& table, const LengthUnit& unit, Case::Output& output) {
  if (const auto wall = table.find("wall")) {
    output.wall = wall->flag();
  }
  if (const auto paths = table.find("paths")) {
    output.paths = paths->flag();
  }
  if (const auto spacing = table.find("section_spacing")) {
    output.section_spacing = spacing->quantity(dimension::length, Range::positive);
    if (!output.paths) {
      spacing->refuse("this spaces the sections of the paths, which are off; remove it, or output.paths");
    }
  }
  if (const auto lines = table.find("streamlines")) {
    output.streamlines = lines->number(Range::not_negative) == 0 ? 0 : static_cast<int>(lines->count(5000));
  }
  for (const Value& value : root.named_tables("sections")) {
    const Table section = value.table({"at", "normal"});
    output.sections.push_back({value.name(), section.get("at", "[0, 0, 0]").point(unit), std::nullopt});
    if (const auto normal = section.find("normal")) {
      output.sections.back().normal = normal->point({});
      if (!std::isnormal(norm(*output.sections.back().normal))) {
        normal->refuse("this has no direction; give one such as [0, 0, 1], or remove it");
      }
    }
  }
  for (const Value& value : root.named_tables("drops")) {
    const Table drop = value.table({"from", "to"});
    output.drops.push_back(
        {value.name(), drop.get("from", R"("inlet")").text(), drop.get("to", R"("outlet")").text()});
  }
}

void refuse_examination(const Table& root, const Table& table) {
  for (const auto& value : {root.find("sections"), root.find("drops"), table.find("wall"),
                            table.find("paths"), table.find("section_spacing"), table.find("streamlines")}) {
    if (value) {
      value->refuse("this is only for a vessel; remove it. A box has probes, lines and forces");
    }
  }
}

}  // namespace

Case::Output read_output_table(const Table& table) {
  Case::Output output;
  if (const auto fields = table.find("fields")) {
    read_fields(*fields, output);
  }
  if (const auto report = table.find("report")) {
    output.report = report->flag();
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
  if (!output.report) {
    keys["report"] = "false";
  }
  if (!output.wall) {
    keys["wall"] = "false";
  }
  if (!output.paths) {
    keys["paths"] = "false";
  }
  if (output.section_spacing) {
    keys["section_spacing"] = toml_text::quantity(*output.section_spacing, dimension::length);
  }
  if (output.streamlines != Case::Output().streamlines) {
    keys["streamlines"] = fmt::to_string(output.streamlines);
  }
  if (output.average_from) {
    keys["average_from"] = time(*output.average_from);
  }
  return keys;
}

Case::Output read_output(const Table& root, const LengthUnit& unit, int dimensions, bool is_vessel) {
  const Table table = root.table("output", {"fields", "report", "average_from", "checkpoints", "wall",
                                            "paths", "section_spacing", "streamlines"});
  Case::Output output = read_output_table(table);
  is_vessel ? read_examination(root, table, unit, output) : refuse_examination(root, table);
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
