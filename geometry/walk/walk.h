// The walker's step, by its exact capsule. ground/ bakes where that can go; this is for bodies that
// are off the baked surface.
#pragma once

#include <array>
#include <optional>

#include "geometry/trace/tracer.h"

namespace wary {

struct Walker {
  Capsule capsule{0.5F, 1.75F};
  float step_height = 0.5F;
  float drop_height = 1;
  float max_slope = 45;  // Degrees.
  float jump_height = 0;
  float jump_distance = 0;
  AreaMask barred = mask_of_area(kDeepWater);  // These are no ground to it.

  bool operator==(const Walker&) const = default;
};

// All but what is barred to it, with no padding between.
inline std::array<float, 7> sizes_of(const Walker& walker) {
  return {walker.capsule.radius, walker.capsule.height, walker.step_height,  walker.drop_height,
          walker.max_slope,      walker.jump_height,    walker.jump_distance};
}

// The size whose surface `walker` uses, so that near sizes share one. It is at most 2% wider and
// 5% taller, and round sizes stay as they are.
Walker stock_size(Walker walker);

// How deep it wades, and so how far under the surface its feet float.
float draught_of(const Capsule& capsule);

struct Progress {
  Vec3 feet;              // As far as the body got.
  bool complete = false;  // That is the whole way.
  Vec3 normal{0};         // Of what stopped it; zero for a ledge.
};

// Walks from `feet` by the horizontal part of `offset`, following the ground, until a wall, a
// ceiling, a slope, a step or a drop is too much. Counts as one trace.
Progress walk(Tracer& tracer, const Walker& walker, Vec3 feet, Vec3 offset);

// Whether walking straight from `feet` ends at `spot`, and not on a floor above or below it.
bool can_walk_to(Tracer& tracer, const Walker& walker, Vec3 feet, Vec3 spot);

// The highest ground that the walker could stand on, from `above` over `point` to `below` under it.
// Headroom is not checked.
std::optional<Vec3> ground_near(Tracer& tracer, const Walker& walker, Vec3 point, float above,
                                float below);

// How far over or under the ground a game's start or goal may be, and still mean that ground.
float rough_height(const Walker& walker);
// The ground with headroom that is nearest within that, if any. `faces` cover rough_surroundings().
std::optional<Vec3> nearest_ground(std::span<const Face> faces, const Walker& walker, Vec3 point);
// The same for a body that is there already, and so may be under a roof that is a little too low.
std::optional<Vec3> own_ground(std::span<const Face> faces, Walker walker, Vec3 feet);
std::optional<Vec3> nearest_ground(Tracer& tracer, const Walker& walker, Vec3 point);
Box rough_surroundings(const Walker& walker, Vec3 point);

// Whether the walker stands at `feet`: on ground, with room for its body.
bool can_stand(Tracer& tracer, const Walker& walker, Vec3 feet);

// Where a walker that a game left slightly inside a wall or floor should be: out on the side that
// most of it is on. One left just past the edge of a drop comes back onto the ground.
Vec3 ease_out(Tracer& tracer, const Walker& walker, Vec3 feet);

// Lifts a walker that a game has placed well under the ground.
Vec3 unearth(Tracer& tracer, const Walker& walker, Vec3 feet);

// Lets a walker with nothing under its feet fall up to `distance`, if there is ground or
// water to fall to.
Vec3 fall(Tracer& tracer, const Walker& walker, Vec3 feet, float distance);

// Takes a walker straight up by `distance`, as far as there is room.
Vec3 rise(Tracer& tracer, const Walker& walker, Vec3 feet, float distance);

// Shifts a walker that `part` has moved from under, as far as everything else lets it.
Vec3 carry(Tracer& tracer, const Walker& walker, Vec3 feet, Vec3 offset, PartId part);

}  // namespace wary
