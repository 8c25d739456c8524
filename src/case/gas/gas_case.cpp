#include "case/gas/gas_case.hpp"

#include "case/toml_text.hpp"

namespace bruit {

std::string case_text(const GasCase& setup) {
  // No key's last part has a dot in it.
  std::map<std::string, std::string> tables;
  for (const auto& [key, value] : setup.keys) {
    const std::size_t dot = key.rfind('.');
    tables[dot == std::string::npos ? "" : key.substr(0, dot)] += toml_text::line(key.substr(dot + 1), value);
  }
  std::string text;
  for (const auto& [name, lines] : tables) {
    text += name.empty() ? lines : toml_text::table(name, lines);
  }
  return text;
}

CaseKeys deciding_keys(const GasCase& setup) {
  CaseKeys keys = setup.keys;
  std::erase_if(keys, [&](const CaseKeys::value_type& item) {
    const std::string& key = item.first;
    const bool is_path =
        !setup.geometry.file.empty() && (key == "geometry.mesh" || key == "geometry.airfoil");
    return is_path || key.starts_with("time.") || key.starts_with("output.") || key == "solver.tolerance" ||
           key == "solver.limit";
  });
  return keys;
}

}  // namespace bruit
