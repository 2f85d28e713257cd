// What a game hears back about the orders that it gave.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "jobs/world/ids.h"
#include "jobs/world/settings.h"

namespace wary {

enum class MoveState : std::uint8_t {
  kMoving,
  kToCover,
  kHidden,
  kDetouring,
  kArrived,
  kCornered,
  kBlocked,
  kNoTarget,
  kDrifting,  // Knocked back, or carried by a part while under no orders.
  kWaiting,   // At a door or a link.
  kCrossing,  // On a link, or in a jump.
};

// What became of the route that find_path or the escape planner was asked for. From kNavmeshPending
// on there is none: the NPC makes straight for its goal, or flees by the sample planner.
enum class RouteStatus : std::uint8_t {
  kNone,  // None was asked for.
  kWhole,
  kPartial,  // It ends short of the goal.
  kNavmeshPending,
  kNoNavmesh,
  kOffNavmesh,
  kObstructed,  // An escape: the NPC could not get along its route, or a flyer found none.
};

// Advice: only a pose from the game moves an entity.
struct Move {
  EntityId id = 0;
  Vec3 position{0};  // After this tick's step, collision-checked.
  Vec3 velocity{0};  // Its own, without that of a part it rides.
  Vec3 facing{0};
  Vec3 goal{0};  // Its position, when it has none.
  MoveState state = MoveState::kMoving;
  RouteStatus route = RouteStatus::kNone;
};

// What an NPC is waiting at, or crossing.
struct CrossingNews {
  EntityId npc = 0;
  std::string name;  // Empty for a jump.
  Vec3 end{0};
};

// A tick's moves, as the columns that go on the wire.
struct Moves {
  std::vector<EntityId> ids;
  std::vector<Vec3> positions;
  std::vector<Vec3> velocities;
  std::vector<Vec3> facings;
  std::vector<Vec3> goals;
  std::vector<MoveState> states;
  std::vector<RouteStatus> routes;
  std::vector<CrossingNews> crossings;  // Not a column: only for those in those two states.

  std::size_t size() const { return ids.size(); }
  bool empty() const { return ids.empty(); }

  void resize(std::size_t rows) {
    const auto each = [rows](auto&... columns) { (columns.resize(rows), ...); };
    each(ids, positions, velocities, facings, goals, states, routes);
  }

  Move operator[](std::size_t row) const {
    return {ids[row],   positions[row], velocities[row], facings[row],
            goals[row], states[row],    routes[row]};
  }
  void set(std::size_t row, const Move& move) {
    ids[row] = move.id;
    positions[row] = move.position;
    velocities[row] = move.velocity;
    facings[row] = move.facing;
    goals[row] = move.goal;
    states[row] = move.state;
    routes[row] = move.route;
  }
};

// What one test of a position query made of a spot.
struct Reading {
  Measure measure;
  float value;
  float score;  // What it adds to the spot's.
  bool passed;
};

// A spot that a plan considered.
struct Candidate {
  enum class Source : std::uint8_t {
    kHidePlane,
    kCorner,
    kSample,
    kStraight,
    kEscape,
    kQuery,
    kSearch
  };
  enum class Verdict : std::uint8_t {
    kChosen,
    kOutranked,      // A better spot passed first, so this one was not tested.
    kNoGround,       // Nothing to stand on there.
    kExposed,        // A threat would see it there.
    kUnreachable,    // It cannot go there in a straight line.
    kThreatReaches,  // A threat can go there in a straight line.
    kClaimed,        // Another NPC has that cover.
    kNoGain,         // No farther from the threats, or within the arrive distance.
    kPastThreat,     // The way there leads by a threat.
    kBeyondLeash,
    kOnRoute,  // A corner on the way to the goal.
    kFailedTest,
    kOutscored,  // It passes every test.
    kUnseen,     // The quarry of a search could still be there.
  };

  Vec3 position{0};
  Source source = Source::kSample;
  Verdict verdict = Verdict::kOutranked;
  float score = 0;
  std::vector<Reading> readings;  // One for each test, from a position query.
};

}  // namespace wary
