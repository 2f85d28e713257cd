// A pretend game that uses everything a restart must bring back, and works out for itself, by brute
// force, what the answers must be.
//
// Bodies hop about a grid, which no range falls exactly on. Each frame some spawn, despawn, change
// sides, senses, profiles, squads, focus or orders. A gate across the whole field, at x = 0, opens,
// shuts, and is taken away and put back.
#pragma once

#include <map>
#include <random>
#include <set>
#include <string>

#include "wary/client.h"

namespace wary::test {

class Skirmish {
 public:
  Skirmish(const Options& options, int npcs, unsigned seed);

  Client& client() { return client_; }

  // One frame of changes, and its tick.
  void play();
  // Polls. Returns whether a tick was answered.
  bool listen();
  // Of the last frame that was answered.
  double answered_time() const { return answered_time_; }
  // The first way in which the mirror or the moves differ from that frame's truth, or any rejection
  // or impossible change so far. Empty if there is none.
  std::string first_error() const;

 private:
  struct Npc {
    Vec3 position;
    int team = 0;
    bool scout = false;  // Its profile: a guard has sight, a scout has tracking.
    bool near_sighted = false;
    bool numb = false;  // It has dropped its surroundings.
    std::optional<Id> squad;
    std::optional<Id> focus;
    std::optional<Vec3> goal;
  };

  struct Truth {
    std::map<Id, Npc> npcs;
    bool gate_exists = true;
    bool gate_shut = true;
    bool truce = false;     // Team 0 regards team 1 as neutral.
    bool far_arms = false;  // Scouts' surroundings reach farther.
  };

  using Contacts = std::map<std::tuple<Id, std::string, Id>, Attitude>;

  static World world(int half_size);
  static Contacts expected_of(const Truth& truth);

  std::size_t below(std::size_t count) { return random_() % count; }
  Vec3 somewhere();
  Id anyone();
  void spawn(Id id);
  void despawn(Id id);
  void change_one(Id id);
  void change_the_rules();
  void hear(const Change& change);

  const int half_size_;
  std::mt19937 random_;
  Client client_;
  Id next_id_;
  int frames_ = 0;
  Truth truth_;
  std::map<double, Truth> history_;  // By time, from the last answered.

  double answered_time_ = -1;
  std::vector<Move> moves_;
  std::set<std::tuple<Id, std::string, Id>> gained_;
  std::string complaint_;
};

}  // namespace wary::test
