// The four kernels of the study of addressing: D2Q9 and BGK in FP64, on arrays with all of a node's numbers
// side by side.
//
// The channel is periodic along i and driven by a force, with walls half a link beyond the ends of j. The
// paper also stages data in shared memory, in a way that it does not describe; these kernels do not.
#pragma once

#include <cstdint>

#include "lbm/collision/bgk.hpp"
#include "lbm/collision/force.hpp"
#include "lbm/node/reader.hpp"

namespace bruit::papers {

using D2Q9 = lbm::Stencil<9>;

// id = k + (j + i * height) * depth
struct Linear {
  double* values;
  int height;
  int depth;

  BRUIT_INLINE double& operator()(int i, int j, int k) const { return values[k + (j + i * height) * depth]; }
};

// Two tables of pointers into the same block of numbers.
struct Subscript {
  double* const* const* columns;

  BRUIT_INLINE double& operator()(int i, int j, int k) const { return columns[i][j][k]; }
};

template <class Array>
struct ChannelFields {
  int width;
  int height;
  double rate;
  Vec3 force;
  Array populations;
  Array copies;
  Array macroscopic;  // the density less 1, and the velocity along i and j
};

enum class Stage { collide, copy, stream, calculate };

template <class Array, Stage stage>
struct ChannelTask : ChannelFields<Array> {
  BRUIT_INLINE void operator()(std::int64_t node) const {
    const int i = static_cast<int>(node) / this->height;
    const int j = static_cast<int>(node) % this->height;
    double f[D2Q9::q];
    if constexpr (stage == Stage::stream) {
      pull(i, j, f);
    } else {
      lbm::each<D2Q9::q>([&]<int k>() { f[k] = this->populations(i, j, k); });
    }
    if constexpr (stage == Stage::collide) {
      collide(i, j, f);
    }
    if constexpr (stage == Stage::calculate) {
      calculate(i, j, f);
    } else {
      const Array& target = stage == Stage::copy ? this->copies : this->populations;
      lbm::each<D2Q9::q>([&]<int k>() { target(i, j, k) = f[k]; });
    }
  }

  BRUIT_INLINE void collide(int i, int j, double (&f)[D2Q9::q]) const {
    const double density = this->macroscopic(i, j, 0);
    const Vec3 velocity = {this->macroscopic(i, j, 1), this->macroscopic(i, j, 2), 0};
    lbm::add_half_force<D2Q9>(f, velocity, this->force);
    lbm::collide_bgk<D2Q9>(f, {density, velocity * (1 + density), velocity}, this->rate);
    lbm::add_half_force<D2Q9>(f, velocity, this->force);
  }

  BRUIT_INLINE void pull(int i, int j, double (&f)[D2Q9::q]) const {
    const int before = i == 0 ? this->width - 1 : i - 1;
    const int after = i == this->width - 1 ? 0 : i + 1;
    lbm::each<D2Q9::q>([&]<int k>() {
      constexpr Int3 c = D2Q9::c(k);
      const int from_i = c.x > 0 ? before : c.x < 0 ? after : i;
      const int from_j = j - c.y;
      const bool from_wall = from_j < 0 || from_j >= this->height;
      f[k] = from_wall ? this->copies(i, j, lbm::opposite(k)) : this->copies(from_i, from_j, k);
    });
  }

  BRUIT_INLINE void calculate(int i, int j, const double (&f)[D2Q9::q]) const {
    const lbm::Moments<double> m = lbm::moments<D2Q9>(f);
    const Vec3 velocity = (m.momentum + this->force * 0.5) * (1 / (1 + m.density));
    this->macroscopic(i, j, 0) = m.density;
    this->macroscopic(i, j, 1) = velocity.x;
    this->macroscopic(i, j, 2) = velocity.y;
  }
};

// Lists the flow in the product's order of nodes.
struct ListChannelFlow {
  Linear macroscopic;
  int width;
  lbm::NodeFlow* flows;

  BRUIT_INLINE void operator()(std::int64_t node) const {
    const int i = static_cast<int>(node) % width;
    const int j = static_cast<int>(node) / width;
    flows[node] = {macroscopic(i, j, 0), {macroscopic(i, j, 1), macroscopic(i, j, 2), 0}};
  }
};

}  // namespace bruit::papers
