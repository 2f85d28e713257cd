// A search outward over a navmesh, portal by portal, nearest first. Paths, threats and escapes all
// use it; the caller drives it and decides when to stop:
//
//   while (const auto node = flood.next()) {
//     if (flood[*node].cost < range) flood.spread(*node);
//   }
//
// A race is won by a metre or two, so distances from one portal's middle to the next will not do.
// Each node keeps the last corner that its way bends at, and the window of the portal that can be
// seen from there, which makes its cost that of a taut string to within a few percent.
#pragma once

#include <absl/container/flat_hash_map.h>

#include "geometry/walk/terrain.h"

namespace wary {

class Hazard;

class Flood {
 public:
  using Index = std::uint32_t;  // The start is 0.

  struct Node {
    Vec3 point;  // Where it enters its polygon, as early as it can.
    float cost;  // Metres to there.
    PolygonId polygon;
    Index parent = 0;
    PortalId portal = kNoPortal;

    Vec2 bend;
    float bend_cost;
    Vec2 right;  // The window's ends. Both are the bend when all the polygon is in view of that.
    Vec2 left;

    std::optional<Vec3> via;  // It comes round something, by this corner.
    bool settled = false;

    // Metres from the start to a spot in its polygon.
    float cost_to(Vec2 spot) const;
  };

  // With a `goal` it leans that way, as A* does. The terrain and the hazard outlive it.
  Flood(const Terrain& terrain, const Place& start, const Hazard* hazard = nullptr,
        std::optional<Vec3> goal = std::nullopt);

  const Node& operator[](Index node) const { return nodes_[node]; }
  float estimate(const Node& node) const;

  std::optional<Index> next();
  void spread(Index node);
  // Goes on to a spot in the node's own polygon, if nothing stops that.
  std::optional<Index> finish_at(Index node, Vec3 spot);

  // The ends of straight legs, without the start.
  std::vector<Vec3> route_to(Index node) const;

 private:
  static constexpr PortalId kNoPortal = ~0U;

  // A portal has one node, for the shortest way to it. Among obstacles that way may lead nowhere,
  // so it has one for each end too.
  enum class Lane : std::uint8_t { kShortest, kRight, kLeft };
  static std::uint32_t key_of(PortalId portal, Lane lane) {
    return 3 * portal + static_cast<std::uint32_t>(lane);
  }

  bool needs_care(const Node& node) const;
  bool allows(const Node& from, const Node& to) const;
  std::optional<Node> go_round(const Node& from, Vec3 right, Vec3 left) const;
  void cross(Index parent, PortalId id, Node to, Lane lane);
  void offer(const Node& node, Lane lane);
  std::vector<Vec3> pull_taut(std::span<const Index> chain, bool carefully) const;
  bool is_passable(std::span<const Vec3> route, bool among_parts) const;

  const Terrain* terrain_;
  const Hazard* hazard_;
  std::optional<Vec3> goal_;
  std::vector<Node> nodes_;
  std::vector<std::pair<float, Index>> open_;  // A heap.
  absl::flat_hash_map<std::uint32_t, Index> by_key_;
};

// Something besides walls and parts that a search must keep away from.
class Hazard {
 public:
  virtual ~Hazard() = default;

  // Whether it could matter anywhere in the node's polygon.
  virtual bool is_near(const Flood::Node& node) const = 0;
  // Whether it is like a pillar, which a search should try to get round on both sides.
  virtual bool stands_still() const = 0;
  // Whether a walker may be at `place` after `cost` metres.
  virtual bool allows(const Place& place, float cost) const = 0;
};

}  // namespace wary
