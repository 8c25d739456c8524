#include "lbm/solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "lbm/border/border.hpp"
#include "lbm/collision/bgk.hpp"
#include "lbm/schedule/sweep.hpp"

namespace bruit::lbm {
namespace {

using compute::Tally;

std::vector<std::vector<ProbeNode>> probes_of(std::span<const OpeningNodes> openings) {
  std::vector<std::vector<ProbeNode>> probes;
  for (const OpeningNodes& opening : openings) {
    probes.push_back(opening.probes);
  }
  return probes;
}

std::vector<CopiedNode> copied_of(std::span<const OpeningNodes> openings) {
  std::vector<CopiedNode> copied;
  for (std::size_t k = 0; k < openings.size(); ++k) {
    for (const CopiedNode& node : openings[k].copied) {
      copied.push_back(node);
      copied.back().opening = static_cast<int>(k);
    }
  }
  return in_batches(copied);
}

LayoutTables tables_for(const compute::Device& device, const geometry::Voxels& voxels,
                        std::span<const OpeningNodes> openings, const Method& method) {
  return build_layout(voxels, openings, method.walls,
                      device.is_gpu() ? 1 : pack_width(method, device.simd()));
}

// The same fluid, for other sizes of a cell and a step.
Physics rescaled(Physics physics, double cell, double step) {
  const double factor = step / (cell * cell);
  physics.viscosity *= factor;
  physics.sponge_viscosity *= step / cell;
  physics.peak_speed *= step / cell;
  if (physics.thinning) {
    physics.thinning->zero_shear *= factor;
    physics.thinning->infinite_shear *= factor;
    physics.thinning->time /= step;
  }
  return physics;
}

}  // namespace

Solver::Solver(const compute::Device& device, const geometry::Voxels& voxels,
               std::span<const OpeningNodes> openings, const Method& method, const Physics& physics,
               const parallel::Team& team)
    : Solver(device, voxels, openings, method, physics, team, tables_for(device, voxels, openings, method),
             nullptr) {}

Solver::Solver(const compute::Device& device, const geometry::Voxels& voxels,
               std::span<const OpeningNodes> openings, const Method& method, const Physics& physics,
               const parallel::Team& team, const LayoutTables& tables, const Drive* drives)
    : device_(device),
      queue_(device),
      team_(team),
      voxels_(voxels),
      physics_(physics),
      layout_(device, voxels, tables),
      populations_(device,
                   std::size_t{1} * tables.stride * link_count(method.lattice) * bytes_of(method.precision),
                   method.memory == Memory::managed),
      drives_(device, openings.size()),
      controls_(device, 1),
      rheology_(device, physics.thinning ? rheology_table(*physics.thinning) : std::vector<RheologyPiece>()),
      copied_(device, copied_of(openings)),
      probes_(device, probes_of(openings)),
      readings_(device, team, openings.size(), probes_.size() > 0),
      survey_totals_(device, SurveyNodes::totals),
      seams_(find_seams(voxels, tables.stride, team)),
      walls_(device, team, method, voxels, tables, seams_),
      state_{.method = method,
             .viscosity = physics.viscosity,
             .sponge_viscosity = physics.sponge_viscosity,
             .peak_speed = physics.peak_speed,
             .forced = physics.forced,
             .layout = layout_.view(),
             .populations = populations_.data(),
             .corrections = walls_.corrections(),
             .sharing = walls_.sharing(),
             .drives = drives == nullptr ? drives_.data() : drives,
             .controls = controls_.data(),
             .rheology = physics.thinning ? rheology_.data() : nullptr,
             .copied = copied_.size() > 0 ? copied_.data() : nullptr},
      stepper_(device, team, state_, voxels, tables, seams_, copied_.read()),
      all_nodes_(team.count(nodes())),
      source_nodes_(all_nodes_ - team.count(std::ssize(tables.flags) - std::ranges::count(tables.flags, 0))) {
}

Solver::Solver(const compute::Device& device, std::span<const LevelNodes> levels, const Method& method,
               const Physics& physics, const parallel::Team& team)
    : Solver(device, levels[0].voxels, levels[0].openings, method, physics, team) {
  Physics own = physics;
  for (const auto& [voxels, openings, clip] : levels.subspan(1)) {
    own = rescaled(own, 0.5, 0.5);
    borders_.emplace_back(device, team,
                          plan_border(levels[finer_.size()].voxels, voxels, *clip.within, steps_on(1), team));
    finer_.emplace_back(new Solver(device, voxels, openings, method, own, team,
                                   tables_for(device, voxels, openings, method), drives_.data()));
    finer_.back()->queue_ = team.parts() == 1 ? device.with_own_queue() : device;
    readings_ = {device, team, openings.size(), true};
  }
}

Solver::~Solver() = default;

double Solver::cell_volume(int level) const {
  return std::ldexp(1, -2 * level) / steps_on(level);
}

double Solver::volume() const {
  double volume = 0;
  for (int index = 0; index < levels(); ++index) {
    volume += static_cast<double>(level(index).all_nodes_) * cell_volume(index);
  }
  return volume;
}

std::size_t Solver::device_bytes() const {
  std::vector bytes = {populations_.bytes(), layout_.bytes(), probes_.bytes(), walls_.bytes(),
                       stepper_.bytes()};
  std::ranges::transform(borders_, std::back_inserter(bytes), &Border::bytes);
  std::size_t sum = team_.sum(bytes);
  for (const std::unique_ptr<Solver>& finer : finer_) {
    sum += finer->device_bytes();
  }
  return sum;
}

std::size_t Solver::halo_bytes() const {
  std::size_t sum = 0;
  for (int index = 0; index < levels(); ++index) {
    sum += level(index).stepper_.halo_bytes() * steps_on(index);
  }
  return sum;
}

void Solver::finish_step() {
  if (walls_.are_used() && steps_ % QuadraticWalls::interval == 0) {
    walls_.queue_update(queue_, state_, steps_);
  }
}

void Solver::advance(std::int64_t count, const Hook& hook) {
  for (const std::int64_t end = steps_ + count; steps_ < end;) {
    if (levels() > 1) {
      step_levels(end - steps_);
    } else {
      const std::int64_t pause = hook || team_.parts() > 1 ? hook_interval
                                 : walls_.are_used()       ? QuadraticWalls::interval
                                                           : end;
      const std::int64_t steps = std::min(end - steps_, pause - steps_ % pause);
      stepper_.advance(steps_, steps);
      steps_ += steps;
      finish_step();
    }
    if (steps_ % hook_interval != 0) {
      continue;
    }
    for (int index = 0; index < levels() && team_.parts() * levels() > 1; ++index) {
      compute::for_each(device_, 1, CountSoundIntervals{level(index).controls_.data()});
    }
    if (hook) {
      hook();
    }
  }
}

void Solver::take_up_pace(int ticks) {
  const Physics paced = rescaled(physics_, 1, ticks);
  state_.pace = ticks;
  state_.viscosity = paced.viscosity;
  state_.sponge_viscosity = paced.sponge_viscosity;
  state_.peak_speed = paced.peak_speed;
  if (paced.thinning) {
    rheology_.write(rheology_table(*paced.thinning));
  }
  stepper_.set_state(state_);
}

double Solver::set_pace(int ticks) {
  const double mean = survey().mean_density;
  const double ratio = static_cast<double>(ticks) / pace();
  tick_offset_ -= steps_ * (ticks - pace());
  for (int index = 0; index < levels(); ++index) {
    Solver& own = level(index);
    compute::for_each(
        device_, own.nodes(),
        ChangePace{own.reader(), own.state_.layout.first, ratio, mean, own.state_.corrections != nullptr});
    own.take_up_pace(ticks);
  }
  renew_borders(ratio);
  return mean * (1 - ratio * ratio) / (ticks * ticks);
}

void Solver::renew_borders(double ratio) {
  for (int index = 1; index < levels(); ++index) {
    borders_[index - 1].renew(level(index - 1).reader(), ratio);
  }
}

void Solver::change_flow(std::span<const NodeFlow* const> flows) {
  for (int index = 0; index < levels(); ++index) {
    const Solver& own = level(index);
    compute::for_each(device_, own.nodes(), ChangeFlow{own.reader(), own.state_.layout.first, flows[index]});
  }
  renew_borders(1);
}

void Solver::queue_readings(const compute::Grouped<ProbeNode>& probes, Tally* totals) const {
  compute::tally(device_, probes.size(), ReadProbes{reader(), probes.items(), probes.owners()}, totals);
}

void Solver::queue_readings() {
  for (int index = 0; index < levels(); ++index) {
    level(index).queue_readings(level(index).probes_, readings_.data());
  }
  readings_.queue_totals();
}

void Solver::queue_wall_motion(const double* flows) {
  for (int index = 0; index < levels(); ++index) {
    level(index).walls_.queue_motion(device_, level(index).reader(), flows);
  }
}

void Solver::set_force(const Vec3& force) {
  device_.upload(&controls_.data()->force, &force, sizeof force);
}

double Solver::set_source(double total) {
  double volume = 0;
  for (int index = 0; index < levels(); ++index) {
    volume += static_cast<double>(level(index).source_nodes_) * cell_volume(index);
  }
  const double each = volume > 0 ? total / volume : 0;
  for (int index = 0; index < levels(); ++index) {
    const double each_step = each * pace() / steps_on(index);
    device_.upload(&level(index).controls_.data()->source, &each_step, sizeof each_step);
  }
  return each * volume;
}

void Solver::hasten_refills(double rate) {
  const double haste = std::max(rate - refill_rate, 0.0);
  for (int index = 0; index < levels(); ++index) {
    device_.upload(&level(index).controls_.data()->refill_haste, &haste, sizeof haste);
  }
}

void Solver::set_flow(NodeId first, std::span<const NodeFlow> flows) {
  const std::size_t q = link_count(state_.method.lattice);
  std::vector<double> values(q * flows.size());
  with_stencil(state_.method.lattice, [&]<class L>(L) {
    for (std::size_t k = 0; k < flows.size(); ++k) {
      const double inertia = state_.method.equilibrium == Equilibrium::standard ? 1 + flows[k].density : 1;
      double f[L::q] = {};
      collide_bgk<L>(f, {flows[k].density, flows[k].velocity * inertia, flows[k].velocity}, 1.0);
      each<L::q>([&]<int link>() { values[link * flows.size() + k] = f[link]; });
    }
  });
  const auto upload = [&]<class Real>(const std::vector<Real>& numbers) {
    for (std::size_t link = 0; link < q; ++link) {
      Real* target = static_cast<Real*>(state_.populations) + link * layout_.view().stride + first;
      device_.upload(target, &numbers[link * flows.size()], flows.size() * sizeof(Real));
    }
  };
  state_.method.precision == Precision::f64 ? upload(values)
                                            : upload(std::vector<float>(values.begin(), values.end()));
}

void Solver::add_momentum(const std::vector<Nudge>& nudges) {
  const compute::Buffer<Nudge> listed(device_, nudges);
  compute::for_each(device_, std::ssize(nudges), AddMomentum{reader(), listed.data()});
  device_.wait();
}

void Solver::keep(parallel::Archive& archive) {
  std::vector<Drive> drives = drives_.read();
  for (std::size_t k = 0; k < drives.size(); ++k) {
    archive.keep(fmt::format("drive.{}.even", k), drives[k].flow[0]);
    archive.keep(fmt::format("drive.{}.odd", k), drives[k].flow[1]);
    archive.keep(fmt::format("drive.{}.acceleration", k), drives[k].acceleration);
    archive.keep(fmt::format("drive.{}.sponge", k), drives[k].sponge);
  }
  drives_.write(drives);
  int ticks = pace();
  if (archive.restores ? archive.numbers.contains("lattice.pace") : tick_offset_ != 0 || ticks != 1) {
    archive.keep("lattice.pace", ticks);
    archive.keep("lattice.tick_offset", tick_offset_);
  }
  for (int index = 0; index < levels(); ++index) {
    if (ticks != level(index).pace()) {
      level(index).take_up_pace(ticks);
    }
  }
  for (int index = 0; index < levels(); ++index) {
    if (levels() > 1 && level(index).steps_ % 2 == 1) {
      // The border has written to ghosts' slots.
      level(index).stepper_.return_ghosts();
    }
    level(index).keep_level(archive, level_prefix(index));
  }
  for (int index = 1; index < levels(); ++index) {
    borders_[index - 1].keep(archive, level_prefix(index), level(index - 1).reader());
  }
  resumed_at_ = archive.restores ? steps_ : resumed_at_;
}

// Between two steps, the slots of a part's own nodes hold every population once.
void Solver::keep_level(parallel::Archive& archive, const std::string& prefix) {
  archive.keep(prefix + "lattice.steps", steps_);
  std::vector<Controls> controls = controls_.read();
  archive.keep(prefix + "lattice.source", controls[0].source);
  archive.keep(prefix + "lattice.force", controls[0].force);
  controls_.write(controls);
  const std::size_t bytes = bytes_of(state_.method.precision);
  for (int link = 0; link < link_count(state_.method.lattice); ++link) {
    const std::size_t first = std::size_t{1} * link * state_.layout.stride + state_.layout.first;
    archive.slices.push_back({fmt::format("{}populations.{}", prefix, link), device_,
                              populations_.data() + first * bytes, nodes() * bytes});
  }
  walls_.keep(archive, prefix);
  archive.when_restored.emplace_back([this] { stepper_.refresh_ghosts(); });
}

std::optional<Vec3> Solver::first_runaway() const {
  struct Runaway {
    std::uint32_t when;
    Vec3 place;
  };
  std::vector<Runaway> found;
  for (int index = levels() - 1; index >= 0; --index) {
    if (const Controls controls = level(index).controls_.read()[0]; controls.first_runaway != 0) {
      found.push_back({controls.sound_intervals,
                       level(index).voxels_.position(static_cast<NodeId>(controls.first_runaway - 1))});
    }
  }
  found = team_.joined(found);
  return found.empty() ? std::nullopt : std::optional(std::ranges::min(found, {}, &Runaway::when).place);
}

Survey Solver::survey() {
  Survey all = survey_level(1 / volume());
  for (int index = 1; index < levels(); ++index) {
    const Survey more = level(index).survey_level(cell_volume(index) / volume());
    const Survey& faster = more.peak_speed < all.peak_speed ? all : more;
    all = {all.mean_density + more.mean_density, all.mean_velocity + more.mean_velocity,
           std::hypot(all.rms_speed, more.rms_speed), faster.peak_speed, faster.fastest};
  }
  return all;
}

// `weight` is a node's in the means.
Survey Solver::survey_level(double weight) {
  struct Findings {
    Tally tally;
    Vec3 fastest;
  };
  survey_totals_.clear();
  compute::tally(device_, nodes(), SurveyNodes{reader(), layout_.view().first, weight},
                 survey_totals_.data());
  Tally mine;
  for (const Tally& total : survey_totals_.read()) {
    mine.add(total);
  }
  Tally all;
  Vec3 fastest;
  for (const Findings& part :
       team_.each(Findings{mine, voxels_.position(static_cast<NodeId>(mine.peak_index()))})) {
    fastest = part.tally.peak_value() < all.peak_value() ? fastest : part.fastest;
    all.add(part.tally);
  }
  constexpr int x = SurveyNodes::first_velocity;
  return {all.sum(SurveyNodes::density), Vec3{all.sum(x), all.sum(x + 1), all.sum(x + 2)},
          std::sqrt(all.sum(SurveyNodes::squared_speed)), std::sqrt(double{all.peak_value()}), fastest};
}

std::vector<Tally> Solver::read_openings() {
  queue_readings();
  std::vector<Tally> readings(drives_.size());
  device_.download(readings.data(), readings_.data(), readings.size() * sizeof(Tally));
  readings_.clear();
  return readings;
}

std::vector<NodeFlow> Solver::flow(NodeId first, NodeId count) const {
  constexpr NodeId chunk = 1 << 20;
  std::vector<NodeFlow> flows(count);
  const compute::Buffer<NodeFlow> staging(device_, std::min(count, chunk));
  for (NodeId done = 0; done < count; done += chunk) {
    const NodeId now = std::min(chunk, count - done);
    compute::for_each(device_, now, AddFlow{reader(), nullptr, first + done, 0, staging.data()});
    device_.download(&flows[done], staging.data(), now * sizeof(NodeFlow));
  }
  return flows;
}

std::string level_prefix(int level) {
  return level == 0 ? "" : fmt::format("level.{}.", level);
}

double estimated_bytes(const Method& method, double nodes) {
  // The index follows the wall, so its share falls as the grid is refined.
  const double index = 1 + 2000 / std::cbrt(nodes);
  const double for_walls =
      method.walls == Walls::quadratic ? WallUpdate::shared_per_node + 200 / std::cbrt(nodes) : 0;
  return nodes * ((link_count(method.lattice) + for_walls) * bytes_of(method.precision) + index);
}

}  // namespace bruit::lbm
