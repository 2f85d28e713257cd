#include "geometry/ground/bake/edges.h"

#include <algorithm>

#include "geometry/ground/bake/clearance.h"
#include "geometry/trace/sweep.h"

namespace wary::bake {
namespace {

using State = Node::State;

constexpr float kToehold = 0.05F;  // Radii of ground that the feet have on every side.
constexpr float kLeastShare = 1.0F / 32;
constexpr int kHalvings = 5;

// Whether there is ground all round points near one node.
class Toeholds {
 public:
  // Ground that is `highest` metres up, or more, is none.
  Toeholds(Site& site, const Lattice& lattice, const Node& node, Vec2 farthest,
           float highest = kInfinity)
      : site_(site),
        node_(node),
        highest_(highest),
        from_(lattice.position(node)),
        toe_(kToehold * site.walker.capsule.radius),
        tolerance_(std::max(site.climb, 2 * site.cell * std::min(site.gait.gradient(), 2.0F))),
        faces_(site.faces_in(
            box_around(on_plane(from_), on_plane(from_ + farthest))
                .grown({toe_, tolerance_ + 2 * toe_ * glm::length(node.gradient), toe_}))) {}

  bool hold_at(Vec2 offset) const {
    site_.spend(1 + static_cast<Effort>(faces_.size()) / 4);
    return std::ranges::all_of(
        std::array{Vec2(1, 1), Vec2(-1, -1), Vec2(1, -1), Vec2(-1, 1)}, [&](Vec2 corner) {
          const Vec3 toe = on_plane(from_ + offset + corner * toe_);
          const auto footing = site_.gait.surface(faces_, toe, tolerance_, tolerance_);
          return footing && !footing->too_steep && footing->height < highest_;
        });
  }

 private:
  Vec3 on_plane(Vec2 point) const {
    return at_height(point, node_.y + glm::dot(node_.gradient, point - from_));
  }

  Site& site_;
  const Node& node_;
  const float highest_;
  const Vec2 from_;
  const float toe_;
  const float tolerance_;
  const std::span<const Face> faces_;
};

glm::ivec2 column_beside(const Node& node, int way, int cells = 1) {
  return glm::ivec2(node.column) + kWays[way] * cells;
}

bool lacks_a_link(const Node& node) {
  return std::min({node.links[0], node.links[1], node.links[2], node.links[3]}) == kNoNode;
}

// The height of a step up, a cell away, that has no node because there is no room to stand on it.
std::optional<float> find_sill(Site& site, const Lattice& lattice, const Node& node, Vec2 step) {
  const float level = node.y + std::max(0.0F, glm::dot(node.gradient, step));
  const Vec2 point = lattice.position(node) + step;
  const auto sill = site.probe(point, level + 2 * kSkin, level + site.climb);
  if (!sill || sill->too_steep) return std::nullopt;
  const bool is_low =
      site.probe(point, sill->height + kSkin, sill->height + site.walker.capsule.height)
          .has_value();
  return is_low ? std::optional(sill->height) : std::nullopt;
}

// Where the walker's feet span a crack or a bevel, there is a node too.
void bridge_cracks(Site& site, Lattice& lattice, NodeId id) {
  if (!lattice[id].is_free() || !lacks_a_link(lattice[id])) return;
  for (int way = 0; way < 4; ++way) {
    const Node node = lattice[id];
    const glm::ivec2 column = column_beside(node, way);
    if (node.links[way] != kNoNode || !Lattice::has_column(column)) continue;
    const float slack = site.climb + 2 * site.cell * glm::length(node.gradient);
    const auto has_ground = [&](int cells) {
      return lattice.find(column_beside(node, way, cells), node.y, slack) != kNoNode;
    };
    if (has_ground(1) || (!has_ground(2) && !has_ground(3))) continue;
    const Vec3 point = at_height(Vec2(column) * site.cell, node.y);
    const Vec3 reach(site.walker.capsule.radius, slack, site.walker.capsule.radius);
    const auto faces = site.faces_in({point - reach, point + reach});
    site.spend(2 + static_cast<Effort>(faces.size()) / 4);
    const auto y = site.gait.ground(faces, point, slack, slack);
    if (!y) continue;
    const float gap = gap_at(site, {flat(point), *y, *y, std::max(0.0F, node.high - *y)});
    if (gap < -site.cell / 2) continue;
    Node& bridge = lattice[lattice.insert(column, *y)];
    bridge.gap = gap;
    bridge.state = gap < 0 ? State::kTooTight : State::kFree;
    bridge.over_a_crack = true;
  }
}

// A body that fits on both sides of a step may not fit where it changes height.
void try_step_edges(Site& site, Lattice& lattice, NodeId id) {
  for (int way = 0; way < 2; ++way) {
    Node* low = &lattice[id];
    Node* high = &lattice[low->links[way]];
    if (low->y == high->y || !low->is_free() || !high->is_free() ||
        lattice.step_between(*low, *high, way) < kSkin) {
      continue;
    }
    if (low->y > high->y) std::swap(low, high);
    Vec2 before = lattice.position(*low);
    Vec2 after = lattice.position(*high);
    for (int i = 0; i < 3; ++i) {
      const Vec2 middle = (before + after) / 2.0F;
      const bool up = site.probe(middle, (low->y + high->y) / 2, high->y + site.climb).has_value();
      (up ? after : before) = middle;
    }
    const float gap = gap_at(site, {(before + after) / 2.0F, low->y, high->y, high->y - low->y});
    if (gap < -kMargin * site.walker.capsule.radius) low->state = State::kLeftOut;
  }
}

// The foot of a ledge that is only just too high, so that the capsule hardly touches it.
void clear_feet_of_ledges(const Site& site, Lattice& lattice, NodeId id) {
  const Node& node = lattice[id];
  if (!node.is_free() || !lacks_a_link(node)) return;
  for (int way = 0; way < 4; ++way) {
    if (node.links[way] != kNoNode) continue;
    const float half = site.walker.capsule.height / 2;
    Node& lower = lattice[lattice.find(column_beside(node, way), node.y - half, half)];
    if (lower.is_free()) lower.state = State::kLeftOut;
  }
}

void keep_off_ledges(Site& site, Lattice& lattice, NodeId id) {
  Node& node = lattice[id];
  if (!node.is_free() || node.over_a_crack) return;
  bool by_void = lacks_a_link(node);
  for (int way = 0; way < 4 && !by_void; ++way) {
    by_void = lattice[node.links[way]].links[left_way(way)] == kNoNode;
  }
  const glm::ivec2 column = node.column;
  const bool inside = Lattice::has_column(column - 1) && Lattice::has_column(column + 1);
  if (by_void && inside && !Toeholds(site, lattice, node, Vec2(0)).hold_at(Vec2(0))) {
    node.state = State::kOnTheEdge;
  }
}

// Going round a square of the lattice must lead back to the same floor.
void break_spirals(Lattice& lattice, NodeId id) {
  Node& node = lattice[id];
  if (!node.is_free()) return;
  for (int way = 0; way < 4; ++way) {
    const Node& a = lattice[node.links[way]];
    const Node& b = lattice[node.links[left_way(way)]];
    const NodeId by_a = a.links[left_way(way)];
    const NodeId by_b = b.links[way];
    if (by_a != by_b && a.is_free() && b.is_free() &&
        (lattice[by_a].is_free() || lattice[by_b].is_free())) {
      node.state = State::kLeftOut;
    }
  }
}

}  // namespace

Chore settle_edges(Site& site, Lattice& lattice) {
  std::array passes{
      lattice.for_each_unusual([&](NodeId id) { bridge_cracks(site, lattice, id); }),
      lattice.for_each_unusual([&](NodeId id) { try_step_edges(site, lattice, id); }),
      lattice.for_each_unusual([&](NodeId id) { clear_feet_of_ledges(site, lattice, id); }),
      lattice.for_each_unusual([&](NodeId id) { keep_off_ledges(site, lattice, id); }),
      lattice.for_each_unusual([&](NodeId id) { break_spirals(lattice, id); }),
  };
  for (Chore& pass : passes) {
    while (pass.resume()) co_yield pass.spent();
  }
}

Crossing find_crossing(Site& site, const Lattice& lattice, const Node& node, int way) {
  const Node& next = lattice[node.links[way]];
  const bool missing = node.links[way] == kNoNode;
  Crossing crossing{1, false};
  if (missing) {
    crossing.share = node.gap / site.cell;
  } else if (next.state == State::kTooTight) {
    crossing.share = node.gap / (node.gap - next.gap);
    // The capsule can roll down stairs that are too steep for it to stand on.
    crossing.at_ledge = next.y < node.y && lattice.step_between(node, next, way) > kSkin;
  } else if (next.state == State::kLeftOut) {
    crossing = {0.5F, true};
  }

  if (missing || next.state == State::kOnTheEdge) {
    const Vec2 step = Vec2(kWays[way]) * site.cell;
    const auto sill = missing ? find_sill(site, lattice, node, step) : std::nullopt;
    const Toeholds toeholds(site, lattice, node, step, sill.value_or(kInfinity) - kSkin);
    crossing.at_ledge = crossing.share >= 1 || !toeholds.hold_at(step * crossing.share);
    float beyond = std::exchange(crossing.share, crossing.at_ledge ? 0 : crossing.share);
    for (int i = 0; crossing.at_ledge && i < kHalvings; ++i) {
      const float middle = (crossing.share + beyond) / 2;
      (toeholds.hold_at(step * middle) ? crossing.share : beyond) = middle;
    }
  }
  crossing.share = std::clamp(crossing.share, kLeastShare, 1 - kLeastShare);
  return crossing;
}

}  // namespace wary::bake
