// The walker's step. One function serves a tick's step and "reachable", so that they agree.
#pragma once

#include <optional>

#include "geometry/trace/tracer.h"

namespace wary {

struct Walker {
  Capsule capsule{0.5F, 1.75F};
  float step_height = 0.5F;
  float drop_height = 1;
  float max_slope = 45;  // Degrees.

  bool operator==(const Walker&) const = default;
};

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

// Whether the walker stands at `feet`: on ground, with room for its body.
bool can_stand(Tracer& tracer, const Walker& walker, Vec3 feet);

// Where a walker that a game left slightly inside a wall or floor should be: out on the side that
// most of it is on. One left just past the edge of a drop comes back onto the ground.
Vec3 ease_out(Tracer& tracer, const Walker& walker, Vec3 feet);

// Lets a walker with nothing under its feet fall up to `distance`, if there is ground to
// fall to.
Vec3 fall(Tracer& tracer, const Walker& walker, Vec3 feet, float distance);

// Shifts a walker that `part` has moved from under, as far as everything else lets it.
Vec3 carry(Tracer& tracer, const Walker& walker, Vec3 feet, Vec3 offset, PartId part);

}  // namespace wary
