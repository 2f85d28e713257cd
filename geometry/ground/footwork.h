// One walker's straight moves: on the navmesh where it can, and by its exact capsule where
// that is unbaked, out of date or not under its feet. For one job, on one thread.
#pragma once

#include "geometry/ground/furniture.h"
#include "geometry/ground/ground.h"

namespace wary {

// Where a walker was last found, to keep from tick to tick.
struct Foothold {
  Place place;
  std::uint64_t revision = 0;  // Of the navmesh.
};

class Footwork {
 public:
  // All outlive it.
  Footwork(const Ground& ground, const Furniture& furniture, const Foothold& last = {});

  const Ground& ground() const { return *ground_; }
  Foothold foothold(Vec3 feet) const;

  // The feet, put on the navmesh; nothing if they are not over it, or not near it.
  std::optional<Vec3> footing(const Scene& scene, Vec3 feet);

  // For one that a door has shut on: just clear of that, on the nearer side.
  std::optional<Vec3> out_of_a_door(Tracer& tracer, const Walker& walker, Vec3 feet) const;

  // A move that the body makes. Where the navmesh ends the capsule goes on, so it gets right up to
  // a wall, and through a gap of just its size.
  Progress step(Tracer& tracer, const Walker& walker, Vec3 feet, Vec3 offset);
  // One that it only considers. From just beside the navmesh, it starts at the nearest place.
  Progress try_walk(Tracer& tracer, const Walker& walker, Vec3 feet, Vec3 offset);
  // One that keeps to the navmesh, whose ledges then have normals as walls do. Nothing if the body
  // is not on it, or very nearly.
  std::optional<Progress> shuffle(Tracer& tracer, Vec3 feet, Vec3 offset);
  // Whether the navmesh leads straight to `spot`, moving parts aside. A walker that is off it may
  // get on it on the way.
  bool leads_to(Tracer& tracer, const Walker& walker, Vec3 feet, Vec3 spot);

 private:
  struct Known {
    Vec3 feet{kInfinity};
    Place nearest;  // Its polygon is null if there is none.

    bool is_on_it() const {
      return nearest.polygon != nullptr && flat(nearest.point) == flat(feet);
    }
  };

  const Known& find(Vec3 feet);
  bool is_disturbed(const Scene& scene, const Segment& path) const;
  // Nothing if the capsule must say.
  std::optional<Progress> stroll(Tracer& tracer, const Known& from, Vec3 offset, bool whole_only);

  const Ground* ground_;
  const Furniture* furniture_;
  // Most moves start where the body stands, where the last started, or where it ended.
  std::array<Known, 3> known_;
};

}  // namespace wary
