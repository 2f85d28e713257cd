// Moving one body in straight lines, on foot or in the air, among the level and other bodies.
#pragma once

#include <span>

#include "geometry/ground/passage.h"
#include "geometry/trace/tracer.h"
#include "geometry/walk/tolls.h"
#include "jobs/steering/bystanders.h"
#include "jobs/world/random.h"
#include "jobs/world/settings.h"

namespace wary {

class Company;
class Footwork;

inline Abilities abilities_of(const Body& body) {
  return {body.opens_doors, true, body.speed, body.jump_height, body.jump_distance, {}, body.areas};
}

struct Advance : Progress {
  const Bystander* bystander = nullptr;  // What stopped it, if not the level.
};

class Locomotion {
 public:
  // Without `footwork`, a walker goes by its exact capsule alone.
  Locomotion(Tracer& tracer, const Body& body, std::span<const Bystander> bystanders = {},
             Footwork* footwork = nullptr)
      : tracer_(&tracer), body_(&body), bystanders_(bystanders), footwork_(footwork) {}

  // The same ground with nobody on it, for this body or another.
  Locomotion alone() const {
    Locomotion legs = *this;
    legs.bystanders_ = {};
    return legs;
  }
  Locomotion of(const Body& other) const;
  // The same, but it steps off no ledge that it could not climb back up.
  Locomotion warily() const {
    Locomotion legs = *this;
    legs.is_wary_ = true;
    return legs;
  }

  // The same, but the zones that it does not flee into stop it too, as forbidden ones always do.
  Locomotion shunning() const {
    Locomotion legs = *this;
    legs.least_barred_cost_ = AreaRules::kShunned;
    return legs;
  }

  const Body& body() const { return *body_; }
  Tracer& tracer() const { return *tracer_; }
  std::span<const Bystander> bystanders() const { return bystanders_; }
  Footwork* footwork() const { return footwork_; }

  // The part of `offset` that this body can steer: all of it, or a walker's horizontal part.
  Vec3 steerable(Vec3 offset) const { return body_->flies ? offset : horizontal(offset); }

  Advance move(Vec3 feet, Vec3 offset) const { return advance(feet, offset, false); }
  // A move that it only considers. Bodies that will have gone on ahead by the time this one is
  // there do not count, and a walker keeps a little farther from walls.
  Advance foresee(Vec3 feet, Vec3 offset) const { return advance(feet, offset, true); }

  // A move that slides along whatever is in its way, and never goes off a ledge.
  Vec3 shuffle(Vec3 feet, Vec3 offset) const;

  // Whether foresee() would run into a body, if the level let it get that far.
  bool meets_body(Vec3 feet, Vec3 offset) const;

  // Whether the level lets it go to `spot` in a straight line.
  bool reaches(Vec3 feet, Vec3 spot) const;
  // The same for a leg of a route: by the navmesh alone, if it has one.
  bool is_on_course(Vec3 feet, Vec3 spot) const;
  // Whether a zone would stop it on the way; or is there, or within `margin` metres of there.
  bool is_barred(const Segment& way) const { return heeds_zones() && barrier_on(way); }
  bool is_barred(Vec3 spot, float margin = 0) const;
  bool heeds_zones() const { return body_->areas && !tracer_->scene().volumes().zones()->empty(); }

  Vec3 ease_out(Vec3 feet) const;

  bool is_leaving(const Bystander& bystander, Vec3 direction) const {
    return glm::dot(bystander.velocity, direction) > body_->speed / 2;
  }

 private:
  Advance advance(Vec3 feet, Vec3 offset, bool trial) const;
  Walker walker(bool is_wary) const;
  Progress travel(Vec3 feet, Vec3 offset, bool trial) const;
  std::optional<Tolls::Barrier> barrier_on(const Segment& way) const;
  template <class Go>
  Progress keep_out(Vec3 feet, Vec3 offset, const Go& go) const;

  Tracer* tracer_;
  const Body* body_;
  std::span<const Bystander> bystanders_;
  Footwork* footwork_;
  float least_barred_cost_ = kInfinity;
  bool is_wary_ = false;
};

// A slice of a tick, about one step long.
struct Moment {
  const Locomotion& legs;
  const Steering& steering;
  Decisions& decisions;
  float seconds;
  // Where the body is, less where floats can say that its feet are. Far from the origin, a slow
  // body's whole move may be less than one float's worth.
  Vec3& rounded_off;
  Company* company = nullptr;  // Null for one that heeds nobody but its bystanders.

  // As Locomotion::move(), for a move that the body makes if it is complete.
  Advance move(Vec3 feet, Vec3 offset) const;

  float steps() const { return seconds / steering.step_seconds; }
  float stride() const { return seconds * legs.body().speed; }  // Metres at full speed.
  float step_length() const { return steering.step_seconds * legs.body().speed; }
};

}  // namespace wary
