// One job's way into a Scene: rays and sweeps, counted, and recorded when someone is watching.
// It remembers the faces around its last sweep, so keep one for a run of work, on one thread, and
// drop it before the scene changes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "geometry/effort.h"
#include "geometry/trace/scene.h"

namespace wary {

struct TraceRecord {
  enum class Kind : std::uint8_t { kRay, kSweep, kWalk } kind;
  Channel channel;
  Segment path;  // Of the feet, for a sweep or a walk.
  Hit hit;       // A walk that a ledge stops has a distance and no mesh.
  bool blocked;
};

// The level's own faces around a body, kept from tick to tick so that it seldom searches for them.
struct Vicinity {
  Box box;
  std::vector<std::uint32_t> places;  // In Scene::static_faces().
  bool crowded = false;               // There were too many to keep.
};

class Tracer {
 public:
  static constexpr std::size_t kFewFaces = 160;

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
  // The same, less some that lie over `reach` to one side of the line through `path`, seen from
  // above.
  std::span<const Face> faces_along(const Box& box, const Segment& path, float reach);
  // The same as faces_near(), unless a part or water is in `box` or finding them takes over
  // kFewFaces.
  std::optional<std::span<const Face>> few_faces_near(const Box& box);

  // Says that much work in `box` is coming, so that one search of the BVH serves all of it.
  void expect_work_in(const Box& box);
  // The same with no search, if `vicinity` covers `box`. If not, it becomes `roomy`, which does.
  void expect_work_in(const Box& box, const Box& roomy, Vicinity& vicinity);

  // A ray, a sweep or a walk each count as one.
  std::uint64_t traces() const { return traces_; }
  void count(const TraceRecord& trace) {
    ++traces_;
    if (log_ != nullptr) log_->push_back(trace);
  }
  // What its traces, and the faces that they went through, have cost. No shortcut changes it.
  Effort effort() const { return 2 * traces_ + face_effort_; }
  // For work that is worth so many, and leaves no record.
  void charge(std::uint32_t traces) { traces_ += traces; }
  // For rays that were answered some other way.
  template <class RayAt>
  void count_rays(std::size_t rays, Channel channel, RayAt ray_at) {
    if (log_ == nullptr) {
      traces_ += rays;
    } else {
      for (std::size_t i = 0; i < rays; ++i) count_ray(ray_at(i), channel);
    }
  }
  // Appends every trace to `log` until this is called with null.
  void record_to(std::vector<TraceRecord>* log) { log_ = log; }

 private:
  void count_ray(const Segment& ray, Channel channel);
  void file_gathered(const Box& box, bool few);
  std::span<const std::uint32_t> gathered_in(const Box& box);

  const Scene* scene_;
  std::uint64_t traces_ = 0;
  Effort face_effort_ = 0;
  std::vector<TraceRecord>* log_ = nullptr;
  Box gathered_box_;
  bool gathered_few_ = false;  // So few_faces_near() holds for any box within.
  std::vector<Face> gathered_;
  std::vector<BoxLanes> gathered_bounds_;
  std::vector<std::uint32_t> chosen_;
  std::vector<Face> near_;
};

}  // namespace wary
