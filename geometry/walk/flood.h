// A search outward over a navmesh, portal by portal, nearest first. Paths, threats and escapes all
// use it; the caller drives it and decides when to stop:
//
//   while (const auto node = flood.next()) {
//     if (flood[*node].cost < range) flood.spread(*node);
//   }
//
// A race is won by a metre or two, so distances from one portal's middle to the next will not do.
// Each node keeps the last corner that its way bends at, and the window of the portal that can be
// seen from there, which makes its cost that of a taut string to within a few percent, or up to a
// third more among many posts.
#pragma once

#include "geometry/walk/terrain.h"

namespace wary {

class Hazard;

// What a way can see of the polygon that it enters.
struct Window {
  Vec2 bend;  // The last corner on the way.
  float bend_cost;
  Vec2 right;  // Both ends are the bend when all the polygon is in view of that.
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
  // so it has one for each end too.
  enum class Lane : std::uint8_t { kShortest, kRight, kLeft };

  struct Node : Window {
    Vec3 point;  // Where it enters its polygon, as early as it can.
    float cost;  // Metres to there.
    PolygonId polygon = 0;
    Index parent = 0;
    PortalId portal = kNoPortal;
    Index next_in_bucket = 0;
    Lane lane = Lane::kShortest;
    std::int8_t via_corner = -1;  // Of its parent's polygon.
    bool settled = false;
  };

  // With a `goal` it leans that way, as A* does. The terrain and the hazard outlive it.
  Flood(const Terrain& terrain, const Place& start, const Hazard* hazard = nullptr,
        std::optional<Vec3> goal = std::nullopt);

  const Node& operator[](Index node) const { return nodes_[node]; }
  float estimate(const Node& node) const { return goal_ ? node.cost_to(flat(*goal_)) : node.cost; }
  // The point by which it comes round something in its parent's polygon, if it does.
  std::optional<Vec3> via(const Node& node) const;

  std::optional<Index> next();
  void spread(Index node);
  // Goes on to a spot in the node's own polygon, if nothing stops that.
  std::optional<Index> finish_at(Index node, Vec3 spot);

  // The ends of straight legs, without the start.
  std::vector<Vec3> route_to(Index node) const;

 private:
  static constexpr PortalId kNoPortal = ~0U;

  float berth() const;
  Vec3 beside_corner(PolygonId id, int corner) const;
  bool allows(const Node& from, const Node& to) const;
  std::optional<Node> go_round(const Node& from, Vec3 right, Vec3 left) const;
  void spread_to_ends(Index parent, const Exit& exit);
  void cross(Index parent, const Exit& exit, Node to, Lane lane, Index known);

  Index find(PortalId portal, Lane lane) const;  // 0 if there is none.
  Index& bucket_of(PortalId portal) { return buckets_[portal & (buckets_.size() - 1)]; }
  void double_buckets();

  std::vector<Vec3> pull_taut(std::span<const Index> chain, bool carefully) const;
  bool is_passable(std::span<const Vec3> route, bool among_parts) const;

  const Terrain* terrain_;
  const Hazard* hazard_;
  std::optional<Vec3> goal_;
  std::vector<Node> nodes_;
  std::vector<std::uint64_t> open_;  // A heap of estimates' bits, over nodes' indices.
  // Lists of nodes, by their portals' low bits. Portals that are near have near ids, so that is all
  // the hashing that they need, and a general hash map took a third of a search's time.
  std::vector<Index> buckets_;
};

// Something besides walls and parts that a search must keep away from.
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
