#include "study/studies/fingerprint.hpp"

#include <fmt/format.h>

#include <fstream>

#include "case/case_text.hpp"
#include "case/toml_text.hpp"
#include "io/checksum.hpp"
#include "io/read_surface.hpp"
#include "study/load_shape.hpp"

namespace bruit::study {
namespace {

namespace fs = std::filesystem;

std::uint32_t hash_of_bytes(const fs::path& file) {
  std::ifstream in(file, std::ios::binary);
  std::string block(1 << 20, '\0');
  std::uint32_t hash = 0;
  while (in.read(block.data(), std::ssize(block)).gcount() > 0) {
    hash = io::checksum_of(std::string_view(block).substr(0, in.gcount()), hash);
  }
  return hash;
}

// Files' names count, since they name openings.
std::string with_contents(std::string text, const std::vector<fs::path>& inputs) {
  for (const fs::path& input : inputs) {
    std::string contents;
    for (const fs::path& file : io::files_read_for(input)) {
      contents += fmt::format("{} {:x};", file.filename().string(), hash_of_bytes(file));
    }
    text = replaced(std::move(text), toml_text::path(input), contents);
  }
  return text;
}

std::string deciding_text(Case setup) {
  setup.time.wall_limit.reset();
  setup.output.checkpoint_interval.reset();
  return with_contents(case_text(setup), surface_files(setup));
}

std::string deciding_text(GasCase setup) {
  setup.keys.erase("time.wall_limit");
  setup.keys.erase("output.checkpoints");
  return setup.geometry.file.empty() ? case_text(setup)
                                     : with_contents(case_text(setup), {setup.geometry.file});
}

}  // namespace

std::string fingerprint(const AnyCase& setup) {
  const std::string text = std::visit([](const auto& model) { return deciding_text(model); }, setup);
  return fmt::format("{:08x}", io::checksum_of(text));
}

}  // namespace bruit::study
