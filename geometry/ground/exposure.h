// How much of a way lies in someone's sight, on foot or in the air.
#pragma once

#include <span>

#include <absl/container/flat_hash_map.h>

#include "geometry/trace/tracer.h"

namespace wary {

class Navmesh;

// One whom a route is to keep out of sight of. It looks every way at once.
struct Watcher {
  Vec3 eye;
  float range = kInfinity;  // Metres.
  float cost = 1;           // What a metre in its sight counts as.
};

// Whether a sight ray is clear. It counts as one trace, even if the plan of walls answers it.
bool is_in_sight(Tracer& tracer, Vec3 eye, Vec3 point);

// The metres of the straight legs between `way`'s points along which the watcher sees a point
// `height` over the feet. With a navmesh, the feet keep to its ground. At most 256 rays.
float length_in_sight(Tracer& tracer, const Watcher& watcher, float height,
                      std::span<const Vec3> way, const Navmesh* navmesh);

// What one search for a route knows of a watcher's sight. A search asks about the same ground many
// times, so the first answer in each small cell stands for all of it. One thread at a time may use
// it, and not while the scene changes.
class Exposure {
 public:
  // The scene outlives it.
  Exposure(const Scene& scene, const Watcher& watcher, const Capsule& body, float eye_height);

  // Whether its eyes would show there, or half a step to either side. Cheap routes lie along the
  // edges of shadows, and this keeps the whole body inside.
  bool shows(Vec3 feet);
  // What being seen adds to the price of a straight leg, in metres.
  float surcharge(Vec3 from, Vec3 to);
  float cost() const { return watcher_.cost; }

  // Since this was last asked.
  Effort take_effort();
  std::size_t bytes() const { return sizeof(*this) + 16 * cells_.capacity(); }

 private:
  Tracer tracer_;
  const Watcher watcher_;
  const float radius_;
  const float eye_height_;
  absl::flat_hash_map<std::uint64_t, bool> cells_;
  Effort lookups_ = 0;
  Effort told_ = 0;
};

}  // namespace wary
