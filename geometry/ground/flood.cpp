#include "geometry/ground/flood.h"

#include <algorithm>
#include <bit>

namespace wary {
namespace {

using Node = Flood::Node;

constexpr float kCornerBerth = 0.15F;  // Radii that a route keeps from a portal's ends,
constexpr float kLedgeBerth = 1;       // and from one at a ledge, given room.
constexpr float kWidePortal = 40;  // Berths. The ends of a narrower one are much like its middle.
constexpr float kWorthALane = 0.92F;  // Of the known way's length.
constexpr float kHazardStride =
    3;  // Radii between the places on a route at which a hazard is asked.
constexpr std::size_t kUsualSize = 256;  // Nodes. A power of two.

// A node from which the whole of its polygon is in view.
Node standing_at(Vec3 point, float cost) {
  const Vec2 here = flat(point);
  return {{here, cost, here, here}, point, cost, {here, here}};
}

Node straight_on(const Node& from, Vec3 point) {
  return standing_at(point, from.cost + glm::distance(flat(from.point), flat(point)));
}

// Whether both ends of an edge are hidden behind one side of the window. If so it bends there.
bool bend_toward(Window& window, Vec2 right, Vec2 left) {
  const auto is_past = [&](Vec2 corner, float sign) {
    const Vec2 ray = (corner - window.bend) * sign;
    return ray != Vec2(0) && turn(ray, right - window.bend) <= 0 &&
           turn(ray, left - window.bend) <= 0;
  };
  const bool past_right = is_past(window.right, 1);
  if (!past_right && !is_past(window.left, -1)) return false;
  const Vec2 corner = past_right ? window.right : window.left;
  window = {corner, window.bend_cost + glm::distance(window.bend, corner), corner, corner};
  return true;
}

// Looks through `from`'s window at an edge of its polygon.
Node look_through(const Node& from, Vec3 right_end, Vec3 left_end) {
  const Vec2 right = flat(right_end);
  const Vec2 left = flat(left_end);
  Window window = from;
  // The corners between the new bend and the last portal are forgotten.
  if (bend_toward(window, right, left) &&
      turn(from.ends[0] - window.bend, from.ends[1] - window.bend) > 0) {
    window.right = from.ends[0];
    window.left = from.ends[1];
    bend_toward(window, right, left);
  }
  const Vec2 bend = window.bend;
  const bool right_hidden = turn(window.right - bend, right - bend) < 0;
  const bool left_hidden = turn(left - bend, window.left - bend) < 0;
  if (!right_hidden) window.right = right;
  if (!left_hidden) window.left = left;

  float along = nearest_along(right, left, bend);
  const Vec2 to_nearest = right + (left - right) * along - bend;
  if (right_hidden && turn(window.right - bend, to_nearest) < 0)
    along = nearest_along(right, left, window.right);
  if (left_hidden && turn(to_nearest, window.left - bend) < 0)
    along = nearest_along(right, left, window.left);
  const Vec3 point = right_end + (left_end - right_end) * along;
  const bool edge_on = turn(right - bend, left - bend) <= 1e-6F;
  const float cost =
      std::max(from.cost, edge_on ? window.bend_cost + glm::distance(bend, flat(point))
                                  : window.cost_to(flat(point)));
  return edge_on ? standing_at(point, cost) : Node{window, point, cost, {right, left}};
}

Vec3 toward(Vec3 from, Vec3 to, float most, float most_share = 0.5F) {
  return from + (to - from) * std::min(most_share, most / std::max(glm::distance(from, to), 1e-6F));
}

struct Opening {
  Vec3 right;
  Vec3 left;
  const Polygon* polygon;
};

// The funnel algorithm. The first and last openings are points.
std::vector<Place> thread_through(std::span<const Opening> openings) {
  std::vector<Place> route;
  Vec3 apex = openings.front().left;
  const auto bend_at = [&](const Opening& opening, Vec3 Opening::*end) {
    if (length_squared(horizontal(opening.*end - apex)) > 1e-8F)
      route.push_back({opening.polygon, opening.*end});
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

}  // namespace

Flood::Flood(const Navmesh& navmesh, const Place& start, const Hazard* hazard,
             std::optional<Aim> aim)
    : navmesh_(&navmesh), hazard_(hazard), aim_(aim), buckets_(kUsualSize) {
  nodes_.reserve(kUsualSize);
  open_.reserve(kUsualSize / 4);
  open_.push_back(0);
  // From exactly on an edge, that edge would have no left or right.
  const Vec3 centre = at_height(flat(start.polygon->centre), start.point.y);
  nodes_.push_back(standing_at(toward(start.point, centre, berth() / 8), 0));
  nodes_[0].polygon = start.polygon;
}

std::optional<Flood::Index> Flood::next() {
  while (!open_.empty()) {
    std::pop_heap(open_.begin(), open_.end(), std::greater());
    const auto node = static_cast<Index>(open_.back());
    open_.pop_back();
    if (!open_.empty()) prefetch_each(nodes_[static_cast<Index>(open_[0])].polygon->first_side);
    if (!std::exchange(nodes_[node].settled, true)) return node;
  }
  return std::nullopt;
}

float Flood::estimate(const Node& node) const {
  if (!aim_) return node.cost;
  const float nearest = distance_to_line(node.ends[0], node.ends[1], aim_->goal);
  return node.cost_to(aim_->goal) + (aim_->eagerness - 1) * nearest;
}

float Flood::berth() const { return kCornerBerth * navmesh_->walker().capsule.radius; }

Vec3 Flood::beside_corner(const Polygon& polygon, int corner) const {
  return toward(polygon.corner(corner), polygon.centre, berth());
}

std::optional<Vec3> Flood::via(const Node& node) const {
  if (node.via_corner < 0) return std::nullopt;
  return beside_corner(*nodes_[node.parent].polygon, node.via_corner);
}

inline bool Flood::allows(const Node& from, const Node& to) const {
  return hazard_ == nullptr || hazard_->allows(from, to);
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
  Node there = straight_on(from, middle);
  there.polygon = from.polygon;
  if (!allows(there, there)) return std::nullopt;
  std::optional<Node> best;
  const int corners = static_cast<int>(from.polygon->side_count);
  for (int corner = 0; corner < corners; ++corner) {
    Node halfway = straight_on(from, beside_corner(*from.polygon, corner));
    halfway.polygon = from.polygon;
    Node node = straight_on(halfway, middle);
    node.via_corner = static_cast<std::int16_t>(corner);
    if ((!best || node.cost < best->cost) && allows(halfway, node) && allows(from, halfway)) {
      best = node;
    }
  }
  return best;
}

inline Flood::Index Flood::find(PortalId portal, Lane lane) const {
  Index node = buckets_[bucket_of(portal)];
  while (node != 0 && (nodes_[node].portal != portal || nodes_[node].lane != lane))
    node = nodes_[node].next_in_bucket;
  return node;
}

void Flood::double_buckets() {
  buckets_.assign(2 * buckets_.size(), 0);
  for (Index node = 1; node < nodes_.size(); ++node) {
    nodes_[node].next_in_bucket = std::exchange(buckets_[bucket_of(nodes_[node].portal)], node);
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
    to.next_in_bucket = std::exchange(buckets_[bucket_of(exit.portal)], known);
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
  const bool forward = std::pair(exit.right.x, exit.right.z) < std::pair(exit.left.x, exit.left.z);
  for (const Lane lane : {Lane::kRight, Lane::kLeft}) {
    const Index known = find(exit.portal, lane);
    if (known != 0 && nodes_[known].settled) continue;
    const Node end = straight_on(nodes_[parent], (lane == Lane::kRight) == forward
                                                     ? toward(exit.right, exit.left, berth())
                                                     : toward(exit.left, exit.right, berth()));
    if (allows(nodes_[parent], end)) cross(parent, exit, end, lane, known);
  }
}

// The way that comes to a wide portal first may be a poor one to its far end.
[[gnu::noinline]] void Flood::spread_to_far_end(Index parent, const Exit& exit, Index known) {
  if (exit.drop || length_squared(exit.right - exit.left) < square(kWidePortal * berth())) return;
  const Node to = look_through(nodes_[parent], exit.right, exit.left);
  const bool forward = std::pair(exit.right.x, exit.right.z) < std::pair(exit.left.x, exit.left.z);
  if (!nodes_[known].settled && to.cost < nodes_[known].cost)
    return;  // It takes the other's place.
  for (const Lane lane : {Lane::kRight, Lane::kLeft}) {
    const Vec2 end = flat((lane == Lane::kRight) == forward ? exit.right : exit.left);
    if (to.cost_to(end) > kWorthALane * nodes_[known].cost_to(end)) continue;
    const Index rival = find(exit.portal, lane);
    if (rival == 0 || !nodes_[rival].settled) return cross(parent, exit, to, lane, rival);
  }
}

[[gnu::flatten]] std::optional<TileKey> Flood::spread(Index node) {
  const Node from = nodes_[node];
  const bool by_pillar = hazard_ != nullptr && hazard_->stands_still() && hazard_->is_near(from);
  return navmesh_->for_each_exit(*from.polygon, [&](const Exit& exit) {
    if (exit.portal == from.portal) return;
    const Index known = find(exit.portal, Lane::kShortest);
    if (known != 0 && hazard_ == nullptr && !aim_) spread_to_far_end(node, exit, known);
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
    if (by_pillar) spread_to_ends(node, exit);
  });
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

// If its tile has been replaced since, all that is left of the exit is the node's point.
Exit Flood::exit_to(const Node& node) const {
  Exit found{node.point, node.point};
  navmesh_->for_each_exit(*nodes_[node.parent].polygon, [&](const Exit& exit) {
    if (exit.portal == node.portal) found = exit;
  });
  return found;
}

// Carefully, it keeps to the very lines that the search checked.
std::vector<Place> Flood::pull_taut(std::span<const Index> chain, bool carefully) const {
  std::vector<Opening> openings;
  openings.reserve(chain.size() + 4);
  const auto pass_through = [&](Vec3 point, const Node& in) {
    openings.push_back({point, point, in.polygon});
  };
  const auto berth_at = [&](bool ledge) {
    return ledge ? berth() * (kLedgeBerth / kCornerBerth) : berth();
  };
  for (const Index index : chain) {
    const Node& node = nodes_[index];
    const Node& parent = nodes_[node.parent];
    if (const auto round = via(node); round && carefully) pass_through(*round, parent);
    const Exit exit = node.portal != kNoPortal ? exit_to(node) : Exit{node.point, node.point};
    if (exit.drop) pass_through(exit.right, parent);
    if (exit.drop || exit.right == exit.left || index == chain.back() ||
        (carefully && (hazard_->is_near(node) || hazard_->is_near(parent)))) {
      pass_through(node.point, node);
      continue;
    }
    openings.push_back({toward(exit.right, exit.left, berth_at(exit.ledge_on_right), 0.495F),
                        toward(exit.left, exit.right, berth_at(exit.ledge_on_left), 0.495F),
                        node.polygon});
  }
  return thread_through(openings);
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

std::vector<Place> Flood::route_to(Index node) const {
  std::vector<Index> chain{node};
  while (chain.back() != 0) chain.push_back(nodes_[chain.back()].parent);
  std::reverse(chain.begin(), chain.end());
  std::vector<Place> route = pull_taut(chain, false);
  if (hazard_ != nullptr && !is_passable(route)) route = pull_taut(chain, true);
  for (auto& [polygon, point] : route) point = navmesh_->on_ground(*polygon, point);
  return route;
}

}  // namespace wary
