#include "io/nrrd_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

#include "io/image_file.hpp"
#include "io/words.hpp"

namespace bruit::io {

NrrdHeader::NrrdHeader(std::filesystem::path file) : file_(std::move(file)) {
  std::istringstream in(leading_bytes({file_}, most_header_bytes));
  std::string line;
  if (!std::getline(in, line) || !(line.starts_with("NRRD000") || line.starts_with("\uFEFFNRRD000"))) {
    refuse_file(file_, "the file is truncated within its header, or is not NRRD. Export or copy it again.");
  }
  while (std::getline(in, line)) {
    line.resize(std::min(line.size(), line.find_first_of({'\r', '\0'})));
    if (!line.starts_with('#') && !take_line(line)) {
      break;
    }
  }
  const bool has_ended = in.good() ? stripped(line).empty() : has("data file");
  if (!has_ended && !text("data file").starts_with("LIST")) {
    refuse_file(file_, fmt::format("the header is damaged, truncated or too long, or has a field that NRRD "
                                   "lacks, at {:?}. Correct it, or export it again.",
                                   line.substr(0, 80)));
  }
  end_ = in.tellg();
}

bool NrrdHeader::take_line(std::string_view line) {
  static const std::set<std::string> known{"axismaxs",
                                           "axismins",
                                           "blocksize",
                                           "byteskip",
                                           "centerings",
                                           "centers",
                                           "content",
                                           "datafile",
                                           "dimension",
                                           "encoding",
                                           "endian",
                                           "kinds",
                                           "labels",
                                           "lineskip",
                                           "max",
                                           "measurementframe",
                                           "min",
                                           "number",
                                           "oldmax",
                                           "oldmin",
                                           "sampleunits",
                                           "sizes",
                                           "space",
                                           "spacedimension",
                                           "spacedirections",
                                           "spaceorigin",
                                           "spaceunits",
                                           "spacings",
                                           "thicknesses",
                                           "type",
                                           "units"};
  const std::size_t colon = line.find(':');
  if (colon == line.npos) {
    return false;
  }
  const std::string field = bare_name(line.substr(0, colon));
  // A key may hold colons, and a field's text may hold ":=".
  if (const std::size_t pair = line.find(":=");
      pair == colon || (pair != line.npos && !known.contains(field))) {
    values_[std::string(line.substr(0, pair))] = line.substr(pair + 2);
    return true;
  }
  fields_.emplace(field, line.substr(colon + 1));
  return known.contains(field);
}

bool NrrdHeader::has(std::string_view field) const {
  return fields_.contains(bare_name(field));
}

std::string NrrdHeader::text(std::string_view field) const {
  if (fields_.count(bare_name(field)) > 1) {
    refuse_file(file_, fmt::format("the header gives {:?} twice. Export the image again.", field));
  }
  return std::string(has(field) ? stripped(fields_.find(bare_name(field))->second) : "");
}

std::string NrrdHeader::value_of(const std::string& key) const {
  std::string value = values_.contains(key) ? values_.at(key) : "";
  for (std::size_t k = 0; k + 1 < value.size(); ++k) {
    if (value[k] == '\\' && (value[k + 1] == 'n' || value[k + 1] == '\\')) {
      value.replace(k, 2, 1, value[k + 1] == 'n' ? '\n' : '\\');
    }
  }
  return value;
}

std::vector<std::string> NrrdHeader::words(std::string_view field, std::size_t count) const {
  if (!has(field)) {
    return std::vector<std::string>(count);
  }
  // A blank within brackets does not end a word.
  const std::string whole = text(field);
  std::vector<std::string> found;
  for (std::string_view rest = whole; !stripped(rest).empty();) {
    rest.remove_prefix(rest.find_first_not_of(" \t"));
    const std::size_t last = rest.starts_with('(') ? rest.find(')') : 0;
    const std::size_t end =
        last == 0 || last == rest.npos ? std::min(rest.find_first_of(" \t"), rest.size()) : last + 1;
    found.emplace_back(stripped(rest.substr(0, end)));
    rest.remove_prefix(end);
  }
  if (count != 0 && found.size() != count) {
    refuse(field);
  }
  return found;
}

std::vector<double> NrrdHeader::numbers(std::string_view field, std::size_t count) const {
  std::vector<double> found;
  for (const std::string& word : words(field, count)) {
    const std::optional<double> number = parse_number(has(field) ? word : "nan");
    if (!number) {
      refuse(field);
    }
    found.push_back(*number);
  }
  return found;
}

std::vector<Vec3> NrrdHeader::vectors(std::string_view field, std::size_t count) const {
  std::vector<Vec3> found;
  for (const std::string& word : words(field, count)) {
    Vec3& vector = found.emplace_back(Vec3{NAN, NAN, NAN});
    if (!has(field) || word == "none") {
      continue;
    }
    // A fourth term is a time.
    const auto commas = std::ranges::count(word, ',');
    if (!word.starts_with('(') || !word.ends_with(')') || commas != (has_time() ? 3 : 2)) {
      refuse(field);
    }
    std::istringstream terms(word.substr(1, word.size() - 2));
    for (int axis = 0; axis < 3; ++axis) {
      std::string term;
      std::getline(terms, term, ',');
      const std::optional<double> number = parse_number(stripped(term));
      if (!number || (axis > 0 && std::isnan(*number) != std::isnan(vector.x))) {
        refuse(field);
      }
      vector[axis] = *number;
    }
  }
  return found;
}

bool NrrdHeader::has_time() const {
  const std::string space = bare_name(text("space"));
  return space.ends_with("time") || space.ends_with("st") || text("space dimension") == "4";
}

double NrrdHeader::whole_number(std::string_view field, double least, double usual) const {
  const double number = has(field) ? numbers(field, 1)[0] : usual;
  if (!(number >= least && number < 1 << 30) || number != std::floor(number)) {
    refuse(field);
  }
  return number;
}

void NrrdHeader::refuse(std::string_view field) const {
  refuse_file(file_, has(field) ? fmt::format("the header's {} cannot be {:?}. Export the image again.",
                                              field, text(field).substr(0, 80))
                                : fmt::format("the header lacks its {}. Export the image again.", field));
}

}  // namespace bruit::io
