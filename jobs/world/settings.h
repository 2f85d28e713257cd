// What a kind of NPC is, and what it can be told to do. The structs are generated from
// api/wary/v1/profile.proto and orders.proto, which give each setting's default and range. Lengths
// are metres, times seconds and angles degrees. Whoever fills these in checks the ranges; the jobs
// trust them.
#pragma once

#include <string>

#include "generated/bounds.h"
#include "generated/settings.h"
#include "geometry/walk/area_rules.h"
#include "geometry/walk/walk.h"

namespace wary {

inline Capsule capsule_of(const Body& body) { return {body.radius, body.height}; }
inline Walker walker_of(const Body& body) {
  const AreaMask water = body.swims == Swimming::kUnspecified ? mask_of_area(kDeepWater) : 0;
  return {capsule_of(body),
          body.step_height,
          body.drop_height,
          body.max_slope,
          body.jump_height,
          body.jump_distance,
          body.areas ? water | body.areas->forbidden() : water};
}
// Its `flies` is set too.
inline bool is_a_fish(const Body& body) { return body.swims == Swimming::kOnly; }

inline bool is_a_length(Measure measure) {
  using enum Measure;
  return measure == kDistanceToTarget || measure == kRouteLength || measure == kRouteExposure ||
         measure == kHeight;
}
inline bool needs_a_target(Measure measure) {
  using enum Measure;
  return measure != kRouteLength && measure != kHeight && measure != kRandom;
}

// A profile and its entities share these, so two Profiles are equal only if they share theirs.
struct Perception : PerceptionOptions {
  // With the sense's own `notices`, under the key "<kind>_<identifier>" or "<kind>".
  explicit Perception(const Sense& kind, const std::string& identifier = "");

  std::string key;
  Sense sense;
  Attitudes notices;

  bool operator==(const Perception&) const = default;
};

}  // namespace wary
