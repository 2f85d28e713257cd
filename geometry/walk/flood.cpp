#include "geometry/walk/flood.h"

#include <algorithm>

namespace wary {
namespace {

using Node = Flood::Node;

constexpr float kCornerBerth = 0.3F;  // Radii that a route keeps from a portal's ends.
constexpr float kWidePortal = 20;   // Berths. The ends of a narrower one are much like its middle.
constexpr float kHazardStride = 2;  // Radii between the places at which a hazard is asked.

// A node from which the whole of its polygon is in view.
Node standing_at(Vec3 point, float cost) {
  const Vec2 here = flat(point);
  return {
      .point = point, .cost = cost, .bend = here, .bend_cost = cost, .right = here, .left = here};
}

Node straight_on(const Node& from, Vec3 point) {
  return standing_at(point, from.cost + glm::distance(flat(from.point), flat(point)));
}

// Looks through `from`'s window at an edge of its polygon.
Node look_through(const Node& from, Vec3 right_end, Vec3 left_end) {
  const Vec2 right = flat(right_end);
  const Vec2 left = flat(left_end);
  Node node{.bend = from.bend, .bend_cost = from.bend_cost};
  const auto bend_at = [&](Vec2 corner) {
    node.bend_cost += glm::distance(node.bend, corner);
    node.bend = corner;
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

  node.right = right + (left - right) * first;
  node.left = right + (left - right) * last;
  node.point = right_end + (left_end - right_end) *
                               std::clamp(nearest_along(right, left, node.bend), first, last);
  node.cost = std::max(from.cost, node.bend_cost + glm::distance(node.bend, flat(node.point)));
  if (turn(node.right - node.bend, node.left - node.bend) > 1e-4F) return node;
  return standing_at(node.point, node.cost);  // The window is edge on.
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

float Node::cost_to(Vec2 spot) const {
  const bool past_right = turn(right - bend, spot - bend) < 0;
  if (!past_right && turn(spot - bend, left - bend) >= 0) {
    return bend_cost + glm::distance(bend, spot);
  }
  const Vec2 corner = past_right ? right : left;
  return bend_cost + glm::distance(bend, corner) + glm::distance(corner, spot);
}

Flood::Flood(const Terrain& terrain, const Place& start, const Hazard* hazard,
             std::optional<Vec3> goal)
    : terrain_(&terrain), hazard_(hazard), goal_(goal), open_{{0, 0}} {
  constexpr std::size_t kUsualSize = 200;
  nodes_.reserve(kUsualSize);
  by_key_.reserve(kUsualSize);
  // From exactly on an edge, that edge would have no left or right.
  const Vec3 centre = terrain.mesh().polygons()[start.polygon].centre;
  nodes_.push_back(standing_at(toward(start.point, centre, 0.01F), 0));
  nodes_[0].polygon = start.polygon;
}

float Flood::estimate(const Node& node) const {
  return goal_ ? node.cost_to(flat(*goal_)) : node.cost;
}

std::optional<Flood::Index> Flood::next() {
  while (!open_.empty()) {
    std::pop_heap(open_.begin(), open_.end(), std::greater());
    const Index node = open_.back().second;
    open_.pop_back();
    if (!std::exchange(nodes_[node].settled, true)) return node;
  }
  return std::nullopt;
}

bool Flood::needs_care(const Node& node) const {
  return terrain_->is_cluttered(node.polygon) || (hazard_ != nullptr && hazard_->is_near(node));
}

bool Flood::allows(const Node& from, const Node& to) const {
  const Walker& walker = terrain_->mesh().walker();
  if (hazard_ != nullptr) {
    const float length = glm::distance(from.point, to.point);
    const float strides =
        std::min(std::ceil(length / (kHazardStride * walker.capsule.radius)), 4.0F);
    for (int left = static_cast<int>(strides); left > 0; --left) {
      const float share = left / strides;
      if (!hazard_->allows({from.polygon, glm::mix(from.point, to.point, share)},
                           glm::mix(from.cost, to.cost, share))) {
        return false;
      }
    }
  }
  return !terrain_->is_cluttered(from.polygon) ||
         !parts_block(terrain_->scene(), walker, from.point, to.point);
}

// When the shortest way to an edge is barred: by its middle or its ends, or else by a corner.
std::optional<Node> Flood::go_round(const Node& from, Vec3 right, Vec3 left) const {
  const Polygon& polygon = terrain_->mesh().polygons()[from.polygon];
  const float berth = kCornerBerth * terrain_->mesh().walker().capsule.radius;
  const Vec3 middle = (right + left) / 2.0F;
  if (right != left) {
    for (const Vec3 point : {middle, toward(right, left, berth), toward(left, right, berth)}) {
      if (const Node node = straight_on(from, point); allows(from, node)) return node;
    }
  }
  std::optional<Node> best;
  for (const Vec3 corner : polygon.corners()) {
    Node halfway = straight_on(from, toward(corner, polygon.centre, berth));
    halfway.polygon = from.polygon;
    Node node = straight_on(halfway, middle);
    node.via = halfway.point;
    if ((!best || node.cost < best->cost) && allows(halfway, node) && allows(from, halfway)) {
      best = node;
    }
  }
  return best;
}

void Flood::offer(const Node& node, Lane lane) {
  const float rank = estimate(node);
  const auto [known, is_new] = by_key_.try_emplace(key_of(node.portal, lane), nodes_.size());
  if (is_new) {
    nodes_.push_back(node);
  } else if (!nodes_[known->second].settled && rank < estimate(nodes_[known->second])) {
    nodes_[known->second] = node;
  } else {
    return;
  }
  open_.emplace_back(rank, known->second);
  std::push_heap(open_.begin(), open_.end(), std::greater());
}

// `to` is on the near side of the portal.
void Flood::cross(Index parent, PortalId id, Node to, Lane lane) {
  const Portal& portal = terrain_->mesh().portals()[id];
  to.polygon = portal.from == nodes_[parent].polygon ? portal.to : portal.from;
  if (portal.drop) {
    Node landing = straight_on(to, portal.left);
    landing.polygon = to.polygon;
    landing.via = to.via;
    if (!allows(to, landing)) return;
    to = landing;
  }
  to.parent = parent;
  to.portal = id;
  offer(to, lane);
}

void Flood::spread(Index node) {
  const Node from = nodes_[node];
  const Navmesh& mesh = terrain_->mesh();
  const bool careful = needs_care(from);
  const bool by_pillar = careful && hazard_ != nullptr && hazard_->stands_still();
  const float berth = kCornerBerth * mesh.walker().capsule.radius;
  for (const PortalId id : mesh.exits(from.polygon)) {
    if (id == from.portal) continue;
    const Portal& portal = mesh.portals()[id];
    const bool forward = portal.from == from.polygon;
    const Vec3 right = forward ? portal.right : portal.left;
    const Vec3 left = forward && !portal.drop ? portal.left : portal.right;

    const auto known = by_key_.find(key_of(id, Lane::kShortest));
    if (known == by_key_.end() || !nodes_[known->second].settled) {
      std::optional<Node> to = portal.drop ? standing_at(right, from.cost_to(flat(right)))
                                           : look_through(from, right, left);
      if (careful && !allows(from, *to)) to = go_round(from, right, left);
      if (to) cross(node, id, *to, Lane::kShortest);
    }

    const bool among_obstacles =
        by_pillar || terrain_->is_cluttered(forward ? portal.to : portal.from);
    if (!among_obstacles || length_squared(right - left) < square(kWidePortal * berth)) continue;
    for (const Lane lane : {Lane::kRight, Lane::kLeft}) {
      const bool own_right = (lane == Lane::kRight) == forward;
      const Node end =
          straight_on(from, own_right ? toward(right, left, berth) : toward(left, right, berth));
      if (allows(from, end)) cross(node, id, end, lane);
    }
  }
}

std::optional<Flood::Index> Flood::finish_at(Index node, Vec3 spot) {
  const Node& from = nodes_[node];
  std::optional<Node> to = standing_at(spot, from.cost_to(flat(spot)));
  if (needs_care(from) && !allows(from, *to)) to = go_round(from, spot, spot);
  if (!to) return std::nullopt;
  to->polygon = from.polygon;
  to->parent = node;
  nodes_.push_back(*to);
  return nodes_.size() - 1;
}

// Carefully, it keeps to the very lines that the search checked.
std::vector<Vec3> Flood::pull_taut(std::span<const Index> chain, bool carefully) const {
  const Navmesh& mesh = terrain_->mesh();
  const float berth = kCornerBerth * mesh.walker().capsule.radius;
  std::vector<Gate> gates;
  for (const Index index : chain) {
    const Node& node = nodes_[index];
    const Node& parent = nodes_[node.parent];
    if (node.via && carefully) gates.push_back({*node.via, *node.via});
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
    Gate gate{toward(portal.right, portal.left, berth), portal.left};
    gate.left += portal.right - glm::mix(portal.right, gate.right, 0.99F);
    if (portal.from != parent.polygon) std::swap(gate.right, gate.left);
    gates.push_back(gate);
  }
  return thread_through(gates);
}

bool Flood::is_passable(std::span<const Vec3> route, bool among_parts) const {
  const Navmesh& mesh = terrain_->mesh();
  const float stride = 1.5F * kHazardStride * mesh.walker().capsule.radius;
  Vec3 from = nodes_[0].point;
  float cost = 0;
  for (const Vec3 to : route) {
    if (among_parts && parts_block(terrain_->scene(), mesh.walker(), from, to)) return false;
    const float length = glm::distance(flat(from), flat(to));
    const int strides =
        hazard_ != nullptr ? std::min(static_cast<int>(length / stride) + 1, 16) : 0;
    for (int i = 1; i <= strides; ++i) {
      const float share = static_cast<float>(i) / strides;
      const auto place =
          mesh.locate(glm::mix(from, to, share), mesh.grid().cell, mesh.height_error());
      if (place && !hazard_->allows(*place, cost + share * length)) return false;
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
