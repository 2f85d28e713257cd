#include "geometry/ground/bake/simplify.h"

#include <algorithm>

namespace wary::bake {
namespace {

constexpr float kOutward = 0.022F * kGridInARadius;
constexpr float kInward = 0.1F * kGridInARadius;
constexpr float kDeepestMitre = 0.45F * kGridInARadius;
constexpr float kRoomForAMitre = 0.5F * kGridInARadius;

using Points = std::span<const Chain::Point>;

struct Tolerance {
  float left;
  float right;
};

// The point between `first` and `last` that a straight line would miss worst, if any is too far.
std::optional<std::size_t> worst_between(Points points, std::size_t first, std::size_t last,
                                         Tolerance tolerance) {
  const Vec2 a = points[first].at;
  const Vec2 b = points[last].at;
  std::optional<std::size_t> worst;
  float most = 1;
  for (std::size_t i = first + 1; i < last; ++i) {
    const Vec2 point = points[i].at;
    const float miss = distance_to_line(a, b, point) /
                       (turn(b - a, point - a) > 0 ? tolerance.left : tolerance.right);
    if (miss <= most) continue;
    most = miss;
    worst = i;
  }
  return worst;
}

// Douglas and Peucker's method, and then each corner goes that its neighbours can do without.
Chain straighten(const Chain& chain, Tolerance tolerance) {
  const Points points = chain.points;
  std::vector<std::size_t> kept{0};
  for (std::vector<std::size_t> ends{points.size() - 1}; !ends.empty();) {
    if (const auto worst = worst_between(points, kept.back(), ends.back(), tolerance)) {
      ends.push_back(*worst);
      continue;
    }
    if (kept.size() > 1 && !worst_between(points, kept[kept.size() - 2], ends.back(), tolerance)) {
      kept.pop_back();
    }
    kept.push_back(ends.back());
    ends.pop_back();
  }
  // However small an obstacle is, it stays one.
  if (kept.size() < 4 && points.front().at == points.back().at) return chain;

  Chain simple{{}, chain.left, chain.right};
  for (std::size_t i = 0; i < kept.size(); ++i) {
    const Points run = points.subspan(kept[i], i + 1 < kept.size() ? kept[i + 1] - kept[i] + 1 : 1);
    simple.points.push_back({run[0].at, std::ranges::any_of(run, &Chain::Point::at_ledge)});
  }
  return simple;
}

// A body rounds a corner on an arc. Where there is room, the sides are run on to meet instead.
class Mitres {
 public:
  Mitres(const Chain& raw, Chain& chain, std::span<const Chain> sheet)
      : raw_(raw.points),
        points_(chain.points),
        sheet_(sheet),
        left_(chain.left),
        closed_(points_.front().at == points_.back().at && chain.points.size() > 4) {}

  Effort cut() {
    for (const float longest : {0.5F, 1.0F, 1.7F}) {
      for (std::size_t i = 1; i + (closed_ ? 1 : 2) < points_.size();) {
        if (!try_side(i, longest * kGridInARadius)) ++i;
      }
    }
    return 2 + tests_ / 12;
  }

 private:
  // Takes out the side from point `i` to the next.
  bool try_side(std::size_t i, float longest) {
    const bool wraps = i + 2 == points_.size();
    const std::array<GridPoint, 4> at{points_[i - 1].at, points_[i].at, points_[i + 1].at,
                                      points_[wraps ? 1 : i + 2].at};
    const Vec2 before = at[1] - at[0];
    const Vec2 side = at[2] - at[1];
    const Vec2 after = at[3] - at[2];
    if (glm::length(side) > longest || turn(before, side) >= 0 || turn(side, after) >= 0 ||
        turn(before, after) >= 0 || (wraps && is_a_junction(at[2]))) {
      return false;
    }
    const Vec2 tip = Vec2(at[1]) + before * (turn(side, after) / turn(before, after));
    tests_ += static_cast<Effort>(raw_.size()) / 4;
    const auto is_near = [&](const Chain::Point& point) {
      return glm::dot(Vec2(point.at) - tip, Vec2(point.at) - tip) < square(kDeepestMitre);
    };
    if (std::ranges::none_of(raw_, is_near) || !has_room(at, tip)) return false;
    points_[i + 1].at = glm::round(tip);
    if (wraps) points_[0].at = points_[i + 1].at;
    points_.erase(points_.begin() + static_cast<std::ptrdiff_t>(i));
    return true;
  }

  bool is_a_junction(GridPoint point) const {
    return std::ranges::any_of(sheet_, [&](const Chain& other) {
      return &other.points != &points_ &&
             (other.points.front().at == point || other.points.back().at == point);
    });
  }

  // Whatever else bounds the ground on the tip's side of the old line must be well away.
  bool has_room(const std::array<GridPoint, 4>& at, Vec2 tip) {
    const auto is_ours = [&](GridPoint point) { return point == at[1] || point == at[2]; };
    const auto crowds = [&](GridPoint point) {
      return twice_area(at[1], at[2], point) > 0 &&
             std::min(distance_to_line(at[1], tip, point), distance_to_line(tip, at[2], point)) <
                 kRoomForAMitre / 2;
    };
    for (const Chain& other : sheet_) {
      if (other.left != left_ && other.right != left_) continue;
      tests_ += static_cast<Effort>(other.points.size());
      for (std::size_t i = 1; i < other.points.size(); ++i) {
        const GridPoint a = other.points[i - 1].at;
        const GridPoint b = other.points[i].at;
        if (is_ours(a) || is_ours(b)) continue;
        if (twice_area(at[1], at[2], a) <= 0 && twice_area(at[1], at[2], b) <= 0) continue;
        if (distance_to_line(a, b, tip) < kRoomForAMitre || crowds(a) || crowds(b)) return false;
      }
    }
    return true;
  }

  const Points raw_;
  std::vector<Chain::Point>& points_;
  const std::span<const Chain> sheet_;
  const int left_;
  const bool closed_;
  Effort tests_ = 0;
};

}  // namespace

Chore simplify(std::span<const Chain> chains, bool exact_seams, std::vector<Chain>& simple) {
  simple.clear();
  for (const Chain& chain : chains) {
    const float seam = exact_seams || chain.right == kNextTile ? 0.5F : kGridInACell;
    simple.push_back(straighten(
        chain, chain.right == kWall ? Tolerance{kOutward, kInward} : Tolerance{seam, seam}));
    co_yield 2 + static_cast<Effort>(chain.points.size()) / 2;
  }
  for (std::size_t i = 0; i < chains.size(); ++i) {
    if (chains[i].right == kWall) co_yield Mitres(chains[i], simple[i], simple).cut();
  }
}

}  // namespace wary::bake
