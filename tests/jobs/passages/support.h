#pragma once

#include <algorithm>

#include "jobs/queries/queries.h"
#include "service/tools/games/oracle.h"
#include "tests/jobs/game.h"

namespace wary::test {

inline query::FoundPath path_of(const Game& game, const Body& body, Vec3 start, Vec3 goal) {
  return query::find_path({game.simulation, body}, {&start, 1}, {&goal, 1})[0];
}

inline std::size_t ticks_in(const std::vector<Move>& trail, MoveState state) {
  return std::ranges::count(trail, state, &Move::state);
}

inline bool have_all_arrived(Game& game, EntityId count, double seconds) {
  for (game.tick(); game.simulation.time() < seconds; game.tick()) {
    EntityId id = 0;
    while (id < count && game.move(id).state == MoveState::kArrived) ++id;
    if (id == count) return true;
  }
  return false;
}

// How far a trail ever puts the body's head or the middle of its trunk into the level.
inline double deepest_dent(const Oracle& oracle, const Body& body, const std::vector<Move>& trail) {
  double deepest = 0;
  for (const Move& move : trail) {
    const Vec3 top = move.position + kUp * (body.height - body.radius);
    const Vec3 bottom = move.position + kUp * (body.step_height + body.radius + 0.05F);
    deepest = std::max(deepest, body.radius - oracle.clearance(bottom, top, body.radius));
  }
  return deepest;
}

}  // namespace wary::test
