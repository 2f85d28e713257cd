// One prey and one hunter on a grid, solved by working backwards from capture over every pair of
// cells and either's turn. It shares nothing with the planner or the navmesh.
//
// The prey moves first, for half a second, and then the hunter, who has seen where it went. Each
// may go anywhere within its reach, straight or round one corner. A reach is ten cells or so, which
// keeps speeds nearly the same in every direction.
#pragma once

#include <cstdint>
#include <vector>

#include "geometry/vec.h"

namespace wary::bench {

// A walled floor from the origin to `size`, with blocks on it.
struct Yard {
  Vec2 size;
  std::vector<Box> blocks;
};

class Pursuit {
 public:
  static constexpr float kTurn = 0.5F;    // Seconds.
  static constexpr float kSpeed = 4;      // The prey's. Both have the default body.
  static constexpr float kCatch = 1.05F;  // Metres between their middles.

  Pursuit(const Yard& yard, float pace);

  bool has_room_at(Vec2 point) const;
  // With the best play on both sides. Infinite if the prey is never caught.
  float longest_survival(Vec2 prey, Vec2 hunter) const;
  // Where a perfect hunter makes for next, if the prey is about to be at `prey`.
  Vec2 best_move(Vec2 prey, Vec2 hunter) const;

 private:
  using Cell = std::uint32_t;
  static constexpr std::uint8_t kNever = 255;

  struct Move {
    Cell to;
    Vec2 first;  // The corner that it goes round, or else its end.
  };

  bool is_clear(Vec2 from, Vec2 to) const;
  std::vector<Move> moves_from(Vec2 from, float reach) const;
  Cell cell_at(Vec2 point) const;
  std::uint8_t& turns(Cell prey, Cell hunter) { return turns_[prey * cells_.size() + hunter]; }
  std::uint8_t turns(Cell prey, Cell hunter) const { return turns_[prey * cells_.size() + hunter]; }
  void solve();

  Vec2 size_;
  std::vector<Box> blocks_;  // Grown by a body's radius.
  float hunters_reach_;
  std::vector<Vec2> corners_;
  std::vector<Vec2> cells_;
  std::vector<std::uint8_t> turns_;  // Until capture, with the prey to move.
};

}  // namespace wary::bench
