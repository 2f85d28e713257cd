#include "geometry/walk/flood.h"

#include <algorithm>
#include <bit>

namespace wary {
namespace {

using Node = Flood::Node;

constexpr float kCornerBerth = 0.3F;  // Radii that a route keeps from a portal's ends.
constexpr float kWidePortal = 20;  // Berths. The ends of a narrower one are much like its middle.
constexpr float kHazardStride =
    3;  // Radii between the places on a route at which a hazard is asked.
constexpr std::size_t kUsualSize = 256;  // Nodes. A power of two.

// A node from which the whole of its polygon is in view.
Node standing_at(Vec3 point, float cost) {
  const Vec2 here = flat(point);
  return {{here, cost, here, here}, point, cost};
}

Node straight_on(const Node& from, Vec3 point) {
  return standing_at(point, from.cost + glm::distance(flat(from.point), flat(point)));
}

// Looks through `from`'s window at an edge of its polygon.
Node look_through(const Node& from, Vec3 right_end, Vec3 left_end) {
  const Vec2 right = flat(right_end);
  const Vec2 left = flat(left_end);
  Vec2 bend = from.bend;
  float bend_cost = from.bend_cost;
  const auto bend_at = [&](Vec2 corner) {
    bend_cost += glm::distance(bend, corner);
    bend = corner;
  };

  // How far each end is inside each side of the window.
  const Vec2 by_right(turn(from.right - from.bend, right - from.bend),
                      turn(from.right - from.bend, left - from.bend));
  const Vec2 by_left(turn(right - from.bend, from.left - from.bend),
                     turn(left - from.bend, from.left - from.bend));
  float first = 0;
  float last = 1;
  if (from.right == from.left) {
    // Nothing narrows the view.
  } else if (by_right.x <= 0 && by_right.y <= 0) {
    bend_at(from.right);
  } else if (by_left.x <= 0 && by_left.y <= 0) {
    bend_at(from.left);
  } else {
    if (by_right.x < 0) first = by_right.x / (by_right.x - by_right.y);
    if (by_left.y < 0) last = std::max(first, by_left.x / (by_left.x - by_left.y));
  }

  const Window window{bend, bend_cost, right + (left - right) * first,
                      right + (left - right) * last};
  const Vec3 point =
      right_end +
      (left_end - right_end) * std::min(std::max(nearest_along(right, left, bend), first), last);
  const float cost = std::max(from.cost, bend_cost + glm::distance(bend, flat(point)));
  const bool edge_on = turn(window.right - bend, window.left - bend) <= 1e-4F;
  return edge_on ? standing_at(point, cost) : Node{window, point, cost};
}

Vec3 toward(Vec3 from, Vec3 to, float most) {
  return from + (to - from) * std::min(0.5F, most / std::max(glm::distance(from, to), 1e-6F));
}

struct Gate {
  Vec3 right;
  Vec3 left;
};

// The funnel algorithm. The first and last gates are points.
std::vector<Vec3> thread_through(std::span<const Gate> gates) {
  std::vector<Vec3> route;
  Vec3 apex = gates.front().left;
  const auto bend_at = [&](Vec3 corner) {
    if (length_squared(horizontal(corner - apex)) > 1e-6F) route.push_back(corner);
    apex = corner;
  };
  for (std::size_t i = 1, right = 1, left = 1; i < gates.size(); ++i) {
    const auto ray = [&](Vec3 end) { return flat(end - apex); };
    std::size_t bend = 0;
    if (turn(ray(gates[left].left), ray(gates[i].right)) > 0 && i > left) {
      bend_at(gates[bend = left].left);
    } else if (turn(ray(gates[right].right), ray(gates[i].left)) < 0 && i > right) {
      bend_at(gates[bend = right].right);
    } else {
      if (turn(ray(gates[right].right), ray(gates[i].right)) >= 0) right = i;
      if (turn(ray(gates[left].left), ray(gates[i].left)) <= 0) left = i;
      if (gates[i].left == gates[i].right) bend_at(gates[bend = i].left);
    }
    if (bend == 0) continue;
    i = bend;
    right = left = bend + 1;
  }
  return route;
}

}  // namespace

Flood::Flood(const Terrain& terrain, const Place& start, const Hazard* hazard,
             std::optional<Vec3> goal)
    : terrain_(&terrain), hazard_(hazard), goal_(goal), buckets_(kUsualSize) {
  nodes_.reserve(kUsualSize);
  open_.reserve(kUsualSize / 4);
  open_.push_back(0);
  // From exactly on an edge, that edge would have no left or right.
  const Vec3 centre = terrain.mesh().polygons()[start.polygon].centre;
  nodes_.push_back(standing_at(toward(start.point, centre, 0.01F), 0));
  nodes_[0].polygon = start.polygon;
}

std::optional<Flood::Index> Flood::next() {
  while (!open_.empty()) {
    std::pop_heap(open_.begin(), open_.end(), std::greater());
    const auto node = static_cast<Index>(open_.back());
    open_.pop_back();
    if (!std::exchange(nodes_[node].settled, true)) return node;
  }
  return std::nullopt;
}

float Flood::berth() const { return kCornerBerth * terrain_->mesh().walker().capsule.radius; }

Vec3 Flood::beside_corner(PolygonId id, int corner) const {
  const Polygon& polygon = terrain_->mesh().polygons()[id];
  return toward(polygon.corners()[corner], polygon.centre, berth());
}

std::optional<Vec3> Flood::via(const Node& node) const {
  if (node.via_corner < 0) return std::nullopt;
  return beside_corner(nodes_[node.parent].polygon, node.via_corner);
}

inline bool Flood::allows(const Node& from, const Node& to) const {
  return (hazard_ == nullptr || hazard_->allows(from, to)) &&
         !terrain_->is_barred(from.polygon, from.point, to.point);
}

// When the shortest way to an edge is barred: by its middle or its ends, or else by a corner.
[[gnu::noinline]] std::optional<Node> Flood::go_round(const Node& from, Vec3 right,
                                                      Vec3 left) const {
  const Vec3 middle = (right + left) / 2.0F;
  if (right != left) {
    for (const Vec3 point : {middle, toward(right, left, berth()), toward(left, right, berth())}) {
      if (const Node node = straight_on(from, point); allows(from, node)) return node;
    }
  }
  // The way by a corner is longer still, so it is no use if the straight way is too late.
  if (hazard_ != nullptr) {
    Node there = straight_on(from, middle);
    there.polygon = from.polygon;
    if (!hazard_->allows(there, there)) return std::nullopt;
  }
  std::optional<Node> best;
  const int corners = static_cast<int>(terrain_->mesh().polygons()[from.polygon].corner_count);
  for (int corner = 0; corner < corners; ++corner) {
    Node halfway = straight_on(from, beside_corner(from.polygon, corner));
    halfway.polygon = from.polygon;
    Node node = straight_on(halfway, middle);
    node.via_corner = static_cast<std::int8_t>(corner);
    if ((!best || node.cost < best->cost) && allows(halfway, node) && allows(from, halfway)) {
      best = node;
    }
  }
  return best;
}

inline Flood::Index Flood::find(PortalId portal, Lane lane) const {
  Index node = buckets_[portal & (buckets_.size() - 1)];
  while (node != 0 && (nodes_[node].portal != portal || nodes_[node].lane != lane))
    node = nodes_[node].next_in_bucket;
  return node;
}

void Flood::double_buckets() {
  buckets_.assign(2 * buckets_.size(), 0);
  for (Index node = 1; node < nodes_.size(); ++node) {
    nodes_[node].next_in_bucket = std::exchange(bucket_of(nodes_[node].portal), node);
  }
}

// `to` is on the near side of the portal. `known` is the node that the lane has so far, or 0.
inline void Flood::cross(Index parent, const Exit& exit, Node to, Lane lane, Index known) {
  if (exit.drop) {
    Node brink = to;
    Node landing = straight_on(brink, exit.left);
    brink.polygon = exit.to;
    landing.via_corner = to.via_corner;
    if (!allows(brink, landing)) return;
    to = landing;
  }
  to.polygon = exit.to;
  to.parent = parent;
  to.portal = exit.portal;
  to.lane = lane;
  const float rank = estimate(to);
  if (known == 0) {
    if (nodes_.size() >= 2 * buckets_.size()) double_buckets();
    known = nodes_.size();
    to.next_in_bucket = std::exchange(bucket_of(exit.portal), known);
    nodes_.push_back(to);
  } else if (rank < estimate(nodes_[known])) {
    to.next_in_bucket = nodes_[known].next_in_bucket;
    nodes_[known] = to;
  } else {
    return;
  }
  open_.push_back(std::uint64_t{std::bit_cast<std::uint32_t>(rank)} << 32U | known);
  std::push_heap(open_.begin(), open_.end(), std::greater());
}

[[gnu::noinline]] void Flood::spread_to_ends(Index parent, const Exit& exit) {
  if (exit.drop || length_squared(exit.right - exit.left) < square(kWidePortal * berth())) return;
  const bool forward = terrain_->mesh().portals()[exit.portal].to == exit.to;
  for (const Lane lane : {Lane::kRight, Lane::kLeft}) {
    const Index known = find(exit.portal, lane);
    if (known != 0 && nodes_[known].settled) continue;
    const Node end = straight_on(nodes_[parent], (lane == Lane::kRight) == forward
                                                     ? toward(exit.right, exit.left, berth())
                                                     : toward(exit.left, exit.right, berth()));
    if (allows(nodes_[parent], end)) cross(parent, exit, end, lane, known);
  }
}

[[gnu::flatten]] void Flood::spread(Index node) {
  const Node from = nodes_[node];
  const bool by_pillar = hazard_ != nullptr && hazard_->stands_still() && hazard_->is_near(from);
  for (const Exit& exit : terrain_->mesh().exits(from.polygon)) {
    if (exit.portal == from.portal) continue;
    const Index known = find(exit.portal, Lane::kShortest);
    if (known == 0 || !nodes_[known].settled) {
      const Node to = exit.drop ? standing_at(exit.right, from.cost_to(flat(exit.right)))
                                : look_through(from, exit.right, exit.left);
      if (allows(from, to)) {
        cross(node, exit, to, Lane::kShortest, known);
      } else if (const auto round =
                     go_round(from, exit.right, exit.drop ? exit.right : exit.left)) {
        cross(node, exit, *round, Lane::kShortest, known);
      }
    }
    if (by_pillar || terrain_->is_cluttered(exit.to)) spread_to_ends(node, exit);
  }
}

std::optional<Flood::Index> Flood::finish_at(Index node, Vec3 spot) {
  const Node& from = nodes_[node];
  std::optional<Node> to = standing_at(spot, from.cost_to(flat(spot)));
  if (!allows(from, *to)) to = go_round(from, spot, spot);
  if (!to) return std::nullopt;
  to->polygon = from.polygon;
  to->parent = node;
  nodes_.push_back(*to);
  return nodes_.size() - 1;
}

// Carefully, it keeps to the very lines that the search checked.
std::vector<Vec3> Flood::pull_taut(std::span<const Index> chain, bool carefully) const {
  const Navmesh& mesh = terrain_->mesh();
  const auto needs_care = [&](const Node& node) {
    return terrain_->is_cluttered(node.polygon) || (hazard_ != nullptr && hazard_->is_near(node));
  };
  std::vector<Gate> gates;
  gates.reserve(chain.size() + 4);
  for (const Index index : chain) {
    const Node& node = nodes_[index];
    const Node& parent = nodes_[node.parent];
    if (const auto round = via(node); round && carefully) gates.push_back({*round, *round});
    if (node.portal == kNoPortal) {
      gates.push_back({node.point, node.point});
      continue;
    }
    const Portal& portal = mesh.portals()[node.portal];
    if (portal.drop) gates.push_back({portal.right, portal.right});
    if (portal.drop || index == chain.back() ||
        (carefully && (needs_care(node) || needs_care(parent)))) {
      gates.push_back({node.point, node.point});
      continue;
    }
    Gate gate{toward(portal.right, portal.left, berth()), portal.left};
    gate.left += portal.right - glm::mix(portal.right, gate.right, 0.99F);
    if (portal.from != parent.polygon) std::swap(gate.right, gate.left);
    gates.push_back(gate);
  }
  return thread_through(gates);
}

bool Flood::is_passable(std::span<const Vec3> route, bool among_parts) const {
  const Navmesh& mesh = terrain_->mesh();
  const float stride = kHazardStride * mesh.walker().capsule.radius;
  Vec3 from = nodes_[0].point;
  float cost = 0;
  for (const Vec3 to : route) {
    if (among_parts && parts_block(terrain_->scene(), mesh.walker(), from, to)) return false;
    const float length = glm::distance(flat(from), flat(to));
    const int strides =
        hazard_ != nullptr ? std::min(static_cast<int>(length / stride) + 1, 16) : 0;
    for (int i = 1; i <= strides; ++i) {
      const float share = static_cast<float>(i) / strides;
      if (!hazard_->allows(glm::mix(from, to, share), cost + share * length)) return false;
    }
    from = to;
    cost += length;
  }
  return true;
}

std::vector<Vec3> Flood::route_to(Index node) const {
  std::vector<Index> chain{node};
  while (chain.back() != 0) chain.push_back(nodes_[chain.back()].parent);
  std::reverse(chain.begin(), chain.end());
  const bool among_parts = std::any_of(chain.begin(), chain.end(), [&](Index each) {
    return terrain_->is_cluttered(nodes_[each].polygon);
  });
  std::vector<Vec3> route = pull_taut(chain, false);
  return is_passable(route, among_parts) ? route : pull_taut(chain, true);
}

}  // namespace wary
