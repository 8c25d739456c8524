#include "papers/two_copies.hpp"

namespace bruit::papers {

struct TwoCopies::Tables {
  std::vector<std::int32_t> slot_of_node;
  std::vector<std::int32_t> slot_of;
  std::vector<std::int32_t> wall_of;
  std::vector<WallNode> walls = {WallNode()};

  WallNode& wall_at(lbm::NodeId node) {
    std::int32_t& wall = wall_of[slot_of_node[node]];
    if (wall == no_wall) {
      wall = static_cast<std::int32_t>(walls.size());
      walls.emplace_back();
    }
    return walls[wall];
  }
};

TwoCopies::Tables TwoCopies::make_tables(const Problem& problem, Version version) {
  const geometry::Voxels& voxels = problem.voxels;
  const Int3 size = voxels.grid().size;
  const int cells = size.x * size.y * size.z;
  const bool indirect = version == Version::indirect;
  Tables tables;
  tables.slot_of_node.resize(voxels.count());
  tables.slot_of.assign(indirect ? cells : 0, solid);
  // Whole warps, so that every array is aligned as the paper's separate ones are.
  tables.wall_of.assign(((indirect ? voxels.count() : cells) + 31) / 32 * 32, solid);
  for (const geometry::Span& span : voxels.spans()) {
    for (int x = 0; x < span.length; ++x) {
      const int cell = span.start.x + x + size.x * (span.start.y + size.y * span.start.z);
      const int slot = indirect ? span.first + x : cell;
      tables.slot_of_node[span.first + x] = slot;
      tables.wall_of[slot] = no_wall;
      if (indirect) {
        tables.slot_of[cell] = slot;
      }
    }
  }
  for (const geometry::Cut& cut : voxels.cuts()) {
    WallNode& wall = tables.wall_at(cut.node);
    const bool walled_in = (wall.cut >> lbm::opposite(cut.link) & 1) != 0;
    wall.mixes[(cut.link - 1) / 2] = walled_in ? std::int16_t{0} : lbm::bouzidi_mix(cut.fraction);
    wall.cut |= 1U << cut.link;
  }
  for (const lbm::OpenLink& open : problem.moving) {
    WallNode& wall = tables.wall_at(open.node);
    wall.mixes[(open.link - 1) / 2] = 0;
    wall.pushes[open.link] = open.push;
  }
  return tables;
}

TwoCopies::TwoCopies(const compute::Device& device, const Problem& problem, Version version)
    : TwoCopies(device, problem.voxels.grid().size, version, make_tables(problem, version)) {}

TwoCopies::TwoCopies(const compute::Device& device, const Int3& size, Version version, const Tables& tables)
    : device_(device),
      version_(version),
      slot_of_node_(device, tables.slot_of_node),
      slot_of_(device, tables.slot_of),
      wall_of_(device, tables.wall_of),
      walls_(device, tables.walls),
      arrived_(device, D3Q15::q * wall_of_.size()),
      leaving_(device, D3Q15::q * wall_of_.size()),
      macroscopic_(device, 4 * wall_of_.size()),
      fields_{.size = size,
              .slots = std::ssize(tables.wall_of),
              .rate = 1 / (0.5 + 3 * Problem::viscosity),
              .arrived = arrived_.data(),
              .leaving = leaving_.data(),
              .macroscopic = macroscopic_.data(),
              .slot_of = slot_of_.data(),
              .wall_of = wall_of_.data(),
              .walls = walls_.data()} {}

void TwoCopies::advance(const Launch& launch, int steps) {
  const int cells = fields_.size.x * fields_.size.y * fields_.size.z;
  for (int step = 0; step < steps; ++step) {
    if (version_ == Version::basic) {
      run(launch, cells, BasicMoments{fields_});
      run(launch, cells, BasicCollide{fields_});
      run(launch, cells, BasicStream{fields_});
      run(launch, cells, BasicBounce{fields_});
    } else {
      run(launch, std::ssize(slot_of_node_), IndirectCollide{fields_});
      run(launch, cells, IndirectStream{fields_});
    }
  }
}

std::vector<lbm::NodeFlow> TwoCopies::flow() const {
  const compute::Buffer<lbm::NodeFlow> flows(device_, slot_of_node_.size());
  compute::for_each(device_, std::ssize(flows), ListFlow{fields_, slot_of_node_.data(), flows.data()});
  return flows.read();
}

}  // namespace bruit::papers
