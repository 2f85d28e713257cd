#include "jobs/tactics/measures.h"

#include <algorithm>

#include "geometry/ground/exposure.h"
#include "jobs/senses/eye.h"

namespace wary {
namespace {

constexpr float kLeastRing = 0.1F;  // Metres wide. No spot is exactly on a circle.
constexpr float kLean = 1.6F;       // Radii to either side that it can bring its eyes.

Body posed(Body body, std::optional<float> height) {
  body.areas = nullptr;
  if (!height) return body;
  body.eye_height *= *height / body.height;
  body.height = *height;
  return body;
}

float share_seen(Vec3 spot, const PositionTest& test, const Asker& asker, Tracer& tracer,
                 bool may_stop) {
  const Body body = posed(asker.body, test.height);
  const Vec3 eye = asker.target->eyes();
  const auto share = [](std::uint32_t points) {
    return static_cast<float>(points) / kAllBodyPoints;
  };
  std::uint32_t seen = 0;
  for (std::uint32_t i = 0; i < kAllBodyPoints; ++i) {
    seen += is_in_sight(tracer, eye, body_point(i, body, spot, eye)) ? 1 : 0;
    const bool fails = share(seen) > test.max.value_or(1) ||
                       share(seen + kAllBodyPoints - 1 - i) < test.min.value_or(0);
    if (fails && may_stop) break;
  }
  return share(seen);
}

bool has_line_of_fire(Vec3 spot, const PositionTest& test, const Asker& asker, Tracer& tracer) {
  const Target& target = *asker.target;
  const auto sees_it_from = [&](Vec3 eye) {
    return is_in_sight(tracer, eye, target.eyes()) ||
           is_in_sight(tracer, eye, target.feet + kUp * (target.body.height / 2));
  };
  const Vec3 eye = spot + kUp * posed(asker.body, test.height).eye_height;
  if (sees_it_from(eye)) return true;
  const Vec3 lean = left_of(target.feet - spot) * (kLean * asker.body.radius);
  return std::ranges::any_of(std::array{eye + lean, eye - lean}, [&](Vec3 leaning) {
    return sees_it_from(leaning) && !tracer.blocked({eye, leaning}, Channel::kAllButSky);
  });
}

float degrees_between(Vec3 a, Vec3 b) {
  return std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)) * (180 / kPi);
}

}  // namespace

Ring Asker::ring_of(const PositionQuery& query) const {
  const float wider = std::max(kLeastRing - (query.max_distance - query.min_distance), 0.0F) / 2;
  return {query.around_target ? target->feet : feet, std::max(query.min_distance - wider, 0.0F),
          query.max_distance + wider};
}

bool is_of_the_spot(Measure measure) {
  using enum Measure;
  return measure != kRouteLength && measure != kRouteExposure && measure != kLead &&
         measure != kRandom;
}

float measure_at(Vec3 spot, const PositionTest& test, const Asker& asker, Tracer& tracer,
                 bool may_stop) {
  switch (test.measure) {
    case Measure::kDistanceToTarget:
      return glm::distance(spot, asker.target->feet);
    case Measure::kSeen:
      return share_seen(spot, test, asker, tracer, may_stop);
    case Measure::kLineOfFire:
      return has_line_of_fire(spot, test, asker, tracer) ? 1 : 0;
    case Measure::kFlank:
      return degrees_between(spot - asker.target->feet, asker.origin - asker.target->feet);
    default:
      return spot.y - asker.origin.y;
  }
}

bool still_serves(Vec3 spot, const PositionQuery& query, const Asker& asker, Tracer& tracer) {
  if (query.around_target && !asker.ring_of(query).holds(spot)) return false;
  return std::ranges::all_of(query.tests, [&](const PositionTest& test) {
    return !is_of_the_spot(test.measure) || !(test.min || test.max) ||
           passes(test, measure_at(spot, test, asker, tracer, true));
  });
}

}  // namespace wary
