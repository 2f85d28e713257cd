// The arena's hunters. Each is a player to the world that it is in: it has no order, and the arena
// poses it. It knows the level, where its quarry is and how that moves, and nothing of its plans.
#pragma once

#include "geometry/ground/navmesh.h"
#include "jobs/world/settings.h"

namespace wary {

class Hunter {
 public:
  // It turns on the spot, and is at full speed at once. The navmesh, which is whole, outlives it.
  Hunter(const Navmesh& navmesh, const Body& body, Vec3 feet, bool heads_off)
      : navmesh_(&navmesh), body_(body), feet_(feet), heads_off_(heads_off) {}

  Vec3 feet() const { return feet_; }

  // `trail` ends near the quarry.
  void hunt(Tracer& tracer, Vec3 quarry, Vec3 velocity, std::span<const Vec3> trail, float seconds);

 private:
  Vec3 aim_at(Tracer& tracer, Vec3 quarry, Vec3 velocity) const;
  void run_to(Tracer& tracer, Vec3 aim, Vec3 quarry, float metres);
  void fly_to(Tracer& tracer, Vec3 aim, Vec3 quarry, std::span<const Vec3> trail, float metres);

  const Navmesh* navmesh_;
  Body body_;
  Vec3 feet_;
  bool heads_off_;
  std::vector<Vec3> route_;  // The next corner is last.
  int ticks_ = 0;
  std::size_t crumb_ = 0;  // Of the trail.
};

}  // namespace wary
