#include "tests/bench/pursuit.h"

#include <algorithm>
#include <bit>

namespace wary::bench {
namespace {

constexpr float kCell = 0.2F;
constexpr float kRadius = 0.5F;
constexpr float kSlack = 1e-3F;

// A set of cells.
struct Cells {
  explicit Cells(std::size_t count) : words((count + 63) / 64) {}

  void add(std::size_t cell) { words[cell / 64] |= std::uint64_t{1} << cell % 64; }
  void add(const Cells& other) {
    for (std::size_t i = 0; i < words.size(); ++i) words[i] |= other.words[i];
  }
  void keep(const Cells& other) {
    for (std::size_t i = 0; i < words.size(); ++i) words[i] &= other.words[i];
  }

  std::vector<std::uint64_t> words;
};

}  // namespace

Pursuit::Pursuit(const Yard& yard, float pace)
    : size_(yard.size), hunters_reach_(pace * kSpeed * kTurn) {
  for (const Box& block : yard.blocks) blocks_.push_back(block.grown(Vec3(kRadius)));
  for (const auto& [min, max] : blocks_) {
    for (const Vec2 corner : {flat(min), flat(max), Vec2(min.x, max.z), Vec2(max.x, min.z)}) {
      if (has_room_at(corner)) corners_.push_back(corner);
    }
  }
  const glm::ivec2 count = (size_ - 2 * kRadius + kSlack) / kCell + 1.0F;
  for (int i = 0; i < count.x * count.y; ++i) {
    const Vec2 point = Vec2(i % count.x, i / count.x) * kCell + kRadius;
    if (has_room_at(point)) cells_.push_back(point);
  }
  solve();
}

bool Pursuit::has_room_at(Vec2 point) const {
  const Vec2 room = glm::min(point, size_ - point);
  return std::min(room.x, room.y) >= kRadius - kSlack && is_clear(point, point);
}

bool Pursuit::is_clear(Vec2 from, Vec2 to) const {
  return std::ranges::none_of(blocks_, [&](const Box& block) {
    const Vec2 half = flat(block.size()) / 2.0F - kSlack;
    const Vec2 middle = (from + to) / 2.0F - flat(block.centre());
    const Vec2 along = (to - from) / 2.0F;
    const Vec2 span = glm::abs(along);
    return std::abs(middle.x) < half.x + span.x && std::abs(middle.y) < half.y + span.y &&
           std::abs(turn(middle, along)) <= half.x * span.y + half.y * span.x;
  });
}

std::vector<Pursuit::Move> Pursuit::moves_from(Vec2 from, float reach) const {
  std::vector<Move> moves;
  for (Cell cell = 0; cell < cells_.size(); ++cell) {
    const Vec2 to = cells_[cell];
    if (glm::distance(from, to) > reach + kSlack) continue;
    if (is_clear(from, to)) {
      moves.push_back({cell, to});
      continue;
    }
    const auto corner = std::ranges::find_if(corners_, [&](Vec2 at) {
      return glm::distance(from, at) + glm::distance(at, to) <= reach + kSlack &&
             is_clear(from, at) && is_clear(at, to);
    });
    if (corner != corners_.end()) moves.push_back({cell, *corner});
  }
  return moves;
}

Pursuit::Cell Pursuit::cell_at(Vec2 point) const {
  const auto distance = [&](Vec2 cell) { return glm::dot(cell - point, cell - point); };
  return std::ranges::min_element(cells_, {}, distance) - cells_.begin();
}

void Pursuit::solve() {
  const std::size_t count = cells_.size();
  turns_.assign(count * count, kNever);
  std::vector<std::vector<Move>> preys_moves;
  std::vector<Cells> hunters_moves(count, Cells(count));
  // By the prey's cell: the hunter's cells from which it is lost, with either to move.
  std::vector<Cells> lost(count, Cells(count));
  std::vector<Cells> lost_to_a_move = lost;
  for (Cell cell = 0; cell < count; ++cell) {
    preys_moves.push_back(moves_from(cells_[cell], kSpeed * kTurn));
    for (const Move& move : moves_from(cells_[cell], hunters_reach_))
      hunters_moves[cell].add(move.to);
    for (const Move& move : moves_from(cells_[cell], kCatch)) lost[cell].add(move.to);
  }
  std::vector<Cells> known(count, Cells(count));
  for (std::uint8_t round = 0; round < kNever; ++round) {
    bool has_news = false;
    for (Cell prey = 0; prey < count; ++prey) {
      for (std::size_t i = 0; i < known[prey].words.size(); ++i) {
        for (std::uint64_t news = lost[prey].words[i] & ~known[prey].words[i]; news != 0;
             news &= news - 1) {
          const Cell hunter = i * 64 + std::countr_zero(news);
          turns(prey, hunter) = round;
          lost_to_a_move[prey].add(hunters_moves[hunter]);
          has_news = true;
        }
      }
      known[prey].add(lost[prey]);
    }
    if (!has_news) return;
    for (Cell prey = 0; prey < count; ++prey) {
      lost[prey] = lost_to_a_move[prey];
      for (const Move& move : preys_moves[prey]) lost[prey].keep(lost_to_a_move[move.to]);
    }
  }
}

// Capture comes half way through the last turn, on average.
float Pursuit::longest_survival(Vec2 prey, Vec2 hunter) const {
  const std::uint8_t left = turns(cell_at(prey), cell_at(hunter));
  return left == kNever ? kInfinity : std::max(0.0F, (static_cast<float>(left) - 0.5F) * kTurn);
}

Vec2 Pursuit::best_move(Vec2 prey, Vec2 hunter) const {
  const Cell quarry = cell_at(prey);
  const auto rank = [&](const Move& move) {
    return std::pair(turns(quarry, move.to), glm::distance(cells_[move.to], prey));
  };
  const Move best = std::ranges::min(moves_from(hunter, hunters_reach_), {}, rank);
  return best.first == hunter ? cells_[best.to] : best.first;
}

}  // namespace wary::bench
