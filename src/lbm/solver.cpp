#include "lbm/solver.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "lbm/collision/bgk.hpp"
#include "lbm/dispatch.hpp"
#include "lbm/schedule/plain.hpp"
#include "lbm/schedule/sweep.hpp"

namespace bruit::lbm {
namespace {

using compute::Tally;
using compute::tally_run;

// Each opening's probes, padded with weightless ones to whole runs.
std::vector<ProbeNode> padded_probes(std::span<const OpeningNodes> openings) {
  std::vector<ProbeNode> probes;
  for (const OpeningNodes& opening : openings) {
    probes.insert(probes.end(), opening.probes.begin(), opening.probes.end());
    while (probes.size() % tally_run != 0) {
      probes.push_back({.node = probes.back().node});
    }
  }
  return probes;
}

std::vector<int> opening_of_each_run(std::span<const OpeningNodes> openings) {
  std::vector<int> runs;
  for (std::size_t k = 0; k < openings.size(); ++k) {
    runs.insert(runs.end(), (openings[k].probes.size() + tally_run - 1) / tally_run, static_cast<int>(k));
  }
  return runs;
}

NodeId count_uncut(const geometry::Voxels& voxels) {
  NodeId uncut = voxels.end_owned() - voxels.first_owned();
  NodeId last = geometry::no_node;
  for (const geometry::Cut& cut : voxels.cuts()) {
    uncut -= cut.node != last ? 1 : 0;
    last = cut.node;
  }
  return uncut;
}

}  // namespace

Solver::Solver(const compute::Device& device, const geometry::Voxels& voxels,
               std::span<const OpeningNodes> openings, const Method& method, const Physics& physics)
    : device_(device),
      method_(method),
      physics_(physics),
      layout_(device, voxels,
              build_layout(voxels, openings, device.is_gpu() ? 1 : pack_width(method, device.simd()))),
      populations_(device, std::size_t{1} * layout_.view().stride * link_count(method.lattice) *
                               bytes_of(method.precision)),
      drives_(device, openings.size()),
      controls_(device, 1),
      probes_(device, padded_probes(openings)),
      probe_openings_(device, opening_of_each_run(openings)),
      readings_(device, openings.size()),
      survey_totals_(device, SurveyNodes::totals),
      source_nodes_(count_uncut(voxels)) {}

State Solver::state() const {
  return {method_, physics_, layout_.view(), populations_.data(), drives_.data(), controls_.data()};
}

void Solver::advance(std::int64_t count, const Hook& hook) {
  for (const std::int64_t end = steps_ + count; steps_ < end;) {
    const auto steps = static_cast<int>(std::min(end - steps_, hook_interval - steps_ % hook_interval));
    step_plain(device_, state(), steps_, steps);
    steps_ += steps;
    if (hook && steps_ % hook_interval == 0) {
      queue_readings();
      hook();
    }
  }
}

void Solver::queue_readings() {
  const ReadProbes task = {reader(), probes_.data(), probe_openings_.data()};
  compute::tally(device_, static_cast<std::int64_t>(probes_.size()), task, readings_.data());
}

void Solver::set_source(double source) {
  device_.upload(&controls_.data()->source, &source, sizeof source);
}

void Solver::set_flow(NodeId first, std::span<const NodeFlow> flows) {
  with_kernel(method_, [&]<class L, Collision, class Real>() {
    std::vector<Real> values(L::q * flows.size());
    for (std::size_t k = 0; k < flows.size(); ++k) {
      double f[L::q] = {};
      collide_bgk<L>(f, {flows[k].density, flows[k].velocity, flows[k].velocity}, 1.0);
      for (int link = 0; link < L::q; ++link) {
        values[link * flows.size() + k] = static_cast<Real>(f[link]);
      }
    }
    for (std::size_t link = 0; link < L::q; ++link) {
      Real* target = reinterpret_cast<Real*>(populations_.data()) + link * layout_.view().stride + first;
      device_.upload(target, &values[link * flows.size()], flows.size() * sizeof(Real));
    }
  });
}

std::optional<NodeId> Solver::first_runaway() const {
  const auto found = static_cast<NodeId>(controls_.read()[0].first_runaway);
  return found == 0 ? std::nullopt : std::optional(found - 1);
}

Survey Solver::survey() {
  survey_totals_.write(std::vector<Tally>(SurveyNodes::totals));
  compute::tally(device_, nodes(), SurveyNodes{reader(), layout_.view().first, 1.0 / nodes()},
                 survey_totals_.data());
  Tally all;
  for (const Tally& total : survey_totals_.read()) {
    all.add(total);
  }
  return {all.sum(SurveyNodes::density), std::sqrt(all.sum(SurveyNodes::squared_speed)),
          std::sqrt(double{all.peak_value()}), static_cast<NodeId>(all.peak_index())};
}

std::vector<Tally> Solver::read_openings() {
  queue_readings();
  std::vector<Tally> readings = readings_.read();
  readings_.write(std::vector<Tally>(readings.size()));
  return readings;
}

std::vector<NodeFlow> Solver::flow(NodeId first, NodeId count) const {
  constexpr NodeId chunk = 1 << 20;
  std::vector<NodeFlow> flows(count);
  const compute::Buffer<NodeFlow> staging(device_, std::min(count, chunk));
  for (NodeId done = 0; done < count; done += chunk) {
    const NodeId now = std::min(chunk, count - done);
    compute::for_each(device_, now, CopyFlow{reader(), first + done, staging.data()});
    device_.download(&flows[done], staging.data(), now * sizeof(NodeFlow));
  }
  return flows;
}

double estimated_bytes(const Method& method, double nodes) {
  // The index follows the wall, so its share falls as the grid is refined.
  const double index = 1 + 1000 / std::cbrt(nodes);
  return nodes * (link_count(method.lattice) * bytes_of(method.precision) + index);
}

}  // namespace bruit::lbm
