// How one mover behaves among others. Three rules, with separation.h as the last of them:
//
//   follow      it matches the speed of a body just ahead, and stops for one that outranks it
//   keep right  of bodies that come the other way
//   separate    whoever overlaps after all have stepped is pushed apart, the outranked the more
//
// A group that is sent to one spot rests there, each as soon as it touches those before it.
#pragma once

#include <array>

#include "jobs/steering/bystanders.h"
#include "jobs/steering/crowd.h"

namespace wary {

struct Leg;
class Tracer;

inline constexpr std::size_t kMostNeighbours = 12;

// What a mover remembers of the crowd from tick to tick.
struct Manners {
  // Who is near is looked up a few times a second.
  std::array<Slot, kMostNeighbours> near{};
  std::uint8_t near_count = 0;
  bool is_hiding = false;
  bool is_travelling = false;
  bool has_rested = false;  // At this goal.
  Rest rest = Rest::kNone;
  float until_look = 0;  // Seconds, as are the other times.

  Vec3 way{0};
  Vec3 goal{0};
  float left = kInfinity;        // Metres of its way.
  float least_left = kInfinity;  // Since it last made headway.
  float stuck_for = 0;
  float sidles_for = 0;  // Of that, along the edge of a gathering.
  float rest_distance = 0;  // From its goal, where it came to rest.
  float astray_for = 0;     // Since it was last at rest there.

  Vec3 dodge{0};
  float keeps_right = 0;
  float circles_by = 0;  // 1 or -1 while it goes round a gathering, by its right or its left.
  float jostled_for = 0;  // Counts down from its last push or dodge.
  float held_for = 0;  // Counts down from when it was last pushed back.
  float lent_rank = 0;
  float lent_for = 0;
  EntityId lent_by = 0;
  float scrapes_for = 0;  // Counts down from when a wall last held it up.

  // For a new order, or a new place.
  void start_afresh() { *this = {}; }
};

// One mover among those near it, for one tick.
class Company {
 public:
  // How it stands in the crowd, with `feet` and `velocity` as they are at the start of the tick.
  static Member member(const Manners& manners, const Body& body, EntityId id, Vec3 feet,
                       Vec3 velocity, bool is_fixed);

  // The crowd has it at `place`. Only one may be in use on a thread.
  Company(const World& world, const Crowd& crowd, std::uint32_t place, Slot slot, Manners& manners,
          float seconds);

  // Those whom it cannot push, and so must go round.
  std::span<const Bystander> bystanders() const { return bystanders_; }
  // Those whom it may overlap by the end of the tick.
  std::span<const Slot> in_reach() const { return {in_reach_.data(), in_reach_count_}; }

  // It has been pushed or has dodged of late, and so may be off its line.
  bool is_jostled() const { return manners_.jostled_for > 0; }
  bool is_crowded() const;
  // A few times a second, when it is worth checking its route.
  bool takes_a_look() const { return takes_a_look_; }

  // A wall has taken most of a step aside.
  void scrape();

  // These two, in turn, for each moment in which it steers. It has `left` of the leg to go.
  Vec3 dodge(Vec3 feet, Vec3 wanted, const Leg& leg, float left, float seconds);
  // The velocity nearest to `wanted` that runs into nobody. It may have changed by `gain`.
  Vec3 make_room(Vec3 wanted, float gain, bool may_sidestep);
  // After that: how much of another velocity it may have.
  float share_of(Vec3 velocity) const;

  // How it rests among those who share its goal, if it does; then it need not steer.
  Rest rest_among_others(Tracer& tracer, const Leg& leg);
  // After the tick's last moment. `leg` is null if it has nowhere to go.
  void finish(const Leg* leg, Vec3 feet, Rest rest, bool is_hiding);

 private:
  struct Neighbour {
    const Member* member;
    Vec3 offset;   // As of the last moment, if it keeps its velocity.
    float reach;   // The distance at which they touch.
  };

  struct Limit {
    Vec3 toward;
    float speed;
    float given_up;
    const Member* member;
  };

  void look_round(const World& world, Slot slot);
  // So it is no use to step aside.
  bool is_cramped() const ;
  void meet(const World& world, Slot other);
  const Neighbour* mate_ahead(const Leg& leg, float most_gap) const;

  const Crowd& crowd_;
  const Member& own_;
  Manners& manners_;
  const float seconds_;
  Vec3 last_feet_;
  float last_seconds_ = 0;
  bool queues_ = false;  // There is a corner ahead, and so perhaps a door.
  bool takes_a_look_ = false;
  std::array<Neighbour, kMostNeighbours> neighbours_;
  std::size_t neighbour_count_ = 0;
  std::array<Limit, kMostNeighbours> limits_;
  std::size_t limit_count_ = 0;
  std::array<Slot, kMostNeighbours> in_reach_;
  std::size_t in_reach_count_ = 0;
  std::vector<Bystander>& bystanders_;
};

}  // namespace wary
