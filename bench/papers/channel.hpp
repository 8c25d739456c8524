// The channel's solver, with Linear or Subscript addressing. On a GPU its memory is unified.
#pragma once

#include <type_traits>
#include <vector>

#include "compute/buffer.hpp"
#include "compute/launch.hpp"
#include "papers/channel_tasks.hpp"

namespace bruit::papers {

// Holds `depth` numbers for each node, and the pointer tables if the addressing needs them.
template <class Array>
class NodeArray {
 public:
  NodeArray(const compute::Device& device, const Int3& size, int depth)
      : values_(device, size.x * size.y * depth, true),
        nodes_(device, has_tables ? size.x * size.y : 0, true),
        columns_(device, has_tables ? size.x : 0, true),
        linear_{values_.data(), size.y, depth} {
    point(nodes_, values_.data(), depth);
    point(columns_, nodes_.data(), size.y);
  }

  Linear linear() const { return linear_; }
  Array view() const {
    if constexpr (has_tables) {
      return {columns_.data()};
    } else {
      return linear_;
    }
  }

 private:
  static constexpr bool has_tables = std::is_same_v<Array, Subscript>;

  template <class T>
  static void point(compute::Buffer<T*>& table, T* first, int stride) {
    std::vector<T*> pointers(table.size());
    for (std::size_t k = 0; k < pointers.size(); ++k) {
      pointers[k] = first + k * stride;
    }
    table.write(pointers);
  }

  compute::Buffer<double> values_;
  compute::Buffer<double*> nodes_;
  compute::Buffer<double**> columns_;
  Linear linear_;
};

template <class Array>
class Channel {
 public:
  // The fluid starts at rest.
  Channel(const compute::Device& device, const Int3& size, double viscosity, const Vec3& force)
      : device_(device),
        populations_(device, size, D2Q9::q),
        copies_(device, size, D2Q9::q),
        macroscopic_(device, size, 3),
        fields_{size.x,
                size.y,
                1 / (0.5 + 3 * viscosity),
                force,
                populations_.view(),
                copies_.view(),
                macroscopic_.view()} {
    queue<Stage::calculate>();
  }

  // Queues the steps.
  void advance(int steps) {
    for (int step = 0; step < steps; ++step) {
      queue<Stage::collide>();
      queue<Stage::copy>();
      queue<Stage::stream>();
      queue<Stage::calculate>();
    }
  }

  std::vector<lbm::NodeFlow> flow() const {
    const compute::Buffer<lbm::NodeFlow> flows(device_, nodes());
    compute::for_each(device_, nodes(), ListChannelFlow{macroscopic_.linear(), fields_.width, flows.data()});
    return flows.read();
  }

 private:
  int nodes() const { return fields_.width * fields_.height; }

  template <Stage stage>
  void queue() {
    compute::for_each(device_, nodes(), ChannelTask<Array, stage>{fields_});
  }

  compute::Device device_;
  NodeArray<Array> populations_;
  NodeArray<Array> copies_;
  NodeArray<Array> macroscopic_;
  ChannelFields<Array> fields_;
};

}  // namespace bruit::papers
