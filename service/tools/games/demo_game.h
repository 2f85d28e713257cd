// The demo's game. A prowler walks a set route through a crowd, unless it is dragged. Each NPC
// stands looking about until the server says that it sees the prowler; then it flees, until it
// forgets.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "service/observe/floor/floor.h"
#include "service/tools/games/scripted_path.h"
#include "wary/v1/tick.pb.h"

namespace wary {

struct DemoGameOptions {
  std::size_t npcs = 40;
  double seconds = 10;
  std::uint64_t seed = 1;
};

// In Wary's frame.
class DemoGame {
 public:
  static constexpr double kHz = 30;
  static constexpr std::uint64_t kProwlerId = 1'000'000;

  struct Npc {
    bool flies;
    Stance stance;
    float glance;  // Radians that it turns each tick while it is calm.
    std::vector<Vec3> trail;
    enum class Mood : std::uint8_t { kCalm, kFleeing, kHidden, kCornered } mood = Mood::kCalm;
    bool ever_saw = false;
    bool ever_hid = false;
    bool going_home = false;  // Only while calm.
  };

  struct Event {
    enum class Kind : std::uint8_t { kSaw, kRanForCover, kHid, kCornered, kCalmed } kind;
    std::size_t npc;
    float distance;  // From the prowler.
  };

  // Throws std::runtime_error if the level has no room. Keeps no reference.
  DemoGame(const Scene& scene, const Floor& floor, const DemoGameOptions& options);

  // The profiles and the seed; the caller names the world and its level.
  v1::CreateWorldRequest world() const;
  v1::TickRequest next_request(const std::string& world);
  std::vector<Event> take(const v1::TickResponse& response);

  // Stands the prowler on the floor by `place`, if there is any, and ends its walk for good.
  void drag_prowler(const Scene& scene, const Floor& floor, Vec3 place);
  // For a game with no end: trails stop growing, and NPCs that calm down go back where they began.
  void linger();

  double time() const { return time_; }
  // By id. Fewer than were asked for, if there was no room.
  const std::vector<Npc>& npcs() const { return npcs_; }
  const std::vector<Vec3>& prowler_trail() const { return prowler_trail_; }

 private:
  void gather_crowd(Tracer& tracer, const Floor& floor, Dice& dice);
  void take_changes(const v1::Changes& changes, std::vector<Event>& events);
  void take_moves(const v1::Moves& moves, std::vector<Event>& events);
  void calm_down(std::size_t id);
  void stand_still(std::size_t id);
  Event event(Event::Kind kind, std::size_t npc) const;

  DemoGameOptions options_;
  Frame frame_;
  ScriptedPath route_;
  Stance prowler_{};
  bool dragged_ = false;
  bool lingering_ = false;
  std::vector<Vec3> prowler_trail_;
  std::vector<Npc> npcs_;
  std::vector<v1::MoveState> states_;  // By id, as last advised.
  v1::TickRequest pending_;            // Orders for the next tick.
  std::uint64_t ticks_ = 0;
  double time_ = 0;
};

}  // namespace wary
