// Marching squares, on every floor at once. The free corners of a square that are linked make a
// piece of ground, which belongs to the layer of its highest corner, and to the last of its
// corners' areas.
#include "geometry/ground/bake/outlines.h"

#include <algorithm>
#include <map>

#include <absl/container/flat_hash_map.h>

#include "geometry/ground/bake/edges.h"

namespace wary::bake {
namespace {

// A node, or the crossing on one of its ways.
using Vertex = std::uint32_t;
constexpr int kAtNode = 4;
constexpr Vertex vertex_of(NodeId id, int way = kAtNode) { return id * 5 + way; }

struct Line {
  Vertex from;
  Vertex to;
  int left;
  Beyond right;
};

class Pen {
 public:
  Pen(Site& site, const Lattice& lattice, const Layers& layers)
      : site_(site), lattice_(lattice), layers_(layers) {}

  void draw_round(NodeId id) {
    const Node& node = lattice_[id];
    const int inside = std::min({int{node.column.x}, int{node.column.y},
                                 Tiling::kCells - node.column.x, Tiling::kCells - node.column.y});
    if (!node.is_free() || inside < 0) return;
    const bool at_seam = inside == 0 || lattice_.has_areas() ||
                         (node.high > node.y && layers_.at(node.high) != layers_.at(node.y));
    for (int way = 0; way < 4; ++way) {
      const bool linked = lattice_[node.links[way]].is_free();
      if (!linked) draw_wall(id, way);
      if (linked && (way >= 2 || !(at_seam || may_be_seam(node, way)))) continue;
      const int left = sheet_of(node, way);
      const int right = sheet_of(node, right_way(way));
      const Vertex end = linked ? vertex_of(node.links[way]) : vertex_of(id, way);
      if (left > right) add({vertex_of(id), end, left, right});
      if (left < right) add({end, vertex_of(id), right, left});
    }
  }

  std::size_t line_count() const { return lines_.size(); }

  // The chain that starts with this line, if one does. Loops start anywhere.
  std::optional<Chain> follow(std::size_t first, bool loops) {
    if (followed_[first] || (!loops && onward_from(lines_[first].from))) return std::nullopt;
    Chain chain{{point_at(lines_[first].from)}, lines_[first].left, lines_[first].right};
    for (std::optional<std::size_t> line = first; line && !followed_[*line];
         line = onward_from(lines_[*line].to)) {
      followed_[*line] = true;
      chain.points.push_back(point_at(lines_[*line].to));
    }
    site_.spend(static_cast<Effort>(chain.points.size()));
    if (loops) start_at_a_corner(chain.points);
    return chain;
  }

 private:
  struct Joint {
    int lines = 0;
    std::optional<std::uint32_t> in;
    std::optional<std::uint32_t> out;
  };

  // Whether the pieces on the two sides of a link could be on different sheets.
  bool may_be_seam(const Node& node, int way) const {
    const Node& next = lattice_[node.links[way]];
    return next.high > next.y && layers_.at(next.high) != layers_.at(next.y);
  }

  // Of the piece between `way` and the next to its left.
  Beyond sheet_of(const Node& node, int way) const {
    const glm::ivec2 far = glm::ivec2(node.column) + kWays[way] + kWays[left_way(way)];
    if (std::min(far.x, far.y) < 0 || std::max(far.x, far.y) > Tiling::kCells) return kNextTile;
    float y = node.y;
    AreaId area = node.area;
    for (const auto& [first, second] : {std::pair(way, left_way(way)), {left_way(way), way}}) {
      const Node& next = lattice_[node.links[first]];
      if (!next.is_free()) continue;
      const Node& beyond = lattice_[next.links[second]];
      y = std::max({y, next.y, beyond.is_free() ? beyond.y : y});
      area = std::max({area, next.area, beyond.is_free() ? beyond.area : area});
    }
    return sheet_in(layers_.at(y), area);
  }

  // From this crossing, round the piece to the next.
  void draw_wall(NodeId id, int way) {
    const Beyond sheet = sheet_of(lattice_[id], way);
    if (sheet == kNextTile) return;
    NodeId at = id;
    int onward = left_way(way);
    for (int corners = 1; corners < 4 && lattice_[lattice_[at].links[onward]].is_free();
         ++corners) {
      at = lattice_[at].links[onward];
      onward = right_way(onward);
    }
    add({vertex_of(id, way), vertex_of(at, onward), sheet, kWall});
  }

  void add(const Line& line) {
    Joint& from = joints_[line.from];
    ++from.lines;
    from.out = lines_.size();
    Joint& to = joints_[line.to];
    ++to.lines;
    to.in = lines_.size();
    lines_.push_back(line);
    followed_.push_back(false);
    site_.spend(1);
  }

  // The line that carries a chain on through the vertex, unless that is a junction.
  std::optional<std::size_t> onward_from(Vertex vertex) const {
    const Joint& joint = joints_.at(vertex);
    if (joint.lines != 2 || !joint.in || !joint.out) return std::nullopt;
    const Line& in = lines_[*joint.in];
    const Line& out = lines_[*joint.out];
    return in.left == out.left && in.right == out.right ? joint.out : std::nullopt;
  }

  Chain::Point point_at(Vertex vertex) {
    const Node& node = lattice_[vertex / 5];
    const int way = static_cast<int>(vertex % 5);
    const GridPoint at = GridPoint(node.column) * std::int64_t{kGridInACell};
    if (way == kAtNode) return {at};
    const auto [share, at_ledge] = find_crossing(site_, lattice_, node, way);
    return {at + GridPoint(kWays[way] * static_cast<int>(share * kGridInACell)), at_ledge};
  }

  // The first point of a loop is never simplified away.
  static void start_at_a_corner(std::vector<Chain::Point>& loop) {
    loop.pop_back();
    const auto outermost = [](const Chain::Point& point) {
      return 7 * point.at.x + 5 * point.at.y;
    };
    std::ranges::rotate(loop, std::ranges::min_element(loop, {}, outermost));
    loop.push_back(loop.front());
  }

  Site& site_;
  const Lattice& lattice_;
  const Layers& layers_;
  std::vector<Line> lines_;
  std::vector<bool> followed_;
  absl::flat_hash_map<Vertex, Joint> joints_;
};

}  // namespace

Layers::Layers(Site& site, const Lattice& lattice) {
  const float height = site.walker.capsule.height;
  const float band = height / 8;
  std::map<float, float> limits;  // By the top of a band of floors: how high their layer may go.
  for (NodeId id = 1; id < lattice.end(); ++id) {
    const Node& node = lattice[id];
    if (!node.is_free() || node.ceiling == kInfinity) continue;
    const auto is_alike = [&](const Node& other) {
      return other.is_free() && other.y == node.y && other.high == node.high &&
             other.ceiling == node.ceiling;
    };
    if (is_alike(lattice[node.links[2]]) || is_alike(lattice[node.links[3]])) continue;
    site.spend(1);
    for (const float y : {node.y, node.high}) {
      const float floor = std::ceil(y / band) * band;
      float& limit = limits.try_emplace(floor, kInfinity).first->second;
      limit = std::min(limit, std::max(floor, node.ceiling - height / 2));
    }
  }
  site.spend(lattice.end() / 16);
  // Each layer goes as high as the lowest limit among its floors.
  for (const auto& [floor, limit] : limits) {
    if (tops_.empty() || floor > tops_.back()) tops_.push_back(limit);
    tops_.back() = std::min(tops_.back(), limit);
  }
}

Chore trace_outlines(Site& site, Lattice& lattice, const Layers& layers,
                     std::vector<Chain>& chains) {
  Pen pen(site, lattice, layers);
  for (Chore part = lattice.for_each([&](NodeId id) { pen.draw_round(id); }); part.resume();) {
    co_yield 2 + part.spent();
  }
  for (const bool loops : {false, true}) {
    for (std::size_t line = 0; line < pen.line_count(); ++line) {
      std::optional<Chain> chain = pen.follow(line, loops);
      if (!chain) continue;
      chains.push_back(std::move(*chain));
      co_yield site.take_effort();
    }
  }
}

}  // namespace wary::bake
