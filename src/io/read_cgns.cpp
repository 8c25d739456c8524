// Structured CGNS, with its boundary conditions. Stored connections are not needed, since they are found
// from the nodes, except that periodic ones become requests.
#include <cgnslib.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "core/error.hpp"
#include "io/grid_file.hpp"

namespace bruit::io {
namespace {

using blocks::BlockSide;
using blocks::PatchKind;
using blocks::PatchRequest;

// A family's name may be a path of 20 names.
using Name = std::array<char, 1024>;

constexpr int base = 1;

void check(int status) {
  if (status != CG_OK) {
    throw InputError(fmt::format(
        "the file is truncated or damaged, or is not CGNS ({}). Export or copy it again.", cg_get_error()));
  }
}

// The library keeps its state in globals, so threads take turns.
class OpenFile {
 public:
  explicit OpenFile(const std::filesystem::path& file) { check(cg_open(file.c_str(), CG_MODE_READ, &id)); }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() { cg_close(id); }

  int id = 0;

 private:
  inline static std::mutex mutex;

  std::scoped_lock<std::mutex> lock_{mutex};
};

StoredBlock zone_size(int file, int zone, int dimensions) {
  ZoneType_t type = ZoneTypeNull;
  int holes = 0;
  check(cg_zone_type(file, base, zone, &type));
  check(cg_nholes(file, base, zone, &holes));
  if (type != Structured || holes > 0) {
    throw InputError(fmt::format("zone {} is {}. Give structured blocks that meet point for point.", zone,
                                 holes > 0 ? "overset" : "unstructured"));
  }
  Name name{};
  std::array<cgsize_t, 9> size{};
  check(cg_zone_read(file, base, zone, name.data(), size.data()));
  StoredBlock block;
  std::copy_n(size.begin(), dimensions, block.size.begin());
  if (*std::min_element(block.size.begin(), block.size.end()) < 1) {
    throw InputError(fmt::format("zone {} has no nodes. Export the grid again.", zone));
  }
  return block;
}

void read_coordinates(int file, int zone, int axes, StoredBlock& block) {
  const std::array<cgsize_t, 3> first{1, 1, 1};
  const std::array<cgsize_t, 3> last{block.size[0], block.size[1], block.size[2]};
  for (int axis = 0; axis < axes; ++axis) {
    const std::string name = fmt::format("Coordinate{}", "XYZ"[axis]);
    block.coordinates[axis].resize(static_cast<std::size_t>(block.nodes()));
    if (cg_coord_read(file, base, zone, name.c_str(), RealDouble, first.data(), last.data(),
                      block.coordinates[axis].data()) != CG_OK) {
      throw InputError(
          fmt::format("{} of zone {} is missing, truncated or damaged ({}). Export the grid again, "
                      "with Cartesian coordinates.",
                      name, zone, cg_get_error()));
    }
  }
}

std::optional<PatchKind> kind_of(BCType_t type) {
  switch (type) {
    case BCWall:
    case BCWallInviscid:
    case BCWallViscous:
    case BCWallViscousHeatFlux:
    case BCWallViscousIsothermal:
      return PatchKind::wall;
    case BCSymmetryPlane:
      return PatchKind::symmetry;
    case BCInflow:
    case BCInflowSubsonic:
    case BCInflowSupersonic:
    case BCTunnelInflow:
      return PatchKind::inlet;
    case BCOutflow:
    case BCOutflowSubsonic:
    case BCOutflowSupersonic:
    case BCTunnelOutflow:
      return PatchKind::outlet;
    case BCFarfield:
      return PatchKind::farfield;
    default:
      return std::nullopt;
  }
}

std::map<std::string, BCType_t> family_types(int file) {
  int count = 0;
  check(cg_nfamilies(file, base, &count));
  std::map<std::string, BCType_t> types;
  for (int family = 1; family <= count; ++family) {
    Name name{};
    int conditions = 0;
    int shapes = 0;
    check(cg_family_read(file, base, family, name.data(), &conditions, &shapes));
    if (Name condition{}; conditions > 0) {
      check(cg_fambc_read(file, base, family, 1, condition.data(), &types[name.data()]));
    }
  }
  return types;
}

// Names are often padded with blanks: "Klo_Seg   2".
std::string tidied(std::string_view name) {
  std::string text;
  for (const unsigned char letter : name.substr(0, name.find_last_not_of(' ') + 1)) {
    if (letter > ' ') {
      text += static_cast<char>(letter);
    } else if (!text.ends_with('_')) {
      text += '_';
    }
  }
  return text;
}

// Indices from 1, as the file has them.
struct IndexRange {
  std::array<cgsize_t, 3> low{1, 1, 1};
  std::array<cgsize_t, 3> high{1, 1, 1};

  IndexRange(const std::vector<cgsize_t>& points, int dimensions) {
    std::copy_n(points.begin(), dimensions, low.begin());
    high = low;
    for (std::size_t k = 0; k < points.size(); ++k) {
      low[k % dimensions] = std::min(low[k % dimensions], points[k]);
      high[k % dimensions] = std::max(high[k % dimensions], points[k]);
    }
  }

  double count(int direction) const { return 1.0 + high[direction] - low[direction]; }
};

// Turns one zone's conditions into requests.
struct ZoneReader {
  int file;
  int zone;
  int dimensions;
  std::array<int, 2> directions;
  std::string origin;
  StoredGrid& grid;

  bool is_extruded_face(const IndexRange& extent) const {
    return extent.count(directions[0]) > 1 && extent.count(directions[1]) > 1;
  }

  // False if the extent is not on exactly one side. Along a side, faces are numbered like cells.
  bool add(std::string name, PatchKind kind, const IndexRange& extent, GridLocation_t location) const {
    const blocks::Block& block = grid.blocks[zone - 1];
    const std::array nodes{block.ni, block.nj};
    const bool on_nodes = location == Vertex;
    const bool says_direction = location >= IFaceCenter && location <= KFaceCenter;
    std::vector<PatchRequest> found;
    for (int across = 0; across < 2; ++across) {
      const cgsize_t level = extent.low[directions[across]];
      const cgsize_t first = extent.low[directions[1 - across]];
      const cgsize_t last = extent.high[directions[1 - across]];
      const bool is_high = level == nodes[across] || (location == CellCenter && level == nodes[across] - 1);
      if (extent.count(directions[across]) > 1 || (level != 1 && !is_high) || (level == 1 && is_high) ||
          first < 1 || last > nodes[1 - across] - (on_nodes ? 0 : 1) || (on_nodes && first == last) ||
          (says_direction && location - IFaceCenter != directions[across])) {
        continue;
      }
      const BlockSide side = across == 0 ? (is_high ? BlockSide::i_high : BlockSide::i_low)
                                         : (is_high ? BlockSide::j_high : BlockSide::j_low);
      const std::array range{static_cast<int>(first) - 1, static_cast<int>(last) - (on_nodes ? 1 : 0)};
      found.push_back({"", kind, zone - 1, side, range, origin});
    }
    if (found.size() != 1) {
      return false;
    }
    // Zones may use one name for different things.
    if (std::any_of(grid.patches.begin(), grid.patches.end(),
                    [&](const PatchRequest& other) { return other.name == name && other.kind != kind; })) {
      name += fmt::format("_{}", names(kind)[static_cast<int>(kind)]);
    }
    found[0].name = std::move(name);
    grid.patches.push_back(found[0]);
    return true;
  }

  void warn(std::string_view name, std::string_view cause) const {
    grid.warnings.push_back(
        fmt::format("{}: the boundary \"{}\" of block {} {}, and was left out. Give it in the case file.",
                    origin, name, zone, cause));
  }

  void read_condition(int condition, const std::map<std::string, BCType_t>& families) const {
    Name name{};
    BCType_t type = BCTypeNull;
    PointSetType_t set = PointSetTypeNull;
    cgsize_t count = 0;
    std::array<int, 3> normal{};
    cgsize_t normals = 0;
    DataType_t normal_type = DataTypeNull;
    int data_sets = 0;
    GridLocation_t location = Vertex;
    check(cg_boco_info(file, base, zone, condition, name.data(), &type, &set, &count, normal.data(), &normals,
                       &normal_type, &data_sets));
    check(cg_boco_gridlocation_read(file, base, zone, condition, &location));
    check(cg_goto(file, base, "Zone_t", zone, "ZoneBC_t", 1, "BC_t", condition, "end"));
    if (Name family{}; cg_famname_read(family.data()) == CG_OK) {
      const auto found = families.find(family.data());
      type = type == FamilySpecified && found != families.end() ? found->second : type;
      name = family;
    }
    const std::string label = tidied(name.data());
    if ((set != PointRange && set != PointList) || count < 1 ||
        count > 2 * std::ssize(grid.blocks[zone - 1].x)) {
      warn(label, "is not a range of nodes or faces");
      return;
    }
    std::vector<cgsize_t> points(std::size_t{1} * count * dimensions);
    check(cg_boco_read(file, base, zone, condition, points.data(), nullptr));
    const IndexRange extent(points, dimensions);
    const bool has_gaps = set == PointList && extent.count(0) * extent.count(1) * extent.count(2) != count;
    if (is_extruded_face(extent) && dimensions == 3 && !has_gaps) {
      return;
    }
    if (const std::optional<PatchKind> kind = kind_of(type); !kind) {
      warn(label, fmt::format("has the type {}, which has no clear meaning here", cg_BCTypeName(type)));
    } else if (has_gaps || !add(label, *kind, extent, location)) {
      warn(label, "is not one stretch of one side");
    }
  }

  void read_if_periodic(int connection) const {
    std::array<std::array<float, 3>, 3> motion{};
    if (cg_1to1_periodic_read(file, base, zone, connection, motion[0].data(), motion[1].data(),
                              motion[2].data()) != CG_OK) {
      return;
    }
    Name name{};
    Name donor{};
    std::vector<cgsize_t> range(std::size_t{2} * dimensions);
    std::array<cgsize_t, 6> donor_range{};
    std::array<int, 3> transform{};
    check(cg_1to1_read(file, base, zone, connection, name.data(), donor.data(), range.data(),
                       donor_range.data(), transform.data()));
    const IndexRange extent(range, dimensions);
    if (!is_extruded_face(extent) && !add(tidied(name.data()), PatchKind::periodic, extent, Vertex)) {
      warn(tidied(name.data()), "is not one stretch of one side");
    }
  }

  void read(const std::map<std::string, BCType_t>& families) const {
    int count = 0;
    check(cg_nbocos(file, base, zone, &count));
    for (int condition = 1; condition <= count; ++condition) {
      read_condition(condition, families);
    }
    check(cg_n1to1(file, base, zone, &count));
    for (int connection = 1; connection <= count; ++connection) {
      read_if_periodic(connection);
    }
  }
};

}  // namespace

StoredGrid read_cgns(const std::filesystem::path& file, std::uint64_t bytes) {
  const OpenFile open(file);
  int bases = 0;
  check(cg_nbases(open.id, &bases));
  if (bases != 1) {
    throw InputError(fmt::format("the file has {} bases. Export the grid alone, as one.", bases));
  }
  Name name{};
  int dimensions = 0;
  int axes = 0;
  int zones = 0;
  check(cg_base_read(open.id, base, name.data(), &dimensions, &axes));
  check(cg_nzones(open.id, base, &zones));
  if (dimensions < 2 || axes < dimensions || axes > 3) {
    throw InputError(fmt::format("the file has {}D cells in {}D space. Give a 2D grid.", dimensions, axes));
  }
  std::vector<StoredBlock> stored;
  double nodes = 0;
  for (int zone = 1; zone <= zones; ++zone) {
    nodes += stored.emplace_back(zone_size(open.id, zone, dimensions)).nodes();
  }
  check_node_count(nodes);
  // A byte for each leaves room for compression.
  if (nodes > static_cast<double>(bytes)) {
    throw InputError(
        fmt::format("the file is too short for its {:.0f} nodes. Export it again, with its "
                    "coordinates inside it.",
                    nodes));
  }
  for (int zone = 1; zone <= zones; ++zone) {
    read_coordinates(open.id, zone, axes, stored[zone - 1]);
  }
  FlatBlocks flat = flatten(std::move(stored));
  StoredGrid grid{std::move(flat.blocks), {}, {}};
  const std::map<std::string, BCType_t> families = family_types(open.id);
  for (int zone = 1; zone <= zones; ++zone) {
    ZoneReader{open.id, zone, dimensions, flat.directions[zone - 1], file.string(), grid}.read(families);
  }
  return grid;
}

}  // namespace bruit::io
