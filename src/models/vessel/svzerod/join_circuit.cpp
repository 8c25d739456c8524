#include "models/vessel/svzerod/join_circuit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "case/read_text.hpp"
#include "case/text.hpp"
#include "core/short_list.hpp"
#include "models/vessel/svzerod/document.hpp"
#include "run/output_folder.hpp"

namespace bruit::vessel {
namespace {

using svzerod::Document;
using svzerod::Element;

// The vessel that the opening replaces, if any, and the node where it meets the rest.
std::pair<const Element*, Circuit::Node> joint_of(const Document& document, const Ruled& rule) {
  using Kind = Element::Kind;
  const std::string& name = std::get<Block>(rule.condition->rule).name;
  const auto is_joinable = [](const Element& element) { return element.kind <= Kind::coupling; };
  const auto named = std::ranges::find(document.elements, name, &Element::name);
  if (named == document.elements.end() || !is_joinable(*named)) {
    std::vector<std::string> names;
    for (const Element& element : document.elements) {
      names.insert(element.kind == Kind::coupling ? names.begin() : names.end(), is_joinable(element) ? 1 : 0,
                   toml_string(element.name));
    }
    rule.source.refuse(
        fmt::format("{} has no coupling block, vessel or boundary condition of this name; use one of {}",
                    document.origin, short_list(names)));
  }
  const bool is_inlet = rule.condition->inlet.has_value();
  const bool takes_inlet = named->kind == Kind::vessel     ? is_inlet
                           : named->kind == Kind::coupling ? named->outlets.empty()
                                                           : !is_inlet;
  const std::vector<Circuit::Node>& ends = takes_inlet ? named->inlets : named->outlets;
  if (ends.size() != 1) {
    rule.source.refuse(fmt::format(
        "in {}, the {} of this block is joined to {} others; name a block that suits an {}", document.origin,
        takes_inlet ? "inlet" : "outlet", ends.size(), is_inlet ? "inlet" : "outlet"));
  }
  if (named->kind != Kind::condition) {
    return {&*named, ends[0]};
  }
  const auto neighbour = std::ranges::find_if(document.elements, [&](const Element& element) {
    return std::ranges::count(is_inlet ? element.inlets : element.outlets, ends[0]) > 0;
  });
  return {is_joinable(*neighbour) ? &*neighbour : nullptr, ends[0]};
}

// Gives the node of each rule.
std::vector<Circuit::Node> wire_around(Document& document, const std::vector<Ruled>& rules) {
  std::set<const Element*> replaced;
  std::vector<Circuit::Node> nodes;
  for (const Ruled& rule : rules) {
    const auto [element, node] = joint_of(document, rule);
    replaced.insert(element);
    nodes.push_back(node);
  }
  for (const Element& element : document.elements) {
    if (!replaced.contains(&element) && element.kind != Element::Kind::coupling) {
      svzerod::wire(document, element);
    }
  }
  const std::vector<Circuit::Node> parts = document.circuit.parts();
  for (const Element& element : document.elements) {
    const std::vector<Circuit::Node>& ends = element.inlets.empty() ? element.outlets : element.inlets;
    const auto meets = [&](Circuit::Node node) { return !ends.empty() && parts[node] == parts[ends[0]]; };
    if (element.kind == Element::Kind::coupling && !replaced.contains(&element) &&
        std::ranges::any_of(nodes, meets)) {
      throw InputError(fmt::format("{}: no opening is joined to the coupling block {}; give one block = {}",
                                   document.origin, toml_string(element.name), toml_string(element.name)));
    }
  }
  return nodes;
}

// Turns the blocks that are only a flow into that, and leaves the others in `rules` and `nodes`.
void take_flows(const Circuit& circuit, std::vector<Ruled>& rules, std::vector<Circuit::Node>& nodes) {
  const std::vector<Circuit::Node> parts = circuit.parts();
  for (auto k = std::ssize(rules) - 1; k >= 0; --k) {
    const auto given = std::ranges::find(circuit.inflows, nodes[k], &Circuit::Given::node);
    if (given != circuit.inflows.end() && std::ranges::count(parts, parts[nodes[k]]) == 1 &&
        std::ranges::count(nodes, nodes[k]) == 1) {
      rules[k].condition->rule = GivenFlow{given->value.scaled(rules[k].condition->inlet ? 1 : -1)};
      rules.erase(rules.begin() + k);
      nodes.erase(nodes.begin() + k);
    }
  }
}

}  // namespace

std::optional<CircuitFile> join_circuit(const Table& root, const std::vector<Ruled>& all) {
  constexpr int most_megabytes = 16;
  std::vector<Ruled> rules = all;
  std::erase_if(rules,
                [](const Ruled& rule) { return !std::holds_alternative<Block>(rule.condition->rule); });
  if (rules.empty()) {
    root.forbid({"circuit"},
                R"(no opening is joined to this circuit; give inlets or outlets block = "NAME")");
    return std::nullopt;
  }
  if (!root.find("circuit")) {
    rules[0].source.refuse(
        R"(the case has no circuit; add [circuit] with file = "circuit.json" and its units)");
  }
  const Table keys = root.table("circuit", {"file", "units", "checksum"});
  const Value file = keys.get("file", R"("circuit.json")");
  const Value units = keys.get("units", R"("cgs", or "mmHg-mL-s" as for svZeroDSolver's heart)");
  const std::string text = read_text(file.path(), most_megabytes, file.origin());
  CircuitFile result = {file.path(), units.text(), fmt::format("{:08x}", file_checksum(file.path()))};
  if (const auto given = keys.find("checksum"); given && given->text() != result.checksum) {
    given->refuse(
        "the circuit's file has changed since this was written; remove this to use it as it is now");
  }
  try {
    const auto is_shallow = [&](int depth, Json::parse_event_t, const Json&) {
      return depth < 20
                 ? true
                 : throw InputError(result.file.string() + ": this is nested too deeply for a circuit");
    };
    Document document =
        svzerod::read_document(Json::parse(text, is_shallow), result.file.string(), read_units(units));
    std::vector<Circuit::Node> nodes = wire_around(document, rules);
    take_flows(document.circuit, rules, nodes);
    document.circuit.keep_only_around(nodes);
    result.circuit = std::make_shared<Circuit>(std::move(document.circuit));
    for (std::size_t k = 0; k < rules.size(); ++k) {
      auto& block = std::get<Block>(rules[k].condition->rule);
      block = {block.name, result.circuit, nodes[k]};
    }
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("{}: {}; correct the file", result.file.string(),
                                 rewritten(error.what(), R"(^\[.*?\] )", "")));
  }
  return rules.empty() ? std::nullopt : std::optional(result);
}

}  // namespace bruit::vessel
