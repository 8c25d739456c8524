// The public Case.
#include "api/apart.hpp"

#include "api/case_state.hpp"

namespace bruit::inline v1 {

Case Case::load(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  return parse(read_case_text(file), file, overrides);
}

Case Case::parse(std::string text, const std::filesystem::path& file,
                 const std::vector<std::string>& overrides) {
  const auto state = std::make_shared<State>();
  // The host may change its current folder before it uses the case.
  state->file = std::filesystem::absolute(file.empty() ? "case.toml" : file);
  state->text = std::move(text);
  state->overrides = overrides;
  api::apart([&] { state->checked = parse_any_case(state->text, state->file, overrides); });
  return Case(state);
}

Case Case::with_overrides(const std::vector<std::string>& overrides) const {
  std::vector<std::string> all = state_->overrides;
  all.insert(all.end(), overrides.begin(), overrides.end());
  return parse(state_->text, state_->file, all);
}

const std::filesystem::path& Case::file() const {
  return state_->file;
}

const std::string& Case::text() const {
  return state_->text;
}

const std::vector<std::string>& Case::overrides() const {
  return state_->overrides;
}

}  // namespace bruit::inline v1
