// From a flood's chain of portals to straight legs, and the passages between them.
#include <algorithm>

#include "geometry/ground/flood.h"

namespace wary {
namespace {

constexpr float kHazardStride = 3;  // Radii between the places on a route where a hazard is asked.

struct Opening {
  Vec3 right;
  Vec3 left;
  const Polygon* polygon;
};

struct Bend {
  Vec3 point;
  std::size_t opening;
};

// The funnel algorithm. The first and last openings are points.
std::vector<Bend> thread_through(std::span<const Opening> openings) {
  std::vector<Bend> route;
  Vec3 apex = openings.front().left;
  const auto bend_at = [&](const Opening& opening, Vec3 Opening::*end) {
    if (length_squared(horizontal(opening.*end - apex)) > 1e-8F)
      route.push_back({opening.*end, static_cast<std::size_t>(&opening - openings.data())});
    apex = opening.*end;
  };
  for (std::size_t i = 1, right = 1, left = 1; i < openings.size(); ++i) {
    const auto ray = [&](Vec3 end) { return flat(end - apex); };
    std::size_t bend = 0;
    if (turn(ray(openings[left].left), ray(openings[i].right)) > 0 && i > left) {
      bend_at(openings[bend = left], &Opening::left);
    } else if (turn(ray(openings[right].right), ray(openings[i].left)) < 0 && i > right) {
      bend_at(openings[bend = right], &Opening::right);
    } else {
      if (turn(ray(openings[right].right), ray(openings[i].right)) >= 0) right = i;
      if (turn(ray(openings[left].left), ray(openings[i].left)) <= 0) left = i;
      if (openings[i].left == openings[i].right) bend_at(openings[bend = i], &Opening::left);
    }
    if (bend == 0) continue;
    i = bend;
    right = left = bend + 1;
  }
  return route;
}

// Where the string with these bends goes through one of its openings.
Vec3 point_in(std::span<const Opening> openings, std::span<const Bend> bends, std::size_t which) {
  const Opening& opening = openings[which];
  const auto next = std::ranges::lower_bound(bends, which, {}, &Bend::opening);
  const Vec3 from = next == bends.begin() ? openings.front().left : std::prev(next)->point;
  const Vec2 way = next == bends.end() ? Vec2(0) : flat(next->point - from);
  const float across = turn(way, flat(opening.left - opening.right));
  const float share = std::abs(across) > 1e-8F
                          ? turn(way, flat(from - opening.right)) / across
                          : nearest_along(flat(opening.right), flat(opening.left), flat(from));
  return glm::mix(opening.right, opening.left, std::clamp(share, 0.0F, 1.0F));
}

}  // namespace

// If its tile has been replaced since, all that is left of the exit is the node's point.
Exit Flood::exit_to(const Node& node) const {
  Exit found{node.point, node.point};
  const auto match = [&](const Exit& exit) {
    if (exit.portal == node.portal) found = exit;
  };
  if (node.portal != kNoPortal)
    navmesh_->for_each_exit<Navmesh::kThroughGates>(*nodes_[node.parent].polygon, match);
  return found;
}

// The one that `exit` leads into, if any. The chain starts with the node past that exit.
std::optional<Passage> Flood::passage_at(std::span<const Index> chain, const Exit& exit) const {
  using enum Passage::Kind;
  if (exit.jump != nullptr) return Passage{kJump, nullptr, exit.right, exit.left, exit.jump->level};
  if (exit.link != nullptr) {
    const std::shared_ptr<const Link>& link = exit.link->link;
    return Passage{kLink, {link, &link->name}, exit.right, exit.left, 0, link->seconds};
  }
  const auto is_shut = [&](Index node) { return navmesh_->is_shut(*nodes_[node].polygon); };
  const Node& node = nodes_[chain.front()];
  if (!is_shut(chain.front()) || is_shut(node.parent)) return std::nullopt;
  auto door = navmesh_->door_at(*node.polygon);
  if (!door) return std::nullopt;
  return Passage{kDoor, std::move(door)};  // Its ends depend on the rest of the route.
}

// Carefully, it keeps to the very lines that the search checked.
Flood::Way Flood::pull_taut(std::span<const Index> chain, bool carefully) const {
  Way way;
  std::vector<Opening> openings;
  openings.reserve(chain.size() + 4);
  const auto pass_through = [&](Vec3 point, const Node& in) {
    openings.push_back({point, point, in.polygon});
  };
  const auto stop_for = [&](const Passage& passage, const Polygon* polygon) {
    if (!way.corners.empty() && flat(way.corners.back().point) == flat(passage.start) &&
        (way.passages.empty() || way.passages.back().end != way.corners.back().point)) {
      way.corners.pop_back();
    }
    way.corners.push_back({polygon, passage.start});
    way.passages.push_back(passage);
  };
  std::vector<std::pair<std::size_t, Passage>> doors;  // Each with its first opening.
  const auto end_stretch = [&] {
    const std::vector<Bend> bends = thread_through(openings);
    auto bend = bends.begin();
    const auto add_bends_before = [&](std::size_t opening) {
      for (; bend != bends.end() && bend->opening < opening; ++bend) {
        const Polygon* polygon = openings[bend->opening].polygon;
        way.corners.push_back({polygon, navmesh_->on_ground(*polygon, bend->point)});
      }
    };
    for (auto& [first, door] : doors) {
      std::size_t past = first;
      while (past + 1 < openings.size() && navmesh_->is_shut(*openings[past].polygon)) ++past;
      const Polygon& before = *openings[first - 1].polygon;
      const Vec3 entry = point_in(openings, bends, first);
      door.start = navmesh_->on_ground(before, toward(entry, before.centre, berth()));
      door.end = navmesh_->on_ground(*openings[past].polygon, point_in(openings, bends, past));
      add_bends_before(first);
      stop_for(door, &before);
    }
    add_bends_before(openings.size());
    openings.clear();
    doors.clear();
  };
  const auto berth_at = [&](bool ledge) {
    return ledge ? berth() * (kLedgeBerth / kCornerBerth) : berth();
  };
  for (; !chain.empty(); chain = chain.subspan(1)) {
    const Node& node = nodes_[chain.front()];
    const Node& parent = nodes_[node.parent];
    if (const auto round = via(node); round && carefully) pass_through(*round, parent);
    const Exit exit = exit_to(node);
    if (const std::optional<Passage> passage = passage_at(chain, exit); passage && !exit.drop) {
      doors.emplace_back(openings.size(), *passage);
    } else if (passage) {
      pass_through(passage->start, parent);
      end_stretch();
      stop_for(*passage, parent.polygon);
      way.corners.push_back({node.polygon, passage->end});
      pass_through(passage->end, node);
      continue;
    }
    if (exit.drop) pass_through(exit.right, parent);
    if (exit.drop || exit.right == exit.left || chain.size() == 1 ||
        (carefully && (is_priced_ || hazard_->is_near(node) || hazard_->is_near(parent)))) {
      pass_through(node.point, node);
      continue;
    }
    openings.push_back({toward(exit.right, exit.left, berth_at(exit.ledge_on_right), 0.495F),
                        toward(exit.left, exit.right, berth_at(exit.ledge_on_left), 0.495F),
                        node.polygon});
  }
  end_stretch();
  return way;
}

bool Flood::is_passable(std::span<const Place> route) const {
  const float stride = kHazardStride * navmesh_->walker().capsule.radius;
  Vec3 from = nodes_[0].point;
  float cost = 0;
  for (const auto& [polygon, to] : route) {
    const float length = glm::distance(flat(from), flat(to));
    const int strides = std::min(static_cast<int>(length / stride) + 1, 16);
    for (int i = 1; i <= strides; ++i) {
      const float share = static_cast<float>(i) / strides;
      if (!hazard_->allows(glm::mix(from, to, share), cost + share * length)) return false;
    }
    from = to;
    cost += length;
  }
  return true;
}

Flood::Way Flood::route_to(Index node) const {
  std::vector<Index> chain{node};
  while (chain.back() != 0) chain.push_back(nodes_[chain.back()].parent);
  std::reverse(chain.begin(), chain.end());
  if (is_priced_) return pull_taut(chain, true);
  Way way = pull_taut(chain, false);
  return hazard_ == nullptr || is_passable(way.corners) ? way : pull_taut(chain, true);
}

}  // namespace wary
