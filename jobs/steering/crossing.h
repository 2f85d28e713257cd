// One walker at a door, on a link or in a jump.
#pragma once

#include "geometry/ground/passage.h"
#include "jobs/world/moves.h"

namespace wary {

class Crossing {
 public:
  enum class Stage : std::uint8_t {
    kAtADoor,      // Until the game opens it.
    kInLine,       // For its turn to be carried.
    kCarried,      // Wary moves it along a line that is known to be open.
    kWithTheGame,  // The game moves it, or is about to.
  };
  enum class Verdict : std::uint8_t {
    kGoesOn,
    kInVain,  // It has waited long enough to try another way, and waits on meanwhile.
    kThrough,
    kAstray,  // It is somewhere else.
  };

  // Whether a walker is near enough to begin. `is_held`: others keep it from getting nearer.
  static bool may_begin(const Passage& passage, const Body& body, Vec3 feet, bool is_held);

  Crossing(Passage passage, Vec3 feet);

  const Passage& passage() const { return passage_; }
  Stage stage() const { return stage_; }
  // Its order has no say, and nobody pushes it.
  bool has_its_body() const { return stage_ == Stage::kCarried || stage_ == Stage::kWithTheGame; }
  float seconds() const { return seconds_; }  // At this stage; with the game, since it last moved.
  MoveState state(const Body& body) const;

  // Once a tick, with the game's pose.
  Verdict review(const Body& body, Vec3 feet, bool is_on_the_ground);
  // Whether it stays where it is for this tick of `seconds`, rather than land on somebody. It does
  // for a while, at the last moment that it can.
  bool gives_way(const Body& body, bool is_its_end_taken, float seconds);
  void set_off(const Body& body);
  void hold(bool is_held) { is_held_ = is_held; }
  // Returns where its feet are after so much more time.
  Vec3 advance(float seconds);
  // Whether the next in line has room to set off the same way.
  bool has_made_room(const Body& body) const;

 private:
  bool is_at_its_start(const Body& body) const;
  float duration() const;
  Vec3 feet_after(float seconds) const;

  Passage passage_;
  Stage stage_;
  Vec3 feet_;
  Vec3 set_off_from_;
  float approach_ = 0;  // Seconds from there to the passage's start.
  float seconds_ = 0;
  float given_way_for_ = 0;
  bool is_held_ = false;
};

}  // namespace wary
