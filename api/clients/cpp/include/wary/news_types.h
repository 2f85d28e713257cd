// What News holds. A later server may send a value that an enum here does not name.
// Written by api/generate.py: edit the protos, and run that.
// clang-format off
#pragma once

#include "wary/rows.h"

namespace wary {
inline namespace client_v1 {

enum class MoveState : std::uint8_t {
  // On its way.
  kMoving = 1,
  // On its way to a hidden spot.
  kToCover = 2,
  // In cover, and staying there.
  kHidden = 3,
  // Going round an obstacle.
  kDetouring = 4,
  // Within the arrive distance; or in an escape, out of range. Of a search: it is found.
  kArrived = 5,
  // No spot gains distance or cover, or passes: time to fight.
  kCornered = 6,
  // It cannot go on.
  kBlocked = 7,
  // Its quarry or threat is gone, not known or not found.
  kNoTarget = 8,
  // Knocked back, falling, or carried by a part while stopped.
  kDrifting = 9,
  // At a door or a link: for the game, or for its turn.
  kWaiting = 10,
  // On a link, or in a jump.
  kCrossing = 11,
};

// What became of the route that find_path or PLANNER_ESCAPE asked for. From NAVMESH_PENDING on
// there is none: the NPC steers straight at its goal, or flees by the sample planner.
enum class RouteStatus : std::uint8_t {
  kNone = 0,            // None was asked for, or an escape waits for its first plan.
  kWhole = 1,           // It leads to the goal.
  kPartial = 2,         // There is no way. It ends as near the goal as it can.
  kNavmeshPending = 3,  // Its search, or the baking that this needs, is not done.
  kNoNavmesh = 4,       // There is no memory for one, or for a flyer's air.
  kOffNavmesh = 5,      // The NPC is not near it, or has no room to fly.
  kObstructed = 6,      // It could not get along its escape, or a flyer found none.
};

// Advice: only a pose from the game moves an entity.
struct Move {
  Id id = 0;                               // The NPC.
  Vec3 position{};                         // After this tick's step, collision-checked.
  Vec3 velocity{};                         // For games that move their own characters.
  Vec3 facing{};                           // Unit length.
  Vec3 goal{};                             // Its position when it has none.
  MoveState state = MoveState::kMoving;    // What it is doing.
  RouteStatus route = RouteStatus::kNone;  // What became of its route.
};

// What an NPC is waiting at, or crossing.
struct Crossing {
  Id npc = 0;          // Whose state is WAITING or CROSSING.
  std::string name{};  // The part's or the link's. Empty for a jump.
  Vec3 end{};          // Where its feet will be on the other side.
};

enum class ChangeKind : std::uint8_t {
  kGained = 1,     // Became current; for sight, once awareness reaches 1.
  kLost = 2,       // No longer current; carries the last known position.
  kForgotten = 3,  // Left memory; senses with no memory stop at LOST.
  kAttitude = 4,   // Changed sides while current.
  kEvent = 5,      // One noise heard, or one hit taken; these senses send no other kind.
};

// One change to a blackboard.
struct Change {
  // Whose blackboard changed.
  Id owner = 0;
  // Such as "sight".
  std::string key{};
  // About whom; 0 where the attitude is unspecified.
  Id subject = 0;
  // What happened.
  ChangeKind kind = ChangeKind::kGained;
  // Unspecified: there is no subject (a fall, an anonymous noise).
  Attitude attitude = Attitude::kNone;
  // Where the subject was sensed.
  Vec3 position{};
  // As in Contact.
  float strength = 0;
  // Of the noise or hit.
  std::string tag{};
  // Of the hit.
  std::optional<Id> instigator{};
};

// What an entity knows of one subject. One shape for every sense.
struct Contact {
  // Absent for a fall, or a noise from nobody.
  std::optional<Id> id{};
  // Where it was last sensed, never where it is now.
  Vec3 position{};
  // When last sensed, in units a second; 0 for noises and hits.
  Vec3 velocity{};
  // Between GAINED and LOST. Never set for noises and damage.
  bool current = false;
  // Visible share of the body (0 when unseen), loudness, or damage.
  float strength = 0;
  // 0 to 1.
  float awareness = 0;
  // The game's time.
  double sensed_at = 0;
  // Of damage.
  std::optional<Id> instigator{};
  // Of a noise or damage.
  std::string tag{};
};

// What one perception knows. Each list has current contacts first: those in view, nearest first.
// The rest, and all noises, hits and reports, are newest first. A squad's current contacts are in
// order of distance from the squad.
struct Entry {
  // As the owner's team regards them; for a squad, the member's.
  std::vector<Contact> enemies{};
  // Likewise.
  std::vector<Contact> allies{};
  // Likewise; and those with no id, or that are no entity.
  std::vector<Contact> neutrals{};
  // The game's time. Absent before the first refresh.
  std::optional<double> refreshed_at{};
};

struct Blackboard {
  Id owner = 0;                            // Whose it is.
  std::map<std::string, Entry> entries{};  // By key, such as "sight" or "surroundings_melee".
};

enum class TraceKind : std::uint8_t {
  kRay = 1,    // A line.
  kSweep = 2,  // A capsule's feet, in a straight line.
  kWalk = 3,   // A walker's feet, following the ground.
};

struct Trace {
  // A blackboard key, "step", or "flee" for any order's plan.
  std::string purpose{};
  // What moved along it.
  TraceKind kind = TraceKind::kRay;
  // Where it began.
  Vec3 start{};
  // Where it was aimed.
  Vec3 end{};
  // It did not get there.
  bool blocked = false;
  // How far it got.
  float distance = 0;
  // What it hit. Empty for a miss, or a walk that a ledge stopped.
  std::string mesh{};
  // Empty for a static mesh.
  std::string part{};
};

// The search that proposed a spot.
enum class CandidateSource : std::uint8_t {
  kHidePlane = 1,  // A flyer's floor or ceiling.
  kCorner = 2,     // The corner search.
  kSample = 3,     // The sample planner.
  kStraight = 4,   // The straight planner.
  kEscape = 5,     // The escape planner.
  kQuery = 6,      // The position query of take_position or wander.
  kSearch = 7,     // A place that a search has yet to see.
};

// Why a spot won or lost.
enum class Verdict : std::uint8_t {
  kChosen = 1,         // It is the goal.
  kOutranked = 2,      // A better spot passed first, so this one was not tested.
  kNoGround = 3,       // Nothing to stand on there.
  kExposed = 4,        // A threat would see it there.
  kUnreachable = 5,    // It cannot go there in a straight line.
  kThreatReaches = 6,  // A threat can go straight there. Escape: it would be first.
  kClaimed = 7,        // Another NPC has that cover.
  kNoGain = 8,         // No farther from the threats, or within the arrive distance.
  kPastThreat = 9,     // The way there leads by a threat.
  kBeyondLeash = 10,   // It is too far from home.
  kOnRoute = 11,       // A corner on the way to the goal. These come in order.
  kFailedTest = 12,    // A measure is outside its test's min and max.
  kOutscored = 13,     // It passes, and another spot is as good or better.
  kUnseen = 14,        // Its quarry could still be there.
};

// What one test of a position query made of a spot.
struct Reading {
  Measure measure = Measure::kDistanceToTarget;  // The test's.
  float value = 0;                               // In the measure's own unit.
  float score = 0;                               // What it adds to the spot's.
  bool passed = false;                           // It is within the test's min and max.
};

// A spot that a plan considered.
struct Candidate {
  // Of the feet.
  Vec3 position{};
  // Who proposed it.
  CandidateSource source = CandidateSource::kSample;
  // What became of it.
  Verdict verdict = Verdict::kChosen;
  // From a position query: the sum of its readings' scores.
  float score = 0;
  // From a position query: one for each test, in order.
  std::vector<Reading> readings{};
};

struct DebugLog {
  Id owner = 0;                         // The NPC.
  std::vector<Trace> traces{};          // Grouped by purpose.
  std::vector<Candidate> candidates{};  // Empty on a tick in which it made no plan.
};

struct TickStats {
  // Rays, sweeps and walks.
  std::uint64_t traces = 0;
  // Refreshes and plans that wait for a later tick.
  std::uint64_t deferred = 0;
  // Changes that did not fit this reply. They go first in the next.
  std::uint64_t changes_pending = 0;
  // Noises and hits that an entry could not hold, traced or not.
  std::uint64_t events_dropped = 0;
  // Wall-clock, from the parsed request to the filled reply.
  double compute_seconds = 0;
  // Of deferred, the flee plans and searches for routes.
  std::uint64_t plans_deferred = 0;
};

}  // namespace client_v1
}  // namespace wary
