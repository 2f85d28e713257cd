#include "tests/jobs/air/grid.h"

#include <queue>

namespace wary::test {

FlightGrid::FlightGrid(const Oracle& oracle, const Capsule& body, float spare, const Box& bounds,
                       float spacing)
    : origin_(bounds.min - spacing),
      spacing_(spacing),
      size_(bounds.size() / spacing + 3.0F),
      is_free_(std::size_t{1} * size_.x * size_.y * size_.z) {
  double known_room = 0;  // It changes no faster than the place does.
  for (int point = 0; point < std::ssize(is_free_); ++point) {
    const glm::ivec3 at = steps(point);
    known_room -= spacing;
    if (glm::clamp(at, glm::ivec3(1), size_ - 2) != at) {
      known_room = 0;
      continue;
    }
    if (known_room < spare) {
      const Vec3 top = feet(point) + kUp * (body.height - body.radius);
      known_room =
          oracle.clearance(feet(point) + kUp * body.radius, top, 4 * body.radius) - body.radius;
    }
    is_free_[point] = known_room >= spare;
  }
}

int FlightGrid::any_point(Dice& dice) const {
  for (;;) {
    const auto point = static_cast<int>(dice.below(is_free_.size()));
    if (is_free_[point] != 0) return point;
  }
}

std::vector<float> FlightGrid::distances_from(int point) const {
  std::vector<std::pair<int, float>> moves;
  for (int i = 0; i < 27; ++i) {
    const glm::ivec3 step(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1);
    moves.emplace_back(step.x + size_.x * (step.y + size_.y * step.z),
                       glm::length(Vec3(step)) * spacing_);
  }
  std::vector<float> distances(is_free_.size(), kInfinity);
  std::priority_queue<std::pair<float, int>> open;
  distances[point] = 0;
  for (open.emplace(0, point); !open.empty();) {
    const auto [negated, from] = open.top();
    open.pop();
    if (-negated > distances[from]) continue;
    for (const auto& [offset, length] : moves) {
      const int to = from + offset;
      if (is_free_[to] == 0 || length - negated >= distances[to]) continue;
      distances[to] = length - negated;
      open.emplace(-distances[to], to);
    }
  }
  return distances;
}

}  // namespace wary::test
