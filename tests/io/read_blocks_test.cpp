#include "io/read_blocks.hpp"

#include <cgnslib.h>
#include <fmt/core.h>

#include <climits>
#include <random>
#include <set>

#include "blocks/block_grid.hpp"
#include "sample_blocks.hpp"
#include "support/connections.hpp"
#include "support/files.hpp"
#include "support/mutations.hpp"

namespace bruit::io {
namespace {

namespace fs = std::filesystem;
using blocks::Block;
using test::refusal;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

bool same(const std::vector<Block>& a, const std::vector<Block>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const Block& p, const Block& q) {
    return p.ni == q.ni && p.nj == q.nj && p.x == q.x && p.y == q.y;
  });
}

struct Extrusion {
  int planes = 0;  // none for 2D
  int thin = 2;
  int normal = 2;

  std::vector<int> size(const Block& block) const {
    std::vector<int> counts{block.ni, block.nj};
    counts.insert(counts.begin() + thin, planes > 0 ? 1 : 0, planes);
    return counts;
  }

  std::vector<double> coordinate(const Block& block, int axis) const {
    const int run = thin == 0 ? 1 : thin == 1 ? block.ni : block.ni * block.nj;
    std::vector<double> values;
    for (int start = 0; start < block.ni * block.nj; start += run) {
      for (int plane = 0; plane < std::max(1, planes); ++plane) {
        for (int node = start; node < start + run; ++node) {
          values.push_back(axis == normal ? 0.5 - plane : axis == 0 ? block.x[node] : block.y[node]);
        }
      }
    }
    return values;
  }
};

std::vector<Extrusion> extrusions() {
  std::vector<Extrusion> all(1);
  for (int k = 0; k < 12; ++k) {
    all.push_back({1 + k % 2, k / 4, 1 + k / 2 % 2});
  }
  return all;
}

struct Dialect {
  int real_bytes = 0;  // none for text
  bool big_endian = false;
  bool records = false;

  template <class Number>
  std::string bytes(Number number) const {
    const std::string raw(reinterpret_cast<const char*>(&number), sizeof number);
    return big_endian ? std::string(raw.rbegin(), raw.rend()) : raw;
  }

  std::string integer(int n) const { return real_bytes == 0 ? fmt::format(" {}", n) : bytes(n); }
  std::string real(double x) const {
    return real_bytes == 0   ? fmt::format(" {:.9E}", x)
           : real_bytes == 4 ? bytes(static_cast<float>(x))
                             : bytes(x);
  }
  std::string record(const std::string& data) const {
    const std::string marker = records ? bytes(static_cast<int>(data.size())) : "";
    return marker + data + (real_bytes == 0 ? "\n" : marker);
  }
};

std::vector<Dialect> encodings() {
  std::vector<Dialect> all(1);
  for (int k = 0; k < 8; ++k) {
    all.push_back({k < 4 ? 4 : 8, (k & 1) != 0, (k & 2) != 0});
  }
  return all;
}

std::string plot3d(const std::vector<Block>& blocks, const Dialect& as, const Extrusion& extrusion = {},
                   bool counted = true, std::optional<int> iblank = {}) {
  std::string sizes;
  std::string body;
  for (const Block& block : blocks) {
    std::string data;
    for (int axis = 0; axis < std::ssize(extrusion.size(block)); ++axis) {
      sizes += as.integer(extrusion.size(block)[axis]);
      for (const double value : extrusion.coordinate(block, axis)) {
        data += as.real(value);
      }
    }
    for (int node = 0; iblank && node < block.ni * block.nj * std::max(1, extrusion.planes); ++node) {
      data += as.integer(node == 3 ? *iblank : 1);
    }
    body += as.record(data);
  }
  return (counted ? as.record(as.integer(static_cast<int>(blocks.size()))) : "") + as.record(sizes) + body;
}

void expect_refused_or_sound(const fs::path& file) {
  StoredGrid grid;
  if (refusal([&] { grid = read_blocks(file); }).starts_with(file.string())) {
    return;
  }
  ASSERT_NO_THROW(blocks::check_cells(grid.blocks));
  for (const blocks::PatchRequest& patch : grid.patches) {
    const auto [first, last] = patch.range.value_or(std::array{0, 0});
    EXPECT_TRUE(
        0 <= first && first < last &&
        last <= edges_on(grid.blocks.at(patch.block.value_or(-1)), patch.side.value_or(blocks::BlockSide{})));
  }
}

class WithFiles : public testing::Test {
 protected:
  fs::path saved(const std::string& bytes, const std::string& name = "input") const {
    // Overwriting a file waits for the disk.
    fs::remove(scratch.path() / name);
    return scratch.write(name, bytes);
  }

  std::vector<Block> read(const std::string& bytes) const { return read_blocks(saved(bytes)).blocks; }
  std::string fault(const std::string& bytes) const {
    return refusal([&] { read(bytes); });
  }

  test::Scratch scratch;
};

using ReadPlot3d = WithFiles;

TEST_F(ReadPlot3d, ReadsEveryVariant) {
  for (const Dialect& as : encodings()) {
    for (const Extrusion& extrusion : extrusions()) {
      for (const int count : {0, 1, 3}) {
        for (const std::optional<int> iblank : {std::optional<int>{}, std::optional{-1}}) {
          const std::vector<Block> blocks = samples(std::max(1, count));
          ASSERT_TRUE(same(read(plot3d(blocks, as, extrusion, count > 0, iblank)), blocks));
        }
      }
    }
  }
}

TEST_F(ReadPlot3d, ReadsFortransText) {
  const Block block = read(
                          "\xEF\xBB\xBF"
                          "1\r\n3,2\r\n0.,+5.D-1, 1.d0,\t0 .5 1E+000\r\n 3*-2.5, 3*1")
                          .at(0);
  EXPECT_THAT(block.x, ElementsAre(0, 0.5, 1, 0, 0.5, 1));
  EXPECT_THAT(block.y, ElementsAre(-2.5, -2.5, -2.5, 1, 1, 1));
}

TEST_F(ReadPlot3d, RefusesWithTheCause) {
  EXPECT_THAT(fault(""), AllOf(HasSubstr("input: "), HasSubstr("empty")));
  EXPECT_THAT(refusal([&] { read_blocks(scratch.path() / "none"); }), HasSubstr("Check the path"));
  EXPECT_THAT(refusal([&] { read_blocks(scratch.path()); }), HasSubstr("Check the path"));
  EXPECT_THAT(fault("solid duct\n"), HasSubstr("line 1 has \"solid\""));
  EXPECT_THAT(fault("2 2\n0 1 0 1\n0 0 1 ****\n"), HasSubstr("line 3"));
  EXPECT_THAT(fault("2 2\n0 1 0 1\n0 0 NaN 1\n"), HasSubstr("node (1, 2, 1) is not finite"));
  EXPECT_THAT(fault("2 2\n0 1 0 1\n0 0 1\n"), HasSubstr("truncated"));
  EXPECT_THAT(fault("3 2\n0 1 2 0 1 2\n0 0 0 1 1 -2\n"), HasSubstr("cell (2, 1)"));
  EXPECT_THAT(fault("100000 100000 20000000000*0.5"), HasSubstr("400 million"));
  EXPECT_THAT(fault("20000 20000 800000000*0.5"), HasSubstr("repeated"));
  EXPECT_THAT(fault("2 2 1\n0 1 0 1 0 0 1 1 0 0 0 0.5"), HasSubstr("makes the grid 3D"));
  for (const Dialect& as : encodings()) {
    EXPECT_THAT(fault(plot3d(samples(2), as, {3})), HasSubstr("makes the grid 3D"));
    EXPECT_THAT(fault(plot3d(samples(2), as, {}, true, 0)), HasSubstr("iblank 0 at its node 4"));
  }
}

TEST_F(ReadPlot3d, DoesNotChooseBetweenTwoGrids) {
  // 1 x 2 x 2 nodes in single precision with iblank, or one block of 2 x 2 in double.
  const Dialect as{4};
  std::string bytes = as.integer(1) + as.integer(2) + as.integer(2);
  for (const double value : {0., 1., 0.5, 2., 0., 0.25, 1., 2., 1., 1., 1., 1.}) {
    bytes += as.real(value);
  }
  bytes += as.integer(1) + as.integer(1) + as.integer(1) + as.integer(1);
  EXPECT_THAT(fault(bytes), AllOf(HasSubstr("another"), HasSubstr("single"), HasSubstr("double")));
}

TEST_F(ReadPlot3d, RefusesEveryTruncationAndSurvivesDamage) {
  std::mt19937 random = test::seeded();
  for (const Dialect& as : encodings()) {
    const std::string bytes = plot3d(samples(2), as, extrusions()[random() % 13]);
    // Text cut within its last number cannot be told from a whole file.
    const std::size_t cuts = as.real_bytes == 0 ? bytes.rfind(' ') : bytes.size();
    for (std::size_t length = 0; length < cuts; ++length) {
      ASSERT_THAT(fault(bytes.substr(0, length)), HasSubstr("input: ")) << length;
    }
    for (int trial = 0; trial < 300; ++trial) {
      std::string damaged = bytes;
      damaged[random() % (trial % 2 == 0 ? 48 : bytes.size())] = static_cast<char>(random());
      if (fault(damaged).find("input: ") == std::string::npos) {
        const std::vector<Block> blocks = read(damaged);
        ASSERT_EQ(blocks.size(), 2);
        ASSERT_EQ(blocks[0].x.size() + blocks[1].y.size(), 44);
        ASSERT_NO_THROW(blocks::check_cells(blocks));
      }
    }
  }
}

TEST_F(ReadPlot3d, ReadsOrRefusesEveryMutation) {
  std::vector<std::string> files;
  for (const Dialect& as : encodings()) {
    for (const Extrusion& extrusion : extrusions()) {
      files.push_back(plot3d(samples(2), as, extrusion));
    }
  }
  test::expect_read_or_refused("Plot3D", files, 3000, [&](const std::string& bytes) {
    const std::vector<Block> blocks = read(bytes);
    EXPECT_NO_THROW(blocks::check_cells(blocks));
  });
}

std::vector<std::string> described(const std::vector<blocks::PatchRequest>& requests) {
  std::vector<std::string> lines(requests.size());
  std::transform(requests.begin(), requests.end(), lines.begin(), [](const blocks::PatchRequest& r) {
    return fmt::format("{} {} {}", r.name, names(r.kind)[static_cast<int>(r.kind)],
                       blocks::describe({*r.block, *r.side, (*r.range)[0], (*r.range)[1]}));
  });
  return lines;
}

class ReadCgns : public WithFiles {
 protected:
  // One zone of 5 x 4 nodes. The library's calls return 0 if they work.
  // With `random`, one more condition has any range, place and kind.
  fs::path written(int type, const Extrusion& extrusion, std::mt19937* random = nullptr) const {
    fs::path path = saved("", "grid.cgns");
    const Block block = samples(1)[0];
    const std::vector<int> counts = extrusion.size(block);
    const int dimensions = static_cast<int>(counts.size());
    std::vector<cgsize_t> size(9);
    for (int k = 0; k < dimensions; ++k) {
      size[k] = counts[k];
      size[dimensions + k] = counts[k] - 1;
    }
    int file = 0;
    int index = 0;
    int status = cg_set_file_type(type);
    status |= cg_open(path.c_str(), CG_MODE_WRITE, &file);
    status |= cg_base_write(file, "base", dimensions, dimensions, &index);
    status |= cg_zone_write(file, 1, "zone", size.data(), Structured, &index);
    for (int axis = 0; axis < dimensions; ++axis) {
      status |= cg_coord_write(file, 1, 1, RealDouble, fmt::format("Coordinate{}", "XYZ"[axis]).c_str(),
                               extrusion.coordinate(block, axis).data(), &index);
    }
    const auto range = [&](std::vector<cgsize_t> ends, int first_plane, int last_plane) {
      ends.insert(ends.begin() + 2 + extrusion.thin, dimensions - 2, last_plane);
      ends.insert(ends.begin() + extrusion.thin, dimensions - 2, first_plane);
      return ends;
    };
    const auto condition = [&](const char* name, BCType_t kind, const std::vector<cgsize_t>& ends) {
      status |= cg_boco_write(file, 1, 1, name, kind, PointRange, 2, ends.data(), &index);
    };
    condition("a", FamilySpecified, range({5, 1, 3, 1}, 1, 2));
    status |= cg_goto(file, 1, "Zone_t", 1, "ZoneBC_t", 1, "BC_t", index, "end");
    status |= cg_famname_write("wing");
    status |= cg_family_write(file, 1, "wing", &index);
    status |= cg_fambc_write(file, 1, index, "FamBC", BCWallViscous, &index);
    condition("b  out", BCOutflowSubsonic, range({5, 1, 5, 3}, 1, 1));
    const GridLocation_t faces = extrusion.thin == 0 ? JFaceCenter : IFaceCenter;
    status |= cg_boco_gridlocation_write(file, 1, 1, index, dimensions == 2 ? EdgeCenter : faces);
    condition("c", BCGeneral, range({1, 1, 1, 4}, 1, 2));
    if (dimensions == 3) {
      condition("d", BCSymmetryPlane, range({1, 1, 5, 4}, 2, 2));
    }
    if (random != nullptr) {
      std::vector<cgsize_t> ends(std::size_t{2} * dimensions);
      std::generate(ends.begin(), ends.end(),
                    [&] { return std::array{1, 1, 1, 2, 4, 5, 0, -3, 6, INT_MAX}[(*random)() % 10]; });
      condition("f", (*random)() % 2 == 0 ? BCWall : BCFarfield, ends);
      // Not every place suits every grid, and then the library leaves it as it was.
      cg_boco_gridlocation_write(file, 1, 1, index, static_cast<GridLocation_t>(Vertex + (*random)() % 7));
    }
    const std::array transform{1, 2, 3};
    const std::array<float, 3> none{};
    status |= cg_1to1_write(file, 1, 1, "e", "zone", range({1, 4, 2, 4}, 1, 2).data(),
                            range({1, 1, 2, 1}, 1, 2).data(), transform.data(), &index);
    status |= cg_1to1_periodic_write(file, 1, 1, index, none.data(), none.data(), none.data());
    status |= cg_close(file);
    EXPECT_EQ(status, CG_OK) << cg_get_error();
    return path;
  }
};

TEST_F(ReadCgns, ReadsNodesAndConditions) {
  for (const int type : {CG_FILE_ADF, CG_FILE_HDF5}) {
    for (const Extrusion& extrusion :
         {Extrusion{}, Extrusion{2, 0, 1}, Extrusion{2, 1, 2}, Extrusion{2, 2, 2}}) {
      const StoredGrid grid = read_blocks(written(type, extrusion));
      EXPECT_TRUE(same(grid.blocks, samples(1)));
      EXPECT_THAT(described(grid.patches), ElementsAre("wing wall block 1, side j-, nodes 3 to 5",
                                                       "b_out outlet block 1, side i+, nodes 1 to 4",
                                                       "e periodic block 1, side j+, nodes 1 to 2"));
      EXPECT_THAT(grid.warnings, ElementsAre(HasSubstr("BCGeneral")));
    }
  }
}

TEST_F(ReadCgns, KeepsAnyConditionOnItsBlockOrLeavesItOut) {
  std::mt19937 random = test::seeded();
  for (int trial = 0; trial < 200; ++trial) {
    expect_refused_or_sound(
        written(CG_FILE_HDF5, trial % 2 == 0 ? Extrusion{} : Extrusion{2, trial % 3, 2}, &random));
  }
}

TEST_F(ReadCgns, RefusesThreeDimensionsAndTruncation) {
  std::mt19937 random = test::seeded();
  for (const int type : {CG_FILE_ADF, CG_FILE_HDF5}) {
    EXPECT_THAT(refusal([&] { read_blocks(written(type, {3})); }), HasSubstr("makes the grid 3D"));
    const std::string bytes = test::contents(written(type, {}));
    for (int trial = 0; trial < 100; ++trial) {
      const fs::path file = saved(bytes.substr(0, random() % bytes.size()), "cut.cgns");
      // ADF ends with padding, which may be lost without harm.
      if (refusal([&] { read_blocks(file); }).find("cut.cgns: ") == std::string::npos) {
        ASSERT_TRUE(same(read_blocks(file).blocks, samples(1)));
        ASSERT_EQ(read_blocks(file).patches.size(), 3);
      }
    }
  }
  EXPECT_THAT(refusal([&] { read_blocks(saved(plot3d(samples(1), {}), "text.CGNS")); }),
              HasSubstr("not CGNS"));
}

using RealGrids = test::WithData;

TEST_F(RealGrids, HaveTheirPublishedConnections) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> files{
      {"flatplate_clust2_2levelsdown_137x97.p2dfmt", {}},
      {"n0012_225-65.p2dfmt", {"block 1, side j-, nodes 1 to 49 = block 1, side j-, nodes 225 to 177"}},
      {"arn_3zone_129.p2dfmt",
       {"block 1, side i+, nodes 1 to 49 = block 3, side i-, nodes 1 to 49",
        "block 2, side i+, nodes 1 to 49 = block 3, side i-, nodes 65 to 113"}},
      {"nak_a_fine_65.p3d",
       {"block 1, side i-, nodes 1 to 25 = block 2, side i-, nodes 25 to 1",
        "block 1, side i+, nodes 1 to 25 = block 2, side i-, nodes 25 to 49"}},
      {"nak_a_fine_unified_141.cgns",
       {"block 1, side j-, nodes 1 to 39 = block 1, side j-, nodes 141 to 103"}},
      {"cyl_129x81.fmt", {"block 1, side i-, nodes 1 to 81 = block 1, side i+, nodes 1 to 81"}},
  };
  for (const auto& [name, expected] : files) {
    std::vector<Block> blocks = read_blocks(data / "grids" / name).blocks;
    for (const bool single_precision : {false, true}) {
      if (single_precision) {
        blocks = read_blocks(test::Scratch().write("single", plot3d(blocks, {4}))).blocks;
      }
      std::vector<std::string> found;
      for (const blocks::Connection& connection : test::find_connections(blocks)) {
        found.push_back(describe(connection.from) + " = " + describe(connection.to));
      }
      EXPECT_EQ(found, expected) << name;
    }
  }
}

TEST_F(RealGrids, BothNakayamaFilesGiveOneGrid) {
  using enum blocks::PatchKind;
  const auto nodes = [](const blocks::BlockGrid& grid) {
    std::set<std::pair<float, float>> all;  // the files differ in the last digits of two nodes
    for (const Block& block : grid.blocks) {
      for (std::size_t k = 0; k < block.x.size(); ++k) {
        all.emplace(block.x[k], block.y[k]);
      }
    }
    return all;
  };
  const StoredGrid one = read_blocks(data / "grids/nak_a_fine_unified_141.cgns");
  EXPECT_THAT(one.warnings, IsEmpty());
  EXPECT_THAT(described(one.patches), testing::Contains("Klo_Seg_2 wall block 1, side j-, nodes 39 to 103"));
  EXPECT_TRUE(nodes(complete_grid(one.blocks, one.patches)) ==
              nodes(complete_grid(read_blocks(data / "grids/nak_a_fine_65.p3d").blocks,
                                  {{"body", wall, 0, blocks::BlockSide::j_low}, {"outer", farfield}})));
}

}  // namespace
}  // namespace bruit::io
