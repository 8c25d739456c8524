#include "io/read_blocks.hpp"

#include <strings.h>

#include "core/error.hpp"
#include "io/grid_file.hpp"
#include "io/input_file.hpp"

namespace bruit::io {

StoredGrid read_blocks(const std::filesystem::path& file) {
  const bool is_cgns = strcasecmp(file.extension().c_str(), ".cgns") == 0;
  constexpr std::string_view remedy = "Coarsen the grid, or save it unformatted and in 2D.";
  const std::uint64_t size = checked_size(file, most_grid_bytes, remedy);
  const std::string bytes = is_cgns ? "" : file_bytes(file, most_grid_bytes, remedy);
  try {
    return is_cgns ? read_cgns(file, size) : StoredGrid{read_plot3d(bytes), {}, {}};
  } catch (const InputError& error) {
    refuse_file(file, error.what());
  }
}

}  // namespace bruit::io
