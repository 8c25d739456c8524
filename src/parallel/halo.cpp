#include "parallel/halo.hpp"

#include "parallel/tasks.hpp"

namespace bruit::parallel {
namespace {

std::vector<std::int64_t> elements_of(const std::vector<Route>& routes) {
  std::vector<std::int64_t> all;
  for (const Route& route : routes) {
    all.insert(all.end(), route.elements.begin(), route.elements.end());
  }
  return all;
}

}  // namespace

Halo::Side::Side(const compute::Device& device, const std::vector<Route>& routes, int element_bytes)
    : elements(device, elements_of(routes)), packed(device, elements.size() * element_bytes) {
  std::byte* next = packed.data();
  for (const Route& route : routes) {
    parcels.push_back({route.part, next, route.elements.size() * element_bytes});
    next += parcels.back().bytes;
  }
}

Halo::Halo(const compute::Device& device, const Team& team, void* array, int element_bytes,
           const std::vector<Route>& outgoing, const std::vector<Route>& incoming)
    : device_(device),
      team_(team),
      array_(array),
      element_bytes_(element_bytes),
      out_(device, outgoing, element_bytes),
      in_(device, incoming, element_bytes) {}

void Halo::move(const Side& side, bool packs) const {
  const auto move_as = [&]<class Word>(Word* array) {
    const MoveElements<Word> task = {array, reinterpret_cast<Word*>(side.packed.data()), side.elements.data(),
                                     packs};
    compute::for_each(device_, static_cast<std::int64_t>(side.elements.size()), task);
  };
  element_bytes_ == 4 ? move_as(static_cast<float*>(array_)) : move_as(static_cast<double*>(array_));
}

void Halo::start() {
  move(out_, true);
  team_.transport().send(device_, out_.parcels);
}

void Halo::finish() {
  team_.transport().receive(device_, in_.parcels);
  move(in_, false);
}

}  // namespace bruit::parallel
