#include "jobs/tactics/formation.h"

#include <algorithm>

#include "geometry/trace/sweep.h"
#include "jobs/tactics/ground_under.h"

namespace wary {
namespace {

constexpr float kSmoothing = 0.3F;  // Seconds. A player's poses are jerky.
constexpr float kStill = 0.3F;      // Metres a second.
// A slower leader is on the move once it has strayed so many metres, and until it is slower than
// a creep, in metres a second, or has paused for so many seconds.
constexpr float kStrayed = 0.2F;
constexpr float kCreep = 0.03F;
constexpr double kPause = 0.3;
constexpr double kBetweenSeatings = 0.5;
constexpr float kGap = 3;                // Radii from one place to the next.
constexpr std::size_t kMostSteps = 128;  // Of a trail.
constexpr float kStep = 0.7F;            // Metres between those.
constexpr float kOnTheTrail = 2;         // Metres to either side.
constexpr float kArc = radians(160);

}  // namespace

void Formation::meet(const World& world) {
  const Entities& entities = world.entities;
  const bool has_changed = roster_.call();
  const Slot leader = entities.slot_of(leader_);
  if (leader == kNoSlot || roster_.members().empty()) return;

  watch(world, leader);
  track(world, *entities.body[leader]);
  if (glm::length(horizontal(velocity_)) > kStill) {
    if (glm::dot(heading_, velocity_) < 0) next_seating_ = kBeforeTime;
    heading_ = glm::normalize(horizontal(velocity_));
  } else if (heading_ == Vec3(0)) {  // It has yet to move, so behind is where they are.
    for (const auto& member : roster_.members())
      heading_ += horizontal(entities.position[leader] - entities.position[member->slot]);
    heading_ = direction_or(heading_, {1, 0, 0});
  }
  if (has_changed || (speed_ > 0 && world.time >= next_seating_)) {
    next_seating_ = world.time + kBetweenSeatings;
    seat(entities, leader);
  }
}

void Formation::watch(const World& world, Slot leader) {
  const Body& body = *world.entities.body[leader];
  const auto steerable = [&](Vec3 offset) { return body.flies ? offset : horizontal(offset); };
  const Vec3 velocity = steerable(world.entities.velocity[leader]);
  const auto elapsed = static_cast<float>(world.time - std::exchange(time_, world.time));
  velocity_ = glm::mix(velocity, velocity_, std::exp(-elapsed / kSmoothing));
  if (glm::length(velocity) > kCreep) moved_at_ = world.time;

  Vec3 feet = world.entities.position[leader];
  const float speed = glm::length(velocity_);
  const bool creeps = speed_ > 0 ? speed > kCreep && world.time - moved_at_ < kPause
                                 : feet_ && glm::length(steerable(feet - *feet_)) > kStrayed;
  speed_ = speed > kStill || creeps ? std::max(speed, kCreep) : 0;
  const float level_speed = glm::length(horizontal(velocity_));
  level_speed_ = speed_ > 0 && level_speed > kCreep ? level_speed : 0;

  if (speed_ == 0 && feet_) feet -= steerable(feet - *feet_);
  const std::optional<Vec3> last = std::exchange(feet_, feet);
  if (last == feet) return;
  // One that keeps its height has not left the ground.
  if (!body.flies && last && last->y == feet.y && ground_.y == feet.y) {
    centre_ = ground_ = feet;
    return;
  }
  Tracer tracer(world.scene);
  ground_ = ground_under(tracer, walker_of(body), feet);
  if (std::abs(ground_.y - feet.y) < kSkin) ground_ = feet;
  centre_ = body.flies ? feet : ground_;
}

void Formation::track(const World& world, const Body& body) {
  const auto distance_to = [&](std::size_t from_last) {
    return glm::distance(centre_, trail_[trail_.size() - 1 - from_last].feet);
  };
  while (trail_.size() > 1 && distance_to(1) < distance_to(0)) {
    trail_.pop_back();
    if (!std::exchange(retraces_, true)) next_seating_ = kBeforeTime;
  }
  if (!trail_.empty() && distance_to(0) < kStep) return;
  // It may go back a little to one side of the way that it came.
  if (retraces_ && trail_.size() > 1 && distance_to(0) < kOnTheTrail &&
      distance_to(1) < distance_to(0) + kStep / 2) {
    return;
  }
  Tracer tracer(world.scene);
  const Vec3 middle = centre_ + kUp * (body.height / 2);
  const Vec3 room = left_of(trail_.empty() ? heading_ : centre_ - trail_.back().feet) *
                    (body.radius + 2 * widest_);
  const bool is_narrow = tracer.blocked({middle, middle + room}, Channel::kMovement) &&
                         tracer.blocked({middle, middle - room}, Channel::kMovement);
  if (trail_.size() == kMostSteps) trail_.erase(trail_.begin());
  trail_.push_back({centre_, is_narrow});
  retraces_ = false;
}

// Those on the trail keep the order that they stand in along it.
void Formation::line_up(const Entities& entities, float gap) {
  std::vector<std::pair<std::ptrdiff_t, Follower*>> line;  // By steps from the leader.
  for (const auto& member : roster_.members()) {
    member->retreat.reset();
    if (!retraces_) continue;
    const auto distance = [&](const Step& step) {
      return glm::distance(step.feet, entities.position[member->slot]);
    };
    const auto nearest = std::ranges::min_element(trail_, {}, distance);
    if (nearest + 1 != trail_.end() && distance(*nearest) < kOnTheTrail)
      line.emplace_back(trail_.end() - nearest, member.get());
  }
  std::ranges::stable_sort(line, {}, [](const auto& each) { return each.first; });
  float metres = 0;
  for (const auto& [steps, follower] : line) {
    metres = std::max(follower->distance, metres + gap);
    follower->retreat = metres;
  }
}

std::optional<Vec3> Formation::retreat_of(const Follower& follower) const {
  constexpr std::size_t kRoundABend = 6;  // Steps. The bend itself is open to one side.
  if (!retraces_ || !follower.retreat ||
      std::ranges::none_of(std::span(trail_).last(std::min(trail_.size(), kRoundABend)),
                           &Step::is_narrow)) {
    return std::nullopt;
  }
  Vec3 from = centre_;
  float left = *follower.retreat;
  for (auto step = trail_.rbegin() + 1; step != trail_.rend(); ++step) {
    const float length = glm::distance(from, step->feet);
    if (left < length) return glm::mix(from, step->feet, left / length);
    left -= length;
    from = step->feet;
  }
  return std::nullopt;
}

std::size_t Formation::bytes_each() const {
  return (sizeof(*this) + trail_.capacity() * sizeof(Step)) /
         std::max<std::size_t>(roster_.members().size(), 1);
}

// The nearest fill the first arc, in the order that they stand in, so few have to cross.
void Formation::seat(const Entities& entities, Slot leader) {
  struct Standing {
    Follower* follower;
    float distance;
    float bearing;
  };
  std::vector<Standing> line;
  float widest = 0;
  for (const auto& member : roster_.members()) {
    const Vec3 offset = entities.position[member->slot] - entities.position[leader];
    line.push_back({member.get(), glm::length(offset),
                    std::atan2(glm::dot(offset, left_of(-heading_)), -glm::dot(offset, heading_))});
    widest = std::max(widest, entities.body[member->slot]->radius);
  }
  const float gap = kGap * widest;
  widest_ = widest;
  line_up(entities, gap);
  std::ranges::stable_sort(line, {}, &Standing::distance);
  float file = 0;
  for (const Standing& each : line) {
    const float own = std::max(each.follower->distance, entities.body[leader]->radius + gap / 2);
    const bool is_ahead = std::abs(each.bearing) > kPi / 2;
    if (is_ahead) file = std::max(own, file + gap);
    each.follower->file = is_ahead ? file : own;
  }
  // One that has a place keeps to its arc, unless another is much nearer.
  std::ranges::stable_sort(line, {}, [](const Standing& each) {
    const float seated = each.follower->radius > 0 ? each.follower->radius : each.distance;
    return std::pair(each.follower->distance, each.distance + seated);
  });

  float radius = entities.body[leader]->radius + gap / 2;
  for (std::span rest(line); !rest.empty(); radius += gap) {
    radius = std::max(radius, rest.front().follower->distance);
    const float step = 2 * std::asin(std::min(gap / (2 * radius), 1.0F));
    std::size_t count = 1;
    while (count < rest.size() && static_cast<float>(count) * step <= kArc &&
           rest[count].follower->distance < radius + gap / 2) {
      ++count;
    }
    std::ranges::stable_sort(rest.first(count), {}, &Standing::bearing);
    for (std::size_t i = 0; i < count; ++i) {
      rest[i].follower->radius = radius;
      rest[i].follower->bearing =
          step * (static_cast<float>(i) - static_cast<float>(count - 1) / 2);
    }
    rest = rest.subspan(count);
  }
}

// Each walk goes from follower to leader. One that comes upon its own track has found a circle.
void Retinues::meet(const World& world) {
  if (!roster_.call()) return;
  struct Visit {
    Bond* bond;
    const Bond* walk = nullptr;  // By the one that it began at.
  };
  absl::flat_hash_map<Slot, Visit> visits;
  for (const auto& member : roster_.members()) {
    member->is_in_a_circle = false;
    visits[member->slot] = {member.get()};
  }
  const auto next = [&](const Visit& visit) {
    const auto found = visits.find(world.entities.slot_of(visit.bond->leader));
    return found != visits.end() ? &found->second : nullptr;
  };
  for (const auto& member : roster_.members()) {
    Visit* visit = &visits[member->slot];
    for (; visit != nullptr && visit->walk == nullptr; visit = next(*visit))
      visit->walk = member.get();
    if (visit == nullptr || visit->walk != member.get()) continue;
    while (!std::exchange(visit->bond->is_in_a_circle, true)) visit = next(*visit);
  }
}

}  // namespace wary
