// A walker's navmesh round one point, as triangles that lie on the ground.
#pragma once

#include "jobs/queries/queries.h"
#include "service/observe/inspector/views.h"

namespace wary::inspector {

// Bakes what the level lacks for that, in the caller's oneTBB arena. No world's answers change.
NavmeshView view_navmesh(const query::Snapshot& snapshot, Vec3 centre, const Checkpoint& check);

}  // namespace wary::inspector
