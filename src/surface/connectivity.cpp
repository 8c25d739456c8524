#include "surface/connectivity.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

namespace bruit::surface {

std::vector<HalfEdge> find_twins(const Mesh& mesh) {
  const auto count = static_cast<HalfEdge>(3 * mesh.triangles.size());

  // Filing each edge under its lower point leaves only short lists to sort.
  std::vector<std::uint32_t> start(mesh.points.size() + 1, 0);
  for (HalfEdge edge = 0; edge < count; ++edge) {
    ++start[std::min(tail(mesh, edge), head(mesh, edge))];
  }
  std::partial_sum(start.begin(), start.end(), start.begin());
  std::vector<std::pair<std::uint32_t, HalfEdge>> filed(count);
  for (HalfEdge edge = 0; edge < count; ++edge) {
    const std::uint32_t a = tail(mesh, edge);
    const std::uint32_t b = head(mesh, edge);
    filed[--start[std::min(a, b)]] = {std::max(a, b), edge};
  }

  std::vector<HalfEdge> twins(count, crowded_edge);
  for (std::size_t point = 0; point < mesh.points.size(); ++point) {
    auto first = filed.begin() + start[point];
    const auto end = filed.begin() + start[point + 1];
    std::sort(first, end);
    while (first != end) {
      const auto last = std::find_if(first, end, [&](const auto& e) { return e.first != first->first; });
      if (last - first == 1) {
        twins[first->second] = open_edge;
      } else if (last - first == 2) {
        twins[first[0].second] = first[1].second;
        twins[first[1].second] = first[0].second;
      }
      first = last;
    }
  }
  return twins;
}

std::vector<std::vector<HalfEdge>> chain_loops(const Mesh& mesh, const std::vector<HalfEdge>& edges) {
  std::unordered_map<std::uint32_t, std::vector<HalfEdge>> leaving;
  for (const HalfEdge edge : edges) {
    leaving[tail(mesh, edge)].push_back(edge);
  }
  std::vector<std::vector<HalfEdge>> loops;
  std::vector<HalfEdge> path;
  std::unordered_map<std::uint32_t, std::size_t> step_at;
  for (const HalfEdge edge : edges) {
    std::uint32_t point = tail(mesh, edge);
    while (!leaving[point].empty()) {
      step_at[point] = path.size();
      path.push_back(leaving[point].back());
      leaving[point].pop_back();
      point = head(mesh, path.back());
      // Cutting a loop off at the first return keeps apart two holes that touch at a point.
      if (const auto seen = step_at.find(point); seen != step_at.end()) {
        loops.emplace_back(path.begin() + seen->second, path.end());
        path.resize(seen->second);
        for (const HalfEdge used : loops.back()) {
          step_at.erase(tail(mesh, used));
        }
      }
    }
  }
  return loops;
}

std::vector<Mesh> pieces_of(const Mesh& mesh) {
  DisjointSets sets(mesh.points.size());
  for (const Triangle& triangle : mesh.triangles) {
    sets.join(triangle[1], triangle[0]);
    sets.join(triangle[2], triangle[0]);
  }
  constexpr std::uint32_t none = UINT32_MAX;
  std::vector<std::uint32_t> piece_at_root(mesh.points.size(), none);
  std::vector<std::uint32_t> index(mesh.points.size(), none);
  std::vector<Mesh> pieces;
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    Triangle triangle = mesh.triangles[t];
    std::uint32_t& number = piece_at_root[sets.root(triangle[0])];
    if (number == none) {
      number = pieces.size();
      pieces.emplace_back();
    }
    Mesh& piece = pieces[number];
    for (std::uint32_t& point : triangle) {
      if (index[point] == none) {
        index[point] = piece.points.size();
        piece.points.push_back(mesh.points[point]);
      }
      point = index[point];
    }
    piece.triangles.push_back(triangle);
    piece.labels.push_back(mesh.labels[t]);
  }
  return pieces;
}

std::vector<int> openings_of(const Mesh& mesh) {
  std::vector<int> openings;
  for (const int patch : std::set<int>(mesh.labels.begin(), mesh.labels.end())) {
    if (patch != wall_patch) {
      openings.push_back(patch - patch_of_opening(0));
    }
  }
  return openings;
}

std::vector<Mesh> lumen_pieces(const Mesh& mesh) {
  std::vector<Mesh> pieces = pieces_of(mesh);
  DisjointSets lumens(pieces.size());
  std::unordered_map<int, std::size_t> holders;
  for (std::size_t k = 0; k < pieces.size(); ++k) {
    for (const int opening : openings_of(pieces[k])) {
      lumens.join(k, holders.try_emplace(opening, k).first->second);
    }
  }
  for (std::size_t k = 0; k < pieces.size(); ++k) {
    if (lumens.root(k) != k) {
      pieces[lumens.root(k)].append(std::exchange(pieces[k], {}));
    }
  }
  std::erase_if(pieces, [](const Mesh& piece) { return piece.triangles.empty(); });
  return pieces;
}

}  // namespace bruit::surface
