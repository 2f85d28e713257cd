// A search outward over the navmesh, portal by portal, nearest first. Paths, threats and escapes
// all use it; the caller drives it and decides when to stop:
//
//   while (const auto node = flood.next()) {
//     if (flood[*node].cost < range) flood.spread(*node);
//   }
//
// A race is won by a metre or two, so distances from one portal's middle to the next will not do.
// Each node keeps the last corner that its way bends at, and the two corners that it sees between
// from there, which makes its cost that of a taut string to within a few percent. Among many
// posts, one with a hazard or an aim may be longer, since its portals keep few of the ways past
// them.
#pragma once

#include "geometry/ground/navmesh.h"

namespace wary {

class Hazard;
class PolygonPrices;

// What a way can see of the polygon that it enters.
struct Window {
  Vec2 bend;  // The last corner on the way.
  float bend_cost;
  // The corners that narrow the view from there.
  Vec2 right;  // Both are the bend when all the polygon is in view of that.
  Vec2 left;

  // Metres from the start to a spot in the polygon.
  float cost_to(Vec2 spot) const {
    const bool past_right = turn(right - bend, spot - bend) < 0;
    if (!past_right && turn(spot - bend, left - bend) >= 0) {
      return bend_cost + glm::distance(bend, spot);
    }
    const Vec2 corner = past_right ? right : left;
    return bend_cost + glm::distance(bend, corner) + glm::distance(corner, spot);
  }
};

class Flood {
 public:
  using Index = std::uint32_t;  // The start is 0.

  // A portal has one node, for the shortest way to it. Among obstacles that way may lead nowhere,
  // so it may have one for each end too. A search with no hazard and no aim keeps every other way
  // that is the shortest to some part of the portal.
  enum class Lane : std::uint8_t { kShortest, kRight, kLeft, kOther };

  struct Node : Window {
    Vec3 point;                // Where it enters its polygon, as early as it can.
    float cost;                // Metres to there.
    std::array<Vec2, 2> ends;  // Of its portal: right, then left.
    const Polygon* polygon = nullptr;
    PortalId portal = kNoPortal;
    Index parent = 0;
    Index next_in_bucket = 0;
    Lane lane = Lane::kShortest;
    std::int16_t via_corner = -1;  // Of its parent's polygon.
    bool settled = false;
  };

  // Where a search leans, as A* does. An `eagerness` over 1 finds a way sooner, and one that may be
  // up to that many times the shortest.
  struct Aim {
    Vec2 goal;
    float eagerness = 1;
    // Where a teleporter leaves from that may be the better way, and the metres from there on.
    Vec2 shortcut{0};
    float past_shortcut = kInfinity;
  };

  struct Way {
    std::vector<Place> corners;  // The ends of straight legs, without the start.
    std::vector<Passage> passages;
  };

  // The metres that taking a link is worth. Infinite if it is forbidden.
  static float fare(const Link& link, const Abilities& abilities);

  // The navmesh and the hazard outlive it.
  Flood(const Navmesh& navmesh, const Place& start, Abilities abilities = {},
        const Hazard* hazard = nullptr, std::optional<Aim> aim = std::nullopt);

  const Node& operator[](Index node) const { return nodes_[node]; }
  std::size_t size() const { return nodes_.size(); }
  std::size_t bytes() const { return nodes_.capacity() * (sizeof(Node) + 12); }
  float estimate(const Node& node) const;
  // The point by which it comes round something in its parent's polygon, if it does.
  std::optional<Vec3> via(const Node& node) const;

  std::optional<Index> next();
  // Returns a tile that the navmesh lacks, if there may be more ways on. It may be done again.
  std::optional<TileKey> spread(Index node);
  // In place of that, for a walker with areas: a cost is then a price, and the search has got to
  // `target` when it comes to a node that is_at_target(). (flood_prices.cpp)
  std::optional<TileKey> spread_by_price(Index node, const Place& target);
  Effort take_effort() { return std::exchange(effort_, 0); }  // Of that, since this was last asked.
  bool is_at_target(Index node) const { return nodes_[node].portal == kTarget; }
  // Goes on to a spot in the node's own polygon, if nothing stops that.
  std::optional<Index> finish_at(Index node, Vec3 spot);

  Way route_to(Index node) const;

 private:
  static constexpr PortalId kNoPortal = 0;
  static constexpr PortalId kTarget = 1;
  static constexpr float kCornerBerth = 0.15F;  // Radii that a route keeps from a portal's ends,
  static constexpr float kLedgeBerth = 1;       // and from one at a ledge, given room.

  static Vec3 toward(Vec3 from, Vec3 to, float most, float most_share = 0.5F) {
    return from +
           (to - from) * std::min(most_share, most / std::max(glm::distance(from, to), 1e-6F));
  }

  float berth() const;
  Vec3 beside_corner(const Polygon& polygon, int corner) const;
  bool allows(const Node& from, const Node& to) const;
  std::optional<Node> go_round(const Node& from, Vec3 right, Vec3 left) const;
  void spread_to_ends(Index parent, const Exit& exit);
  void spread_to_other_parts(Index parent, const Exit& exit);
  std::optional<float> toll_of(const Polygon& from, const Exit& exit) const;
  void take_passage(Index parent, const Exit& exit);
  void cross(Index parent, const Exit& exit, Node to, Lane lane, Index known);

  Index find(PortalId portal, Lane lane) const;  // 0 if there is none.
  std::size_t bucket_of(PortalId portal) const {
    return (portal * 0x9e37'79b9'7f4a'7c15U >> 40U) & (buckets_.size() - 1);
  }
  void double_buckets();

  // ---- flood_prices.cpp
  void offer(Index parent, const Exit& exit, Lane lane, Vec3 point, float cost);
  void offer_rims(Index parent, const PolygonPrices& prices, Vec3 target);
  void offer_portal(Index parent, const Exit& exit, const PolygonPrices& prices, float toll,
                    const Place& target);
  void offer_drop(Index parent, const Exit& exit, const PolygonPrices& prices, float toll);

  // ---- flood_route.cpp
  Exit exit_to(const Node& node) const;
  std::optional<Passage> passage_at(std::span<const Index> chain, const Exit& exit) const;
  Way pull_taut(std::span<const Index> chain, bool carefully) const;
  bool is_passable(std::span<const Place> route) const;

  const Navmesh* navmesh_;
  Abilities abilities_;
  const Hazard* hazard_;
  std::optional<Aim> aim_;
  bool is_priced_ = false;
  Effort offers_ = 0;
  Effort effort_ = 0;
  std::vector<Node> nodes_;
  std::vector<std::uint64_t> open_;  // A heap of estimates' bits, over nodes' indices.
  // Lists of nodes, by portal. A general hash map took a third of a search's time.
  std::vector<Index> buckets_;
};

// Something besides walls that a search must keep away from.
class Hazard {
 public:
  virtual ~Hazard() = default;

  // Whether it could matter anywhere in the node's polygon.
  virtual bool is_near(const Flood::Node& node) const = 0;
  // Whether it is like a pillar, which a search should try to get round on both sides.
  virtual bool stands_still() const = 0;
  // Whether a walker may go straight from one to the other, across `from`'s polygon.
  virtual bool allows(const Flood::Node& from, const Flood::Node& to) const = 0;
  // Whether it may be at `point` after `cost` metres.
  virtual bool allows(Vec3 point, float cost) const = 0;
};

}  // namespace wary
