// The table [geometry] of a vessel or a box.
#pragma once

#include <filesystem>

#include "case/case.hpp"
#include "case/table.hpp"

namespace bruit {

Table geometry_table(const Table& root);

// All but the box.
Case::Geometry read_geometry(const Table& table);

// A case file's vessel. Its other tables are ignored, since they are often written after a look at that.
Case read_geometry_only(const std::filesystem::path& file);

}  // namespace bruit
