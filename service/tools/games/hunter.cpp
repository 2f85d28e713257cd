#include "service/tools/games/hunter.h"

#include <algorithm>

#include "geometry/ground/route_search.h"
#include "geometry/walk/fly.h"

namespace wary {
namespace {

constexpr int kTicksARoute = 3;
constexpr float kLongestLead = 2;  // Seconds.
constexpr int kLeads = 8;

}  // namespace

// The first place on the quarry's present line that it could be at in time, as the crow flies.
// Failing that, it leads by as long as it would take to get to where the quarry is now.
Vec3 Hunter::aim_at(Tracer& tracer, Vec3 quarry, Vec3 velocity) const {
  if (!heads_off_) return quarry;
  const auto place = navmesh_->locate(quarry, {body_.radius, body_.height / 2, body_.height / 2});
  const auto after = [&](float seconds) {
    if (body_.flies) return fly(tracer, capsule_of(body_), quarry, velocity * seconds).feet;
    return place ? navmesh_->walk(*place, velocity * seconds).place.point : quarry;
  };
  for (int lead = 0; lead <= kLeads; ++lead) {
    const float seconds = kLongestLead * static_cast<float>(lead) / kLeads;
    const Vec3 spot = after(seconds);
    if (glm::distance(feet_, spot) - 2 * body_.radius <= body_.speed * seconds) return spot;
  }
  const float gap = glm::distance(feet_, quarry) - 2 * body_.radius;
  return after(std::min(gap / body_.speed, kLongestLead));
}

void Hunter::run_to(Tracer& tracer, Vec3 aim, Vec3 quarry, float metres) {
  if (ticks_++ % kTicksARoute == 0) {
    RouteSearch search(*navmesh_, feet_, aim);
    while (!search.is_done() && search.missing().empty()) search.run(1'000'000);
    const std::vector<Vec3>& points = search.path().points;
    if (!points.empty()) route_.assign(points.rbegin(), points.rend());
  }
  const Walker walker = walker_of(body_);
  for (; !route_.empty() && metres > 0; route_.pop_back()) {
    const float left = glm::distance(flat(feet_), flat(route_.back()));
    if (left > metres) {
      const Vec3 on = feet_ + horizontal(route_.back() - feet_) * (metres / left);
      feet_ =
          ground_near(tracer, walker, on, body_.step_height + metres, body_.drop_height + metres)
              .value_or(on);
      return;
    }
    metres -= left;
    feet_ = route_.back();
  }
  // Where its route falls short, it gropes on.
  feet_ =
      walk(tracer, walker, feet_, direction_or(horizontal(quarry - feet_), Vec3(0)) * metres).feet;
}

// Straight if it can, and otherwise to the newest point of the trail that it can, so it cuts every
// corner.
void Hunter::fly_to(Tracer& tracer, Vec3 aim, Vec3 quarry, std::span<const Vec3> trail,
                    float metres) {
  const auto reaches = [&](Vec3 spot) {
    return fly(tracer, capsule_of(body_), feet_, spot - feet_).complete;
  };
  if (reaches(quarry)) {
    crumb_ = trail.size() - 1;
    if (!reaches(aim)) aim = quarry;
  } else {
    while (crumb_ + 1 < trail.size() &&
           (reaches(trail[crumb_ + 1]) || glm::distance(feet_, trail[crumb_]) < body_.radius)) {
      ++crumb_;
    }
    aim = trail[crumb_];
  }
  const float length = glm::distance(feet_, aim);
  if (length > 0) feet_ += (aim - feet_) * std::min(metres / length, 1.0F);
}

void Hunter::hunt(Tracer& tracer, Vec3 quarry, Vec3 velocity, std::span<const Vec3> trail,
                  float seconds) {
  const Vec3 aim = aim_at(tracer, quarry, velocity);
  const float metres = body_.speed * seconds;
  body_.flies ? fly_to(tracer, aim, quarry, trail, metres) : run_to(tracer, aim, quarry, metres);
}

}  // namespace wary
