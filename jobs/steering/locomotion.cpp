#include "jobs/steering/locomotion.h"

#include <algorithm>

#include "geometry/ground/footwork.h"
#include "geometry/trace/sweep.h"
#include "geometry/walk/fly.h"
#include "geometry/walk/swim.h"

namespace wary {
namespace {

struct Bump {
  float fraction;
  Vec3 normal;
};

// Bodies meet as upright cylinders. Those that overlap already may move any way but closer; and any
// way at all from the middle of a pile, where every way is closer to someone.
std::optional<Bump> bump_near(const Capsule& own, Vec3 feet, Vec3 offset, const Bystander& other) {
  const Vec3 apart = horizontal(feet - other.feet);
  const Vec3 across = horizontal(offset);
  const float closing = -glm::dot(apart, across);
  const float outside = length_squared(apart) - square(own.radius + other.capsule.radius);
  const bool piled =
      length_squared(apart) < square((own.radius + other.capsule.radius) / 2) &&
      std::abs(feet.y - other.feet.y) < std::min(own.height, other.capsule.height) / 2;
  if (piled) return std::nullopt;

  // When, as fractions of the move, they are level with each other, and when side by side.
  const float below = other.feet.y - own.height - feet.y;
  const float above = other.feet.y + other.capsule.height - feet.y;
  glm::vec2 level{-kInfinity, kInfinity};
  if (offset.y != 0) {
    level = (offset.y > 0 ? glm::vec2(below, above) : glm::vec2(above, below)) / offset.y;
  } else if (below >= 0 || above <= 0) {
    return std::nullopt;
  }
  glm::vec2 beside{-kInfinity, kInfinity};
  if (const float speed_squared = length_squared(across); speed_squared > 1e-12F) {
    const float discriminant = square(closing) - speed_squared * outside;
    if (discriminant <= 0) return std::nullopt;
    beside = (closing + glm::vec2(-1, 1) * std::sqrt(discriminant)) / speed_squared;
  } else if (outside >= 0) {
    return std::nullopt;
  }

  const float enter = std::max(level.x, beside.x);
  if (enter >= 1 || std::min(level.y, beside.y) <= std::max(enter, 0.0F)) return std::nullopt;
  if (enter < 0 && closing <= 1e-3F * glm::length(across)) return std::nullopt;
  if (enter >= 0 && level.x > beside.x) return Bump{enter, offset.y > 0 ? -kUp : kUp};
  const float fraction = std::max(enter, 0.0F);
  return Bump{fraction, direction_or(apart + across * fraction, {1, 0, 0})};
}

// Most are well off its line.
inline std::optional<Bump> bump(const Capsule& own, Vec3 feet, Vec3 offset,
                                const Bystander& other) {
  const Vec2 to_other = flat(other.feet - feet);
  const Vec2 miss = to_other - flat(offset) * nearest_along(Vec2(0), flat(offset), to_other);
  if (glm::dot(miss, miss) > 1.01F * square(own.radius + other.capsule.radius)) return std::nullopt;
  return bump_near(own, feet, offset, other);
}

}  // namespace

Locomotion Locomotion::of(const Body& other) const {
  const bool alike = !other.flies && walker_of(other) == walker_of(*body_);
  return {*tracer_, other, {}, alike ? footwork_ : nullptr};
}

Walker Locomotion::walker(bool is_wary) const {
  Walker walker = walker_of(*body_);
  if (is_wary) walker.drop_height = std::min(walker.drop_height, walker.step_height);
  return walker;
}

std::optional<Tolls::Barrier> Locomotion::barrier_on(const Segment& way) const {
  return Tolls(*body_->areas, *tracer_->scene().volumes().zones(), capsule_of(*body_),
               box_around(way.start, way.end))
      .barrier(way, least_barred_cost_);
}

bool Locomotion::is_barred(Vec3 spot, float margin) const {
  return heeds_zones() && Tolls(*body_->areas, *tracer_->scene().volumes().zones(),
                                capsule_of(*body_), {spot, spot}, {margin, 0})
                                  .find(spot, least_barred_cost_) != nullptr;
}

// `go(offset)` moves among the level alone.
template <class Go>
Progress Locomotion::keep_out(Vec3 feet, Vec3 offset, const Go& go) const {
  if (is_a_fish(*body_) && !is_under_water(tracer_->scene().waters(), capsule_of(*body_), feet)) {
    return {feet};
  }
  const Progress progress = go(offset);
  const auto barrier = heeds_zones() ? barrier_on({feet, progress.feet}) : std::nullopt;
  if (!barrier) return progress;
  const Vec3 way = steerable(progress.feet - feet);
  const float room = barrier->share * glm::length(way) - kSkin;
  return {room > 0 ? go(direction_or(way, Vec3(0)) * room).feet : feet, false,
          direction_or(steerable(barrier->normal), Vec3(0))};
}

Progress Locomotion::travel(Vec3 feet, Vec3 offset, bool trial) const {
  return keep_out(feet, offset, [&](Vec3 by) {
    if (body_->flies) return fly(*tracer_, capsule_of(*body_), feet, by);
    if (footwork_ == nullptr) return walk(*tracer_, walker(is_wary_), feet, by);
    return trial ? footwork_->try_walk(*tracer_, walker(is_wary_), feet, by)
                 : footwork_->step(*tracer_, walker(is_wary_), feet, by);
  });
}

Advance Locomotion::advance(Vec3 feet, Vec3 offset, bool trial) const {
  offset = steerable(offset);
  const Vec3 direction = direction_or(offset, Vec3(0));
  Bump first{1, Vec3(0)};
  const Bystander* blocker = nullptr;
  for (const Bystander& other : bystanders_) {
    if (trial && is_leaving(other, direction)) continue;
    const auto met = bump(capsule_of(*body_), feet, offset, other);
    if (!met || met->fraction >= first.fraction) continue;
    first = *met;
    blocker = &other;
  }
  if (blocker != nullptr) {
    const float room = first.fraction * glm::length(offset) - kSkin;
    if (room <= 0) return {{feet, false, first.normal}, blocker};
    offset = direction * room;
  }

  const Progress progress = travel(feet, offset, trial);
  if (blocker == nullptr || !progress.complete) return {progress};
  return {{progress.feet, false, first.normal}, blocker};
}

Vec3 Locomotion::shuffle(Vec3 feet, Vec3 offset) const {
  offset = steerable(offset);
  for (const Bystander& other : bystanders_) {
    const auto met = bump(capsule_of(*body_), feet, offset, other);
    if (met)
      offset -= steerable(met->normal) * (glm::dot(offset, met->normal) * (1 - met->fraction));
  }
  const Walker wary = walker(true);
  for (int slides = 0; slides < 3 && offset != Vec3(0); ++slides) {
    const Progress progress = keep_out(feet, offset, [&](Vec3 by) {
      const auto stroll =
          footwork_ != nullptr ? footwork_->shuffle(*tracer_, feet, by) : std::nullopt;
      if (stroll) return *stroll;
      return body_->flies ? fly(*tracer_, wary.capsule, feet, by) : walk(*tracer_, wary, feet, by);
    });
    const Vec3 rest = offset - steerable(progress.feet - feet);
    feet = progress.feet;
    const Vec3 normal = direction_or(steerable(progress.normal), Vec3(0));
    if (progress.complete || normal == Vec3(0)) break;
    offset = rest - normal * (1.01F * std::min(glm::dot(rest, normal), 0.0F));
    if (length_squared(offset) < square(0.05F) * length_squared(rest)) break;
  }
  return feet;
}

bool Locomotion::meets_body(Vec3 feet, Vec3 offset) const {
  const Vec3 direction = direction_or(offset, Vec3(0));
  return std::any_of(bystanders_.begin(), bystanders_.end(), [&](const Bystander& other) {
    return !is_leaving(other, direction) && bump(capsule_of(*body_), feet, offset, other);
  });
}

bool Locomotion::reaches(Vec3 feet, Vec3 spot) const {
  const Progress progress = travel(feet, spot - feet, true);
  return progress.complete && std::abs(progress.feet.y - spot.y) < body_->height / 2;
}

bool Locomotion::is_on_course(Vec3 feet, Vec3 spot) const {
  return (footwork_ == nullptr || footwork_->leads_to(*tracer_, walker_of(*body_), feet, spot)) &&
         !is_barred({feet, spot});
}

Advance Moment::move(Vec3 feet, Vec3 offset) const {
  offset = legs.steerable(offset);
  const Vec3 size = glm::abs(legs.steerable(feet));
  const float least =
      2 * std::numeric_limits<float>::epsilon() * std::max({size.x, size.y, size.z});
  constexpr float kUnnoticed = 0.001F;  // Of a move.
  if (square(least) < square(kUnnoticed) * length_squared(offset)) return legs.move(feet, offset);

  // A move that floats can hardly show has no true direction, so a longer one says what is ahead.
  if (least > kGraze && length_squared(offset) < square(least)) {
    Advance ahead = legs.move(feet, direction_or(offset, Vec3(0)) * least);
    ahead.feet = feet;
    if (!ahead.complete) return ahead;
  }
  const Vec3 wanted = offset + rounded_off;
  const Vec3 shown = (feet + wanted) - feet;
  const Advance advance = legs.move(feet, shown);
  if (advance.complete) rounded_off = wanted - shown;
  return advance;
}

Vec3 Locomotion::ease_out(Vec3 feet) const {
  if (const auto footing =
          footwork_ != nullptr ? footwork_->footing(tracer_->scene(), feet) : std::nullopt) {
    return *footing;
  }
  if (!body_->flies) return wary::ease_out(*tracer_, walker_of(*body_), feet);
  const Capsule capsule = capsule_of(*body_);
  return wary::ease_out(*tracer_, capsule,
                        into_its_element(*tracer_, capsule, is_a_fish(*body_), feet));
}

}  // namespace wary
