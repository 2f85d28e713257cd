#include "jobs/steering/detour.h"

#include <algorithm>
#include <tuple>

namespace wary {
namespace {

constexpr int kAngles = 8;           // From an eighth of a half turn to all of it.
constexpr float kScoutInRadii = 16;  // How far along a detour to look for the obstacle's end.

struct Option {
  ClearHeading way;
  int angle;
  bool leads_past = false;
};

Vec3 sideways(Vec3 direct, Flank side) {
  const Vec3 left = left_of(direct);
  const Vec3 over = glm::cross(direct, left);
  return std::array{left, -left, over, -over}[static_cast<int>(side)];
}

std::optional<Option> narrowest(const Moment& moment, Vec3 feet, Vec3 direct, Flank side,
                                bool refine) {
  const auto heading_at = [&](float angle) {
    const float turn = kPi * angle / kAngles;
    return direct * std::cos(turn) + sideways(direct, side) * std::sin(turn);
  };
  const auto is_free = [&](float angle) {
    return moment.legs.move(feet, heading_at(angle) * probe_length(moment)).complete;
  };
  for (int angle = 1; angle <= kAngles; ++angle) {
    if (!is_free(angle)) continue;
    // Past a right angle it is backing off, and does no more of that than it must.
    float least = angle;
    for (const float less : {0.5F, 0.25F}) {
      if (refine && angle > kAngles / 2 && is_free(least - less)) least -= less;
    }
    return Option{{heading_at(least), side}, angle};
  }
  return std::nullopt;
}

// Whether the body could go some way along `heading`, and from there as far again toward `goal`.
bool leads_past(const Locomotion& legs, Vec3 feet, Vec3 heading, Vec3 goal) {
  const float scout = kScoutInRadii * legs.body().radius;
  const Vec3 out = legs.move(feet, heading * scout).feet;
  const Vec3 onward = legs.steerable(goal - out);
  const float length = std::min(scout, glm::length(onward) - 4 * legs.body().radius);
  return length > 0 && legs.move(out, glm::normalize(onward) * length).complete;
}

}  // namespace

float probe_length(const Moment& moment) {
  return std::max(1.5F * moment.legs.body().radius, moment.step_length());
}

std::optional<ClearHeading> find_detour(const Moment& moment, Vec3 feet, Vec3 goal, Flank kept,
                                        bool scout) {
  const Vec3 direct = direction_or(moment.legs.steerable(goal - feet), {1, 0, 0});
  const auto rank = [&](const Option& option) {
    return std::tuple(!option.leads_past, option.way.side != kept, option.angle);
  };
  std::optional<Option> best;
  for (int side = 0; side < (moment.legs.body().flies ? 4 : 2); ++side) {
    auto option = narrowest(moment, feet, direct, static_cast<Flank>(side), scout);
    if (!option) continue;
    option->leads_past = scout && leads_past(moment.legs, feet, option->way.heading, goal);
    if (!best || rank(*option) < rank(*best)) best = option;
  }
  if (!best) return std::nullopt;
  return best->way;
}

}  // namespace wary
