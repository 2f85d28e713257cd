// The followers of one leader, and the place of each: in arcs behind it, a body's width apart.
#pragma once

#include "jobs/tactics/parties.h"

namespace wary {

struct Follower {
  Slot slot;
  float distance;  // That it was told to keep. Metres.

  // Its place, from the formation.
  float radius = 0;   // Metres from the leader.
  float bearing = 0;  // Radians to the left of straight behind, looking back.
};

class Formation final : public Party {
 public:
  explicit Formation(EntityRef leader) : leader_(leader) {}

  std::shared_ptr<Follower> join(Slot slot, float distance) {
    return roster_.join({slot, distance});
  }
  void meet(const World& world) override;

  // The way that the leader is going, or last went. Horizontal, and of unit length.
  Vec3 heading() const { return heading_; }
  // The leader's, over the last moment or so. Zero if it is as good as still.
  float speed() const { return speed_; }

 private:
  void seat(const Entities& entities, Slot leader);

  const EntityRef leader_;
  Roster<Follower> roster_;
  Vec3 velocity_{0};  // Smoothed.
  Vec3 heading_{0};
  float speed_ = 0;
  double time_ = kBeforeTime;
  double next_seating_ = kBeforeTime;
};

}  // namespace wary
