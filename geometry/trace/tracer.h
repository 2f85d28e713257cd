// One job's way into a Scene: rays and sweeps, counted, and recorded when someone is watching.
// It remembers the faces around its last sweep, so keep one for a run of work, on one thread, and
// drop it before the scene changes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/trace/scene.h"

namespace wary {

struct TraceRecord {
  enum class Kind : std::uint8_t { kRay, kSweep, kWalk } kind;
  Channel channel;
  Segment path;  // Of the feet, for a sweep or a walk.
  Hit hit;       // A walk that a ledge stops has a distance and no mesh.
  bool blocked;
};

class Tracer {
 public:
  explicit Tracer(const Scene& scene) : scene_(&scene) {}

  const Scene& scene() const { return *scene_; }

  bool blocked(const Segment& ray, Channel channel);
  Hit raycast(const Segment& ray, Channel channel);
  void blocked(std::span<const Segment> rays, Channel channel, std::span<bool> answers);
  void raycast(std::span<const Segment> rays, Channel channel, std::span<Hit> hits);

  // How many surfaces `ray` crosses, up to `most`. Surfaces under a millimetre apart count as one.
  int count_surfaces(const Segment& ray, Channel channel, int most);

  // Moves `capsule`'s feet along `path`, on the movement channel. Something it touches at the start
  // stops it only if it would go deeper.
  Hit sweep(const Capsule& capsule, const Segment& path);

  // The faces that Scene::gather finds in `box`. Valid until the next sweep or call.
  std::span<const Face> faces_near(const Box& box);
  // Says that much work in `box` is coming, so that one search of the BVH serves all of it.
  void expect_work_in(const Box& box);

  // A ray, a sweep or a walk each count as one.
  std::uint64_t traces() const { return traces_; }
  void count(const TraceRecord& trace) {
    ++traces_;
    if (log_ != nullptr) log_->push_back(trace);
  }
  bool recording() const { return log_ != nullptr; }
  // Appends every trace to `log` until this is called with null.
  void record_to(std::vector<TraceRecord>* log) { log_ = log; }

 private:
  void count_ray(const Segment& ray, Channel channel);

  const Scene* scene_;
  std::uint64_t traces_ = 0;
  std::vector<TraceRecord>* log_ = nullptr;
  Box gathered_box_;
  std::vector<Face> gathered_;
  std::vector<Face> near_;
};

}  // namespace wary
