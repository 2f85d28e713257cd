// Rays and sweeps against entities' bodies. Any number of threads may trace at once.
#pragma once

#include <optional>

#include "geometry/trace/hit.h"
#include "jobs/world/entity_index.h"

namespace wary {

struct BodyHit {
  float distance;  // Metres from the start.
  Vec3 normal;     // Out of the body.
  EntityId entity;
};

// The first tangible body that a capsule meets in under `reach` metres, as its feet follow `path`.
// Of two at once, that is the lower id. A body that it starts in stops it only if it would go
// deeper. A capsule of no size is a ray, which such a body stops at once.
std::optional<BodyHit> trace_bodies(const EntityIndex& index, const Capsule& capsule,
                                    const Segment& path, float reach,
                                    std::optional<EntityId> ignored);

}  // namespace wary
