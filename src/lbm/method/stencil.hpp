// The lattices: their links and weights, as compile-time tables.
//
// Link 0 is the node itself. The others come in opposite pairs (1, 2), (3, 4), ..., axes first.
#pragma once

#include <vector>

#include "compute/inline.hpp"
#include "core/vec.hpp"
#include "lbm/method/method.hpp"

namespace bruit::lbm {

using compute::add_signed;
using compute::each;
using compute::empty_sum;
using compute::larger;
using compute::map_lanes;
using compute::root;
using compute::select;

inline constexpr int most_links = 27;
inline constexpr double sound_speed = 0.57735026918962576451;

constexpr int opposite(int link) {
  return link == 0 ? 0 : link % 2 == 1 ? link + 1 : link - 1;
}

template <int links>
struct Stencil {
  static constexpr int q = links;
  static constexpr int pairs = q / 2;
  static constexpr int dimensions = q == 9 ? 2 : 3;

  static constexpr Int3 c(int link) {
    constexpr Int3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    constexpr Int3 edges[] = {{1, 1, 0}, {1, -1, 0}, {1, 0, 1}, {1, 0, -1}, {0, 1, 1}, {0, 1, -1}};
    constexpr Int3 corners[] = {{1, 1, 1}, {1, 1, -1}, {1, -1, 1}, {1, -1, -1}};
    if (link == 0) {
      return {};
    }
    const int pair = (link - 1) / 2;
    const int rest = pair - dimensions;
    const Int3 forward = rest < 0   ? axes[pair]
                         : q == 15  ? corners[rest]
                         : rest < 6 ? edges[rest]
                                    : corners[rest - 6];
    return link % 2 == 1 ? forward : -forward;
  }

  static constexpr double w(int link) {
    constexpr double d2q9[] = {4.0 / 9, 1.0 / 9, 1.0 / 36, 0};
    constexpr double d3q15[] = {2.0 / 9, 1.0 / 9, 0, 1.0 / 72};
    constexpr double d3q19[] = {1.0 / 3, 1.0 / 18, 1.0 / 36, 0};
    constexpr double d3q27[] = {8.0 / 27, 2.0 / 27, 1.0 / 54, 1.0 / 216};
    const int squared = dot(c(link), c(link));
    return q == 9 ? d2q9[squared] : q == 15 ? d3q15[squared] : q == 19 ? d3q19[squared] : d3q27[squared];
  }
};

// c . v for one link, with no multiplications.
template <class L, int link, class T>
BRUIT_INLINE T along(const Vec<T>& v) {
  constexpr Int3 c = L::c(link);
  T sum = empty_sum<T>();
  add_signed<c.x>(sum, v.x);
  add_signed<c.y>(sum, v.y);
  add_signed<c.z>(sum, v.z);
  return sum;
}

// Calls body<i, o>() for each link i that comes before its opposite o.
template <class L, class Body>
BRUIT_INLINE void each_pair(Body body) {
  each<L::pairs>([&]<int pair>() { body.template operator()<2 * pair + 1, 2 * pair + 2>(); });
}

// Gives body(Stencil<q>()), on the host or in a kernel.
#ifdef __CUDACC__
#pragma nv_exec_check_disable
#endif
template <class Body>
BRUIT_INLINE auto with_stencil(Lattice lattice, Body body) {
  switch (lattice) {
    case Lattice::d2q9:
      return body(Stencil<9>());
    case Lattice::d3q15:
      return body(Stencil<15>());
    case Lattice::d3q19:
      return body(Stencil<19>());
    default:
      return body(Stencil<27>());
  }
}

inline int link_count(Lattice lattice) {
  return with_stencil(lattice, []<class L>(L) { return L::q; });
}

// The tables again, for code that runs once.
std::vector<Int3> links_of(Lattice lattice);
std::vector<double> weights_of(Lattice lattice);

}  // namespace bruit::lbm
