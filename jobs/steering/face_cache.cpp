#include "jobs/steering/face_cache.h"

#include "geometry/trace/sweep.h"
#include "geometry/walk/gait.h"

namespace wary {
namespace {

// More of these means fewer searches, and more faces to fetch on every tick.
constexpr float kSlack = 0.3F;  // Metres.
constexpr float kSecondsAhead = 0.35F;
constexpr float kLongestLook = 3;  // Metres of a walker's look-ahead.

Box needs_of_walker(const Body& body, const Steering& steering, Segment path) {
  if (steering.avoidance) {
    const Vec3 forward = direction_or(horizontal(path.end - path.start), Vec3(0));
    path.end += forward * std::min(steering.avoidance->distance, kLongestLook);
  }
  return Gait(walker_of(body)).surroundings(path);
}

Box needs_of_flyer(const Body& body, const Steering& steering, const Segment& path) {
  Box box = bounds_of(capsule_of(body), path);
  if (steering.avoidance) {
    const Vec3 middle = kUp * (body.height / 2);
    const Box centres = bounds_of(Capsule{}, {path.start + middle, path.end + middle});
    box.add(centres.grown(Vec3(steering.avoidance->distance)));
  }
  return box;
}

// Within all that easing out and falling look at, only the level's own faces never change.
bool may_change_by(const Scene& scene, const Body& body, Vec3 feet) {
  const Box standing = Gait(walker_of(body)).surroundings({feet, feet});
  return scene.has_changeable_in(standing.grown(Vec3(1.2F * body.radius + body.height)));
}

}  // namespace

void FaceCache::look_around(Tracer& tracer, const Body& body, const Steering& steering, Vec3 feet,
                            Vec3 velocity, float seconds) {
  const Segment path{feet, feet + velocity * seconds};
  const Box needed =
      (body.flies ? needs_of_flyer(body, steering, path) : needs_of_walker(body, steering, path))
          .grown(Vec3(2 * kSkin));
  const Vec3 ahead = velocity * kSecondsAhead;
  Box roomy = needed;
  roomy.add({needed.min + ahead, needed.max + ahead});
  tracer.expect_work_in(needed, roomy.grown({kSlack, body.flies ? kSlack : 0, kSlack}), vicinity_);
}

void FaceCache::note_footing(const Scene& scene, const Body& body, Vec3 feet) {
  if (!may_change_by(scene, body, feet)) footing_ = {feet, walker_of(body)};
}

bool FaceCache::is_firm(const Scene& scene, const Body& body, Vec3 feet) const {
  return !body.flies && footing_ == Footing{feet, walker_of(body)} &&
         !may_change_by(scene, body, feet);
}

}  // namespace wary
