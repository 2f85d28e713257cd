// The followers of one leader, and the place of each: in arcs behind it, a body's width apart.
#pragma once

#include "jobs/tactics/parties.h"

namespace wary {

struct Follower {
  Slot slot;
  float distance;  // That it was told to keep. Metres.

  // Its place, from the formation.
  float radius = 0;              // Metres from the leader.
  float bearing = 0;             // Radians to the left of straight behind, looking back.
  float file = 0;                // Metres ahead of the leader, where there is no room to get by it.
  std::optional<float> retreat;  // Metres back along the leader's trail, if it stands on that.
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
  float speed(bool with_climb) const { return with_climb ? speed_ : level_speed_; }
  // Where the leader is, less its fidgeting, and its jumps if it cannot fly; and the ground under
  // that.
  Vec3 centre() const { return centre_; }
  Vec3 ground() const { return ground_; }
  // Where a follower is to back away to, while the leader retraces its steps through a narrow
  // place.
  std::optional<Vec3> retreat_of(const Follower& follower) const;
  std::size_t bytes_each() const;

 private:
  struct Step {
    Vec3 feet;
    bool is_narrow;  // Walls leave no room to pass on either side.
  };

  void track(const World& world, const Body& body);
  void line_up(const Entities& entities, float gap);
  void watch(const World& world, Slot leader);
  void seat(const Entities& entities, Slot leader);

  const EntityRef leader_;
  Roster<Follower> roster_;
  Vec3 velocity_{0};  // Smoothed.
  Vec3 heading_{0};
  float speed_ = 0;
  float level_speed_ = 0;
  Vec3 centre_{0};
  Vec3 ground_{0};
  std::optional<Vec3> feet_;  // The leader's, when those two were found.
  std::vector<Step> trail_;   // The leader's, latest last, less what it has gone back over.
  bool retraces_ = false;
  float widest_ = 0;  // The radius of any follower.
  double moved_at_ = kBeforeTime;
  double time_ = kBeforeTime;
  double next_seating_ = kBeforeTime;
};

// Who follows whom, in a whole world.
class Retinues final : public Party {
 public:
  struct Bond {
    Slot slot;
    EntityRef leader;
    bool is_in_a_circle = false;  // Its leader follows it, perhaps by way of others.
  };

  explicit Retinues(EntityRef /*nobody*/) {}

  std::shared_ptr<Bond> join(Slot slot, EntityRef leader) { return roster_.join({slot, leader}); }
  void meet(const World& world) override;

 private:
  Roster<Bond> roster_;
};

}  // namespace wary
