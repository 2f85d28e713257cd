#include "jobs/flee/airways.h"

#include <algorithm>

#include "geometry/air/doors.h"
#include "geometry/trace/sweep.h"
#include "geometry/walk/fly.h"

namespace wary {
namespace {

constexpr float kHeadroom = 0.3F;  // Metres that it keeps beyond a walker's reach.

float reach_of(const Body& walker) { return walker.height + walker.jump_height + kHeadroom; }

}  // namespace

Airways::Airways(const Situation& situation)
    : situation_(situation), legs_(situation.legs.alone()) {
  for (const Threat& threat : situation.threats) {
    if (can_rise_above(threat)) walkers_reach_ = std::max(walkers_reach_, reach_of(threat.body));
  }
}

bool Airways::opens(const Hit& hit) const {
  return legs_.body().opens_doors && situation_.furniture != nullptr && hit.part != kNoPart &&
         situation_.furniture->is_a_shut_door(hit.part);
}

Airways::Flight Airways::fly(Vec3 feet, Vec3 offset) const {
  const Progress progress = legs_.foresee(feet, offset);
  if (progress.complete || !legs_.body().opens_doors) return {progress};
  Tracer& tracer = legs_.tracer();
  const Capsule capsule = capsule_of(legs_.body());
  const Segment path{feet, feet + offset};
  const Hit door = sweep_flyer(tracer, capsule, path);
  if (!opens(door) || legs_.is_barred(path)) return {progress};

  const Box bounds = bounds_of(capsule, path);
  const auto near = tracer.faces_near(bounds);
  std::vector<Face> faces(near.begin(), near.end());
  tracer.scene().waters().gather_boundary(bounds, faces);
  tracer.charge(1);
  const Hit beyond = sweep_faces(faces, capsule, path, door.part);
  return {{stop_short(path, beyond), !beyond, beyond.normal}, true};
}

bool Airways::can_rise_above(const Threat& threat) const {
  return !threat.body.flies && !is_a_fish(legs_.body());
}

bool Airways::is_aloft(Vec3 feet) const {
  if (walkers_reach_ == 0) return false;
  // A walker on a ledge reaches higher than the ground below would let it.
  const auto is_beside = [&](const Threat& threat) {
    const Vec3 apart = feet - threat.feet;
    return can_rise_above(threat) && glm::length(flat(apart)) < situation_.settings.run_radius &&
           apart.y > -legs_.body().height && apart.y < reach_of(threat.body);
  };
  return std::ranges::none_of(situation_.threats, is_beside) &&
         !sweep_flyer(legs_.tracer(), capsule_of(legs_.body()),
                      {feet, feet - kUp * walkers_reach_});
}

FleePlan Airways::plan(MoveState state, std::vector<Vec3> points) const {
  FleePlan plan{state, points.back(), {}, RouteStatus::kWhole};
  points.insert(points.begin(), situation_.feet);
  if (legs_.body().opens_doors && situation_.furniture != nullptr) {
    plan.passages = doors_along(legs_.tracer().scene().level(), situation_.furniture->at_rest(),
                                capsule_of(legs_.body()), points);
  }
  plan.corners.assign(points.begin() + 1, points.end() - 1);
  for (const Vec3 corner : plan.corners) {
    situation_.note(corner, Candidate::Source::kEscape, Candidate::Verdict::kOnRoute);
  }
  situation_.note(plan.goal, Candidate::Source::kEscape, Candidate::Verdict::kChosen);
  return plan;
}

}  // namespace wary
