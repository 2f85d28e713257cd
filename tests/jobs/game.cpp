#include "tests/jobs/game.h"

namespace wary::test {

std::vector<Move> rows_of(const Moves& moves) {
  std::vector<Move> rows(moves.size());
  for (std::size_t row = 0; row < rows.size(); ++row) rows[row] = moves[row];
  return rows;
}

void Game::spawn(EntityId id, const std::string& profile, Team team, Vec3 position, Vec3 facing) {
  add(&TickInput::spawns, {id, profile, team, position, glm::normalize(facing)});
  positions_[id] = position;
}

void Game::pose(EntityId id, Vec3 position, Vec3 facing) {
  next.poses.add(id, position, direction_or(facing, Vec3(0)));
  positions_[id] = position;
}

const TickOutput& Game::tick() {
  next.time = simulation.time() ? *simulation.time() + tick_seconds : 0;
  const TickOutput& output = simulation.tick(next);
  next = {};
  for (const Move& move : rows_of(output.moves)) {
    pose(move.id, move.position, move.facing);
    trails_[move.id].push_back(move);
  }
  return output;
}

void Game::run(double seconds) {
  if (!simulation.time()) tick();
  for (long i = std::lround(seconds / tick_seconds); i > 0; --i) tick();
}

double Game::run_until(EntityId npc, MoveState state, double most) {
  if (!simulation.time()) tick();
  for (int ticks = 1; ticks * tick_seconds <= most; ++ticks) {
    tick();
    if (!trail(npc).empty() && move(npc).state == state) return ticks * tick_seconds;
  }
  return kInfinity;
}

}  // namespace wary::test
