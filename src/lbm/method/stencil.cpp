#include "lbm/method/stencil.hpp"

namespace bruit::lbm {

std::vector<Int3> links_of(Lattice lattice) {
  return with_stencil(lattice, []<class L>(L) {
    std::vector<Int3> links(L::q);
    each<L::q>([&]<int link>() { links[link] = L::c(link); });
    return links;
  });
}

std::vector<double> weights_of(Lattice lattice) {
  return with_stencil(lattice, []<class L>(L) {
    std::vector<double> weights(L::q);
    each<L::q>([&]<int link>() { weights[link] = L::w(link); });
    return weights;
  });
}

}  // namespace bruit::lbm
