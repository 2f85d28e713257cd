// Measures of an NPC's trail.
#pragma once

#include <algorithm>
#include <span>

#include "jobs/world/moves.h"

namespace wary::test {

inline float degrees_between(Vec3 a, Vec3 b) {
  return std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)) * 180 / kPi;
}

inline Box bounds_of(std::span<const Move> trail) {
  Box box;
  for (const Move& move : trail) box.add(move.position);
  return box;
}

inline float length_of(std::span<const Move> trail) {
  float length = 0;
  for (std::size_t i = 1; i < trail.size(); ++i)
    length += glm::distance(trail[i - 1].position, trail[i].position);
  return length;
}

inline long count_state(std::span<const Move> trail, MoveState state) {
  return std::count_if(trail.begin(), trail.end(),
                       [&](const Move& move) { return move.state == state; });
}

// How often `property` differs from one move to the next.
template <class T>
int count_switches(std::span<const Move> trail, T Move::*property) {
  int switches = 0;
  for (std::size_t i = 1; i < trail.size(); ++i)
    switches += trail[i].*property != trail[i - 1].*property ? 1 : 0;
  return switches;
}

}  // namespace wary::test
