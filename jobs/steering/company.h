// One mover among those near it, for one tick. It has four rules, and jobs/tick/separate.cpp
// pushes apart whoever overlaps in spite of them:
//
//   dodge      from afar, it keeps right of those who come the other way, and passes the slow
//   make room  close to, it follows those who go before it and slips round others
//   back off   when it is first in a jam that does not move, it lets another try
//   gather     at a spot that others rest at, it goes round them to a free place and rests there
#pragma once

#include "jobs/steering/bystanders.h"
#include "jobs/steering/manners.h"

namespace wary {

struct Leg;
class Tracer;

class Company {
 public:
  // How it stands in the crowd, with `feet` and `velocity` as they are at the start of the tick.
  static Member member(const Manners& manners, const Body& body, EntityId id, Vec3 feet,
                       Vec3 velocity, bool is_fixed);

  // The crowd has it at `place`. It looks `ahead` metres for bodies to go round, or with 0 it has
  // nowhere to go. Only one may be in use on a thread.
  Company(const World& world, const Crowd& crowd, std::uint32_t place, Slot slot, Manners& manners,
          float ahead, float seconds);

  // Those whom it cannot push, and so must go round.
  std::span<const Bystander> bystanders() const { return lists_.bystanders; }
  // Those whom it would rather go round, and pushes only because it is stuck.
  std::span<const Bystander> pushed() const { return lists_.pushed; }
  // Those whom it may overlap by the end of the tick.
  std::span<const Slot> in_reach() const { return {in_reach_.data(), in_reach_count_}; }

  bool is_crowded() const;
  bool is_stuck() const { return own_.is_stuck; }
  // It has been pushed or has dodged of late, and so may be off its line.
  bool is_jostled() const { return manners_.jostled_for > 0; }
  // It has long stood behind one that cannot go on. As of finish().
  bool waits_in_line() const { return manners_.waits_in_line; }
  // A few times a second, when it is worth checking its route.
  bool takes_a_look() const { return takes_a_look_; }

  // After the tick's last moment. `leg` is null if it has nowhere to go.
  void finish(const Leg* leg, Rest rest, bool is_hiding);

  // ---- giving_way.cpp: in this order, for each moment in which it steers
  // Returns the way to turn. It has `left` of the leg to go.
  Vec3 dodge(Vec3 feet, Vec3 wanted, const Leg& leg, float left, float seconds);
  // The velocity nearest to `wanted` that runs into nobody. It can change its own by `gain`.
  Vec3 make_room(Vec3 wanted, float gain, bool may_sidestep);
  // How much of another velocity it may have, from 0 to 1.
  float share_of(Vec3 velocity) const;
  // A wall has taken most of its step.
  void scrape();

  // ---- gathering.cpp
  // With a body standing on its spot, it need only get to that body.
  float arrive_distance(const Leg& leg) const;
  // How it rests among those who share its goal, if it does; then it need not steer.
  Rest rest_among_others(Tracer& tracer, const Leg& leg);

 private:
  bool is_behind_one_that_waits() const;
  struct Neighbour {
    const Member* member;
    Slot slot;
    Vec3 offset;  // As of the last moment, if it keeps its velocity.
    float reach;  // The distance at which they touch.
  };

  // The most speed that it may have toward a neighbour.
  struct Limit {
    const Neighbour* neighbour;
    Vec3 toward;
    float speed;
    float given_up;  // Of the speed that it wanted.
  };

  struct Lists {
    std::vector<Bystander> bystanders;
    std::vector<Bystander> pushed;
  };

  struct Urges;

  static Lists& empty_lists();

  std::span<Neighbour> neighbours() { return {neighbours_.data(), neighbour_count_}; }
  std::span<const Neighbour> neighbours() const { return {neighbours_.data(), neighbour_count_}; }
  float sight() const;
  void look_round(const World& world, Slot slot, float ahead);
  void meet(const World& world, Slot other);
  void mind_the_jam();

  bool is_cramped() const;
  void heed(const Neighbour& neighbour, Vec3 wanted, Urges& urges);
  std::span<Limit> find_limits();

  const Neighbour* mate_ahead(float most_gap) const;
  bool is_kept_from_its_place(const Leg& leg) const;
  float rim(const Leg& leg) const;
  Rest come_to_rest(Tracer& tracer, const Leg& leg);
  Rest stay_at_rest(const Leg& leg);

  const Crowd& crowd_;
  const Member& own_;
  Manners& manners_;
  const float seconds_;
  Vec3 last_feet_;
  float last_seconds_ = 0;
  bool queues_ = false;  // There is a corner ahead, and so perhaps a door.
  bool takes_a_look_ = false;
  bool rests_among_others_ = false;
  std::array<Neighbour, kMostNeighbours> neighbours_;
  std::size_t neighbour_count_ = 0;
  std::array<Limit, kMostNeighbours> limits_;
  std::size_t limit_count_ = 0;
  std::array<Slot, kMostNeighbours> in_reach_;
  std::size_t in_reach_count_ = 0;
  std::optional<Bystander> occupant_;  // Of its goal.
  Lists& lists_;
};

}  // namespace wary
