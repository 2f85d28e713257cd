#include "geometry/ground/footwork.h"

#include <algorithm>

#include "geometry/trace/sweep.h"

namespace wary {
namespace {

constexpr float kBeside = 0.6F;     // Radii from the navmesh that the capsule can be.
constexpr float kBrushing = 0.1F;   // Radii from it that a shuffle may start.
constexpr float kHovering = 0.1F;   // Of its height. A game's own character may float a little.
constexpr float kGettingOn = 1.5F;  // Radii.

enum Slot : std::uint8_t { kHome, kStart, kEnd };

// Whether uneven ground has a side within a cell of the place, for which `holds(kind, from, to)`.
template <class Holds>
bool is_by_a_side(const Navmesh& navmesh, const Place& place, const Holds& holds) {
  const Polygon& polygon = *place.polygon;
  for (std::uint32_t i = 0; !polygon.is_level() && i < polygon.side_count; ++i) {
    const Vec3 a = polygon.corner(i);
    const Vec3 b = polygon.corner(i + 1);
    if (holds(polygon.sides()[i].kind, a, b) &&
        distance_to_line(flat(a), flat(b), flat(place.point)) < navmesh.tiling().cell()) {
      return true;
    }
  }
  return false;
}

// Where a step ends at a wall or a ledge, the navmesh's edge joins two heights, and may take in a
// sliver of the lower floor on which there is no room to stand.
bool is_by_a_steps_end(const Navmesh& navmesh, const Place& place) {
  return is_by_a_side(navmesh, place, [&](Side::Kind kind, Vec3 a, Vec3 b) {
    return kind != Side::Kind::kBorder &&
           std::abs(a.y - b.y) > navmesh.gait().gradient() / 2 * glm::distance(flat(a), flat(b));
  });
}

// So may a level edge, by less.
bool is_by_a_level_ledge(const Navmesh& navmesh, const Place& place) {
  return is_by_a_side(navmesh, place, [&](Side::Kind kind, Vec3 a, Vec3 b) {
    return kind == Side::Kind::kLedge && a.y == b.y && a.y == place.point.y;
  });
}

}  // namespace

Footwork::Footwork(const Ground& ground, const Furniture& furniture, const Foothold& last)
    : ground_(&ground), furniture_(&furniture) {
  if (last.revision == ground.navmesh().revision()) known_[kEnd] = {last.place.point, last.place};
}

Foothold Footwork::foothold(Vec3 feet) const {
  for (const Known& known : known_) {
    if (known.feet == feet && known.is_on_it() && known.nearest.point == feet) {
      return {known.nearest, ground_->navmesh().revision()};
    }
  }
  return {};
}

const Footwork::Known& Footwork::find(Vec3 feet) {
  Known& found = known_[known_[kHome].feet.x == kInfinity ? kHome : kStart];
  if (known_[kHome].feet == feet) return known_[kHome];
  if (known_[kStart].feet == feet) return known_[kStart];
  if (known_[kEnd].feet == feet) return found = known_[kEnd];

  const Navmesh& navmesh = ground_->navmesh();
  const auto [radius, height] = navmesh.walker().capsule;
  const TileKey key = navmesh.tiling().key_at(feet);
  if (navmesh.tile(key) == nullptr) {
    ground_->want(key, Ground::kUseful);
    return found = {feet};
  }
  const Reach reach{kBeside * radius, kHovering * height,
                    std::min(navmesh.gait().rise(), height / 2)};
  return found = {feet, navmesh.locate(feet, reach).value_or(Place())};
}

bool Footwork::is_disturbed(const Scene& scene, const Segment& path) const {
  if (!furniture_->has_moving_parts() && !ground_->has_stale_tiles()) return false;
  const Navmesh& navmesh = ground_->navmesh();
  const float cell = navmesh.tiling().cell();
  const Box around = navmesh.gait().surroundings(path).grown(Vec3(cell));
  return furniture_->is_moving_by(scene, around, path, navmesh.walker().capsule.radius + cell) ||
         ground_->is_stale_in(around);
}

std::optional<Vec3> Footwork::footing(const Scene& scene, Vec3 feet) {
  const Known& known = find(feet);
  if (!known.is_on_it() || is_disturbed(scene, {feet, feet})) return std::nullopt;
  const Place place = known.nearest;
  if (std::abs(place.point.y - feet.y) <= kGraze) return feet;
  known_[kEnd] = {place.point, place};
  return place.point;
}

std::optional<Vec3> Footwork::out_of_a_door(Tracer& tracer, const Walker& walker, Vec3 feet) const {
  const Navmesh& navmesh = ground_->navmesh();
  const Furnishing& parts = navmesh.furnishing(navmesh.tiling().key_at(feet));
  if (parts.gates.empty() || is_disturbed(tracer.scene(), {feet, feet})) return std::nullopt;
  for (std::size_t i = 0; i < parts.gates.size(); ++i) {
    const Gate& gate = parts.gates[i];
    const Vec2 offset = flat(feet) - gate.centre;
    const float through = turn(gate.along, offset);
    if (std::abs(glm::dot(gate.along, offset)) > gate.half_size.x ||
        std::abs(through) > gate.half_size.y + kSkin || gate.top < feet.y + navmesh.gait().rise() ||
        gate.bottom > feet.y + walker.capsule.height / 2 ||
        !tracer.scene().part(parts.gate_parts[i]).enabled) {
      continue;
    }
    const float clear = std::copysign(gate.half_size.y + walker.capsule.radius + kSkin, through);
    const Vec2 way = Vec2(-gate.along.y, gate.along.x) * (clear - through);
    return carry(tracer, walker, feet, at_height(way, 0), parts.gate_parts[i]);
  }
  return std::nullopt;
}

std::optional<Progress> Footwork::stroll(Tracer& tracer, const Known& from, Vec3 offset,
                                         bool whole_only) {
  using End = Stroll::End;
  const Vec3 feet = from.feet;
  const Vec3 to = feet + horizontal(offset);
  const Stroll stroll =
      ground_->navmesh().walk(from.nearest, from.is_on_it() ? offset : to - from.nearest.point);
  if (stroll.end == End::kUnbaked) ground_->want(stroll.missing, Ground::kUseful);
  const bool complete = stroll.end == End::kComplete;
  const bool sure =
      complete || (!whole_only && (stroll.end == End::kWall || stroll.end == End::kLedge));
  const Vec3 end = stroll.place.point;
  if (!sure || is_disturbed(tracer.scene(), {feet, end})) return std::nullopt;

  known_[kEnd] = {end, stroll.place};
  const Vec3 normal = stroll.end == End::kWall ? stroll.normal : Vec3(0);
  const Hit hit{glm::distance(flat(feet), flat(end)), normal};
  tracer.count(
      {TraceRecord::Kind::kWalk, Channel::kMovement, {feet, complete ? end : to}, hit, !complete});
  return Progress{end, complete, normal};
}

Progress Footwork::step(Tracer& tracer, const Walker& walker, Vec3 feet, Vec3 offset) {
  const Known& from = find(feet);
  const auto progress = from.is_on_it() ? stroll(tracer, from, offset, true) : std::nullopt;
  const Navmesh& navmesh = ground_->navmesh();
  const Place& end = known_[kEnd].nearest;
  if (!progress || is_by_a_steps_end(navmesh, end)) return walk(tracer, walker, feet, offset);
  return is_by_a_level_ledge(navmesh, end) ? Progress{ease_out(tracer, walker, end.point), true}
                                           : *progress;
}

Progress Footwork::try_walk(Tracer& tracer, const Walker& walker, Vec3 feet, Vec3 offset) {
  const Known& from = find(feet);
  const auto progress =
      from.nearest.polygon != nullptr ? stroll(tracer, from, offset, false) : std::nullopt;
  return progress ? *progress : walk(tracer, walker, feet, offset);
}

std::optional<Progress> Footwork::shuffle(Tracer& tracer, Vec3 feet, Vec3 offset) {
  const Navmesh& navmesh = ground_->navmesh();
  const Place from = find(feet).nearest;
  const float brushing = kBrushing * navmesh.walker().capsule.radius;
  if (from.polygon == nullptr || length_squared(from.point - feet) > square(brushing)) {
    return std::nullopt;
  }
  const Stroll stroll = navmesh.walk(from, feet + offset - from.point);
  const Vec3 end = stroll.place.point;
  if (stroll.end == Stroll::End::kUnbaked || stroll.end == Stroll::End::kLost ||
      is_disturbed(tracer.scene(), {feet, end})) {
    return std::nullopt;
  }
  if (is_by_a_steps_end(navmesh, stroll.place)) return std::nullopt;
  known_[kEnd] = {end, stroll.place};
  const bool complete = stroll.end == Stroll::End::kComplete;
  const Hit hit{glm::distance(flat(feet), flat(end)), stroll.normal};
  tracer.count({TraceRecord::Kind::kWalk,
                Channel::kMovement,
                {feet, complete ? end : feet + offset},
                hit,
                !complete});
  return Progress{end, complete, stroll.normal};
}

bool Footwork::leads_to(Tracer& tracer, const Walker& walker, Vec3 feet, Vec3 spot) {
  const auto is_there = [&](Vec3 end) {
    return std::abs(end.y - spot.y) < walker.capsule.height / 2;
  };
  if (!find(feet).is_on_it()) {
    const Vec3 offset = horizontal(spot - feet);
    const float share = kGettingOn * walker.capsule.radius / std::max(glm::length(offset), 1e-6F);
    const Progress progress = walk(tracer, walker, feet, offset * std::min(share, 1.0F));
    if (!progress.complete || share >= 1) return progress.complete && is_there(progress.feet);
    feet = progress.feet;
  }
  const Known& from = find(feet);
  if (!from.is_on_it()) return false;
  const Stroll stroll = ground_->navmesh().walk_roughly(from.nearest, spot - feet);
  const Box& bounds = stroll.place.polygon->bounds;
  return stroll.end == Stroll::End::kComplete &&
         is_there(kUp * std::clamp(spot.y, bounds.min.y, bounds.max.y));
}

}  // namespace wary
