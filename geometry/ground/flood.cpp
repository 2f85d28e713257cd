#include "geometry/ground/flood.h"

#include <algorithm>
#include <bit>

#include "geometry/trace/sweep.h"
#include "geometry/walk/area_rules.h"

namespace wary {
namespace {

using Node = Flood::Node;

constexpr float kWidePortal = 40;    // Berths. The ends of a narrower one are much like its middle.
constexpr float kWorthALane = 0.1F;  // Metres that another way to a portal must save.
constexpr float kBother = 2;  // Metres that any passage costs, so that a walk round is preferred.
constexpr float kShunned = 500;          // And that a shunned one does.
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

// No more than any way through the window to a spot, which may be anywhere. Window::cost_to() knows
// which corner is in the way, but only for a spot in the polygon.
float least_cost_through(const Window& window, Vec2 spot) {
  const auto& [bend, bend_cost, right, left] = window;
  if (turn(right - bend, spot - bend) >= 0 && turn(spot - bend, left - bend) >= 0)
    return bend_cost + glm::distance(bend, spot);
  const auto round = [&, from = bend](Vec2 corner) {
    return glm::distance(from, corner) + glm::distance(corner, spot);
  };
  return bend_cost + std::min(round(right), round(left));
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

}  // namespace

Flood::Flood(const Navmesh& navmesh, const Place& start, Abilities abilities, const Hazard* hazard,
             std::optional<Aim> aim)
    : navmesh_(&navmesh),
      abilities_(std::move(abilities)),
      hazard_(hazard),
      aim_(aim),
      buckets_(kUsualSize) {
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
  const auto by_way_of = [&](Vec2 spot) {
    return least_cost_through(node, spot) +
           (aim_->eagerness - 1) * distance_to_line(node.ends[0], node.ends[1], spot);
  };
  if (aim_->past_shortcut == kInfinity) return by_way_of(aim_->goal);
  return std::min(by_way_of(aim_->goal), by_way_of(aim_->shortcut) + aim_->past_shortcut);
}

float Flood::fare(const Link& link, const Abilities& abilities) {
  const float cost = abilities.areas ? abilities.areas->find(link.area).value_or(1) : 1;
  return cost * (kBother + (link.seconds ? *link.seconds * abilities.speed
                                         : glm::distance(link.start, link.end)));
}

float Flood::berth() const { return kCornerBerth * navmesh_->walker().capsule.radius; }

Vec3 Flood::beside_corner(const Polygon& polygon, int corner) const {
  return toward(polygon.corner(corner), polygon.centre, berth());
}

std::optional<Vec3> Flood::via(const Node& node) const {
  if (node.via_corner < 0) return std::nullopt;
  return beside_corner(*nodes_[node.parent].polygon, node.via_corner);
}

bool Flood::allows(const Node& from, const Node& to) const {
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

Flood::Index Flood::find(PortalId portal, Lane lane) const {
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
void Flood::cross(Index parent, const Exit& exit, Node to, Lane lane, Index known) {
  if (exit.drop && exit.jump == nullptr && exit.link == nullptr) {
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

// The metres from one side of a door, a jump or a link to the other, if the walker can take it.
std::optional<float> Flood::toll_of(const Polygon& from, const Exit& exit) const {
  const auto dislike = [&](const std::string& name) {
    return std::ranges::count(abilities_.shunned, name) > 0 ? kShunned : 0;
  };
  const float across = glm::distance(flat(exit.right), flat(exit.left));
  if (const Drop* jump = exit.jump) {
    const bool is_able = jump->needs_height <= abilities_.jump_height + kSkin &&
                         jump->needs_distance <= abilities_.jump_distance;
    if (!is_able) return std::nullopt;
    return kBother + across + 2 * jump->level - exit.right.y - exit.left.y;
  }
  if (exit.link != nullptr) {
    const Link& link = *exit.link->link;
    if ((!link.seconds && !abilities_.waits_at_links) || fare(link, abilities_) == kInfinity) {
      return std::nullopt;
    }
    // A race counts on no way being shorter than the straight line.
    return std::max(fare(link, abilities_), aim_ ? 0 : across) + dislike(link.name);
  }
  const auto door = abilities_.opens_doors ? navmesh_->door_at(*exit.to) : nullptr;
  if (!door) return std::nullopt;
  return navmesh_->is_shut(from) ? 0 : kBother + dislike(*door);
}

[[gnu::noinline]] void Flood::take_passage(Index parent, const Exit& exit) {
  const Node from = nodes_[parent];
  const Index known = find(exit.portal, Lane::kShortest);
  if (known != 0 && nodes_[known].settled) return;
  const std::optional<float> toll = toll_of(*from.polygon, exit);
  if (!toll) return;
  if (!exit.drop) {  // A door does not bend the way.
    Node to = look_through(from, exit.right, exit.left);
    Node later = standing_at(to.point, to.cost + *toll);
    later.polygon = exit.to;
    if (allows(from, to) && allows(later, later)) {
      to.cost += *toll;
      to.bend_cost += *toll;
      return cross(parent, exit, to, Lane::kShortest, known);
    }
  }
  const Vec3 entry = exit.drop ? exit.right : (exit.right + exit.left) / 2.0F;
  Node before = standing_at(entry, from.cost_to(flat(entry)));
  Node after = standing_at(exit.drop ? exit.left : entry, before.cost + *toll);
  before.polygon = after.polygon = exit.to;
  if (allows(from, before) && allows(after, after))
    cross(parent, exit, after, Lane::kShortest, known);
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

// The way that comes to a portal first may be a poor one to other parts of it.
[[gnu::noinline]] void Flood::spread_to_other_parts(Index parent, const Exit& exit) {
  const Node to = look_through(nodes_[parent], exit.right, exit.left);
  const Vec2 right = flat(exit.right);
  const Vec2 left = flat(exit.left);
  const std::array parts{right, left, (right + left) / 2.0F, flat(to.point)};
  unsigned to_beat = (1U << parts.size()) - 1;
  for (Index node = buckets_[bucket_of(exit.portal)]; node != 0;
       node = nodes_[node].next_in_bucket) {
    if (nodes_[node].portal != exit.portal) continue;
    for (unsigned rest = to_beat; rest != 0; rest &= rest - 1) {
      const int part = std::countr_zero(rest);
      if (nodes_[node].cost_to(parts[part]) < to.cost_to(parts[part]) + kWorthALane)
        to_beat &= ~(1U << part);
    }
    if (to_beat == 0) return;
  }
  cross(parent, exit, to, Lane::kOther, 0);
}

[[gnu::flatten]] std::optional<TileKey> Flood::spread(Index node) {
  const Node from = nodes_[node];
  const bool by_pillar = hazard_ != nullptr && hazard_->stands_still() && hazard_->is_near(from);
  const AreaMask barred = abilities_.barred & ~mask_of_area(from.polygon->area_id);
  return navmesh_->for_each_exit<Navmesh::kThroughGates>(*from.polygon, [&](const Exit& exit) {
    if (exit.portal == from.portal) return;
    if (has_area(barred, exit.to->area_id)) return;
    if (exit.jump != nullptr || exit.link != nullptr || navmesh_->is_shut(*exit.to)) {
      return take_passage(node, exit);
    }
    const Index known = find(exit.portal, Lane::kShortest);
    if (known != 0 && hazard_ == nullptr && !aim_ && !exit.drop)
      return spread_to_other_parts(node, exit);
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

}  // namespace wary
