#include "geometry/walk/walk.h"

#include <algorithm>

#include "geometry/trace/sweep.h"
#include "geometry/walk/gait.h"

namespace wary {
namespace {

constexpr float kLegLength = 4;      // Metres of a walk whose faces are fetched at once.
constexpr float kLongestFall = 100;  // Ground farther below than this is no place to fall to.

// Over flat ground, one sweep does for many strides. It ends in the stride that meets something.
Stride stride_on_the_flat(const Gait& gait, std::span<const Face> faces, const Segment& path,
                          Vec3 step) {
  Hit hit = gait.sweep(faces, path);
  if (!hit) return {path.end, true};
  const float length = glm::length(step);
  const float whole_strides = std::max(0.0F, std::ceil(hit.distance / length) - 1);
  hit.distance -= whole_strides * length;
  return gait.stopped(faces, {path.start + step * whole_strides, path.end}, hit);
}

// Moves the body by `offset` with no regard for the ground. On the way down it slips off edges.
Vec3 shift(Tracer& tracer, const Gait& gait, Vec3 feet, Vec3 offset, PartId ignored) {
  for (int attempt = 0; attempt < 8; ++attempt) {
    const Segment path{feet, feet + offset};
    const auto faces = tracer.faces_near(gait.surroundings(path).grown(Vec3(gait.stride())));
    const Hit hit = gait.sweep(faces, path, ignored);
    feet = stop_short(path, hit);
    offset = path.end - feet;
    if (!hit || offset.y > -kSkin || length_squared(horizontal(hit.normal)) < 1e-6F) break;

    const Segment aside{feet, feet + glm::normalize(horizontal(hit.normal)) * (gait.stride() / 2)};
    feet = stop_short(aside, gait.sweep(faces, aside, ignored));
    offset = kUp * offset.y;
  }
  return feet;
}

// A game's capsule can stand with its centre past an edge. This finds the nearest way back on.
std::optional<Vec3> back_from_the_brink(Tracer& tracer, const Gait& gait, float radius, Vec3 feet) {
  const auto faces = tracer.faces_near(gait.surroundings({feet, feet}).grown(Vec3(1.2F * radius)));
  for (const float share : {0.3F, 0.6F, 1.1F}) {
    for (int turn = 0; turn < 8; ++turn) {
      Vec3 spot = feet + turned_left({share * radius, 0, 0}, turn * kPi / 4);
      const auto ground = gait.ground(faces, spot, gait.rise(), kSkin);
      spot.y = ground.value_or(0);
      if (ground && !gait.sweep(faces, {feet, spot})) return spot;
    }
  }
  return std::nullopt;
}

}  // namespace

Walker stock_size(Walker walker) {
  const auto decade_of = [](float size) {
    return size < 0.1F ? 0.01 : size < 1 ? 0.1 : size < 10 ? 1 : 10;
  };
  const auto round_up = [](float size, double step) {
    return static_cast<float>(static_cast<int>(size / step + 0.999) * step);
  };
  auto& [radius, height] = walker.capsule;
  const double digits = radius / decade_of(radius);
  radius = round_up(radius, decade_of(radius) * (digits <= 2.4 ? 0.02 : digits <= 5 ? 0.05 : 0.1));
  height = round_up(height, decade_of(height) * 0.05);
  return walker;
}

float draught_of(const Capsule& capsule) {
  constexpr float kChestHigh = 0.6F;
  return kChestHigh * stock_size({capsule}).capsule.height;
}

Progress walk(Tracer& tracer, const Walker& walker, Vec3 feet, Vec3 offset) {
  const Gait gait(walker);
  offset = horizontal(offset);
  const float length = glm::length(offset);
  const int strides = std::max(1, static_cast<int>(std::ceil(length / gait.stride())));

  const Vec3 step = offset / static_cast<float>(strides);
  const int strides_a_leg =
      std::clamp(static_cast<int>(kLegLength / gait.stride()), 1, Gait::kMostLevelStrides);

  Stride last{feet, true};
  const auto landing = [&](int count) {
    const Vec3 point = count < strides ? feet + step * static_cast<float>(count) : feet + offset;
    return Vec3(point.x, last.feet.y, point.z);
  };
  std::span<const Face> faces;  // Of this leg: the strides before `leg_end`, at `leg_height`.
  int leg_end = 0;
  float leg_height = 0;
  bool on_the_flat = true;
  for (int done = 0; done < strides && last.complete;) {
    if (done == leg_end || std::abs(last.feet.y - leg_height) > kSkin / 2) {
      if (done == leg_end) leg_end = std::min(strides, done + strides_a_leg);
      leg_height = last.feet.y;
      const Segment leg{last.feet, landing(leg_end)};
      faces =
          tracer.faces_along(gait.surroundings(leg).grown(Vec3(kSkin)), leg, walker.capsule.radius);
    }
    const Vec3 from = last.feet;
    // A sweep passes whatever lies behind a face that it starts sunk in, so it must then be short.
    const int level = on_the_flat && leg_end - done > 1 && !gait.way_out(faces, from)
                          ? gait.level_strides(faces, from, step, leg_end - done)
                          : 0;
    done += std::max(level, 1);
    last = level > 0 ? stride_on_the_flat(gait, faces, {from, landing(done)}, step)
                     : gait.take_stride(faces, from, landing(done));
    // What ended a flat run takes a stride of its own.
    on_the_flat = last.feet.y == from.y && (level == 0 || done == leg_end);
  }

  last.hit.distance = glm::length(horizontal(last.feet - feet));
  const Segment path{feet, last.complete ? last.feet : feet + offset};
  tracer.count({TraceRecord::Kind::kWalk, Channel::kMovement, path, last.hit, !last.complete});
  return {last.feet, last.complete, last.hit.normal};
}

bool can_walk_to(Tracer& tracer, const Walker& walker, Vec3 feet, Vec3 spot) {
  const Progress progress = walk(tracer, walker, feet, spot - feet);
  return progress.complete && std::abs(progress.feet.y - spot.y) < walker.capsule.height / 2;
}

std::optional<Vec3> ground_near(Tracer& tracer, const Walker& walker, Vec3 point, float above,
                                float below) {
  const float radius = walker.capsule.radius;
  const Box around{point - Vec3(radius, below, radius), point + Vec3(radius, above, radius)};
  const auto height = Gait(walker).ground(tracer.faces_near(around), point, above, below);
  if (!height) return std::nullopt;
  return Vec3(point.x, *height, point.z);
}

float rough_height(const Walker& walker) { return std::max(2.0F, walker.capsule.height); }

Box rough_surroundings(const Walker& walker, Vec3 point) {
  const Vec3 reach = kUp * rough_height(walker);
  return {point - reach, point + reach + kUp * walker.capsule.height};
}

std::optional<Vec3> nearest_ground(std::span<const Face> faces, const Walker& walker, Vec3 point) {
  const Gait gait(walker);
  const float height = walker.capsule.height;
  const float reach = rough_height(walker);
  std::optional<float> nearest;
  float ceiling = kInfinity;
  // Down through every surface. One with another just over it is buried, or has no headroom.
  for (float above = reach + height; above >= -reach;) {
    const auto footing = gait.surface(faces, point, above, reach);
    if (!footing) break;
    above = std::min(above, footing->height - point.y) - kSkin;
    const float off = std::abs(footing->height - point.y);
    const bool roomy = std::exchange(ceiling, footing->height) - footing->height > height - kSkin;
    if (roomy && !footing->too_steep && off <= (nearest ? std::abs(*nearest - point.y) : reach)) {
      nearest = footing->height;
    }
  }
  if (!nearest) return std::nullopt;
  return Vec3(point.x, *nearest, point.z);
}

std::optional<Vec3> nearest_ground(Tracer& tracer, const Walker& walker, Vec3 point) {
  return nearest_ground(tracer.faces_near(rough_surroundings(walker, point)), walker, point);
}

std::optional<Vec3> own_ground(std::span<const Face> faces, Walker walker, Vec3 feet) {
  constexpr float kStooping = 0.7F;
  walker.capsule.height *= kStooping;
  return nearest_ground(faces, walker, feet);
}

bool can_stand(Tracer& tracer, const Walker& walker, Vec3 feet) {
  const Gait gait(walker);
  const auto faces = tracer.faces_near(gait.surroundings({feet, feet}).grown(kUp * kSkin));
  return gait.ground(faces, feet, kSkin, kSkin) && !gait.way_out(faces, feet);
}

Vec3 ease_out(Tracer& tracer, const Walker& walker, Vec3 feet) {
  const Gait gait(walker);
  const auto faces_at_feet = [&] {
    return tracer.faces_near(gait.surroundings({feet, feet}).grown(Vec3(kSkin)));
  };
  auto faces = faces_at_feet();
  if (!gait.ground(faces, feet, kGraze, kGraze)) {
    if (const auto floor = gait.ground(faces, feet, walker.capsule.height / 2, 0)) {
      // A lift that crushes it does not push it through the ceiling.
      const Segment up{feet, {feet.x, *floor, feet.z}};
      feet = stop_short(up, gait.sweep(tracer.faces_near(gait.surroundings(up)), up));
    } else if (!gait.ground(faces, feet, 0, gait.drop())) {
      feet = back_from_the_brink(tracer, gait, walker.capsule.radius, feet).value_or(feet);
    }
    faces = faces_at_feet();
  }
  for (int attempt = 0; attempt < 3; ++attempt) {  // A corner takes a push from each wall.
    const auto out = gait.way_out(faces, feet);
    const Vec3 sideways = out ? horizontal(*out) : Vec3(0);
    if (length_squared(sideways) < square(kGraze / 4)) break;
    // Walking out, rather than jumping, cannot pass another wall or a ledge.
    feet = walk(tracer, walker, feet, sideways + glm::normalize(sideways) * kSkin).feet;
    faces = faces_at_feet();
  }
  return feet;
}

Vec3 unearth(Tracer& tracer, const Walker& walker, Vec3 feet) {
  const auto ground = own_ground(tracer.faces_near(rough_surroundings(walker, feet)), walker, feet);
  // A little way down, it is eased out.
  return ground && ground->y > feet.y + walker.capsule.height / 2 ? *ground : feet;
}

Vec3 fall(Tracer& tracer, const Walker& walker, Vec3 feet, float distance) {
  const Gait gait(walker);
  if (distance <= 0 || ground_near(tracer, walker, feet, gait.rise(), kSkin)) return feet;
  const Hit below = tracer.raycast({feet, feet - kUp * kLongestFall}, Channel::kSolid);
  std::vector<Face> tops;
  tracer.scene().waters().gather_tops({feet - kUp * below.distance, feet}, tops);
  const auto afloat = gait.surface(tops, feet, kSkin, below.distance);
  const float room = afloat ? feet.y - afloat->height : below.distance;
  if ((!below && !afloat) || room < kSkin) return feet;
  return shift(tracer, gait, feet, -kUp * std::min(distance, room), kNoPart);
}

Vec3 rise(Tracer& tracer, const Walker& walker, Vec3 feet, float distance) {
  return shift(tracer, Gait(walker), feet, kUp * distance, kNoPart);
}

Vec3 carry(Tracer& tracer, const Walker& walker, Vec3 feet, Vec3 offset, PartId part) {
  const Gait gait(walker);
  Vec3 end = shift(tracer, gait, feet, offset, part);
  if (end.y < feet.y) {  // A lift that sinks through a floor leaves its rider on that floor.
    const auto near = tracer.faces_near(gait.surroundings({feet, end}));
    std::vector<Face> others;
    std::copy_if(near.begin(), near.end(), std::back_inserter(others),
                 [&](const Face& face) { return face.part != part; });
    end.y = gait.ground(others, end, feet.y - end.y + kGraze, 0).value_or(end.y);
  }
  const Hit how_far{.distance = glm::distance(feet, end)};
  tracer.count({TraceRecord::Kind::kSweep, Channel::kMovement, {feet, end}, how_far, false});
  return end;
}

}  // namespace wary
