// What a kind of NPC is: every setting, with its default and its range. Lengths are metres, times
// seconds and angles degrees. Whoever fills these in checks the ranges; the jobs trust them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "geometry/walk/walk.h"
#include "jobs/world/attitude.h"
#include "jobs/world/ids.h"

namespace wary {

// Both ends are allowed.
struct Range {
  float min;
  float max;
};

// Settings not listed here run from 0 (counts from 1) to their limit in WorldLimits.
namespace range {
inline constexpr Range kBodyRadius{0.01F, 10};
inline constexpr Range kBodyHeight{0.02F, 40};
inline constexpr Range kLedge{0, 100};  // step_height and drop_height
inline constexpr Range kSlope{0, 89};
inline constexpr Range kVisibility{0, 10};
inline constexpr Range kSeconds{0, 86'400};  // refresh, grace, memory and notice times
inline constexpr Range kFieldOfView{0, 360};
inline constexpr Range kBodyPoints{1, 5};
inline constexpr Range kSensitivity{0, 100};
inline constexpr Range kStepSeconds{1.0F / 240, 1};
inline constexpr Range kTurnLimit{0, 180};
inline constexpr Range kDetourFactor{0, 100};
inline constexpr Range kMagnitude{0, 100};
inline constexpr Range kMaxSteps{1, 100'000};
// arrive, avoidance, corner, run and hide distances, and the threshold
inline constexpr Range kReach{0, 100};
inline constexpr Range kEscapeRange{1, 200};
inline constexpr Range kLeashRadius{0, 100'000};
}  // namespace range

struct Body {
  float radius = 0.5F;
  float height = 1.75F;
  float eye_height = kEyeShare * 1.75F;  // Up to the height.
  float speed = 4;
  float max_slope = 45;
  float step_height = 0.5F;
  float drop_height = 1;
  bool flies = false;
  bool intangible = false;  // It perceives, and nothing perceives it or bumps into it.

  static constexpr float kEyeShare = 0.9F;  // Of the height, where no eye height is given.
};

inline Capsule capsule_of(const Body& body) { return {body.radius, body.height}; }
inline Walker walker_of(const Body& body) {
  return {capsule_of(body), body.step_height, body.drop_height, body.max_slope};
}

// ---- Senses

struct Surroundings {
  static constexpr const char* kName = "surroundings";
  static constexpr Attitudes kNotices = kEveryAttitude;

  float radius = 3;
  std::uint32_t max_contacts = 64;  // Of each attitude.

  bool operator==(const Surroundings&) const = default;
};

struct Sight {
  static constexpr const char* kName = "sight";
  static constexpr Attitudes kNotices{Attitude::kEnemy, Attitude::kNeutral};
  static constexpr float kLoseRangeFactor = 1.1F;  // Where no lose range is given.

  float range = 30;
  float lose_range = kLoseRangeFactor * 30;  // At least the range.
  float field_of_view = 120;                 // The cone's full angle.
  std::uint32_t body_points = 3;             // The first of: eyes, centre, knees, two shoulders.
  std::uint32_t max_contacts = 16;           // Seen and remembered together.
  float grace_seconds = 0;
  float memory_seconds = 10;
  float notice_seconds = 0;

  bool operator==(const Sight&) const = default;
};

struct Tracking {
  static constexpr const char* kName = "tracking";
  static constexpr Attitudes kNotices = kEveryAttitude;

  float range = 50;
  float memory_seconds = 10;

  bool operator==(const Tracking&) const = default;
};

struct Hearing {
  static constexpr const char* kName = "hearing";
  static constexpr Attitudes kNotices = kEveryAttitude;

  float sensitivity = 1;
  float memory_seconds = 10;

  bool operator==(const Hearing&) const = default;
};

struct DamageTaken {
  static constexpr const char* kName = "damage_taken";
  static constexpr Attitudes kNotices = kEveryAttitude;

  float memory_seconds = 10;

  bool operator==(const DamageTaken&) const = default;
};

// Registers the senses. Each has a file in perception/.
using Sense = std::variant<Surroundings, Sight, Tracking, Hearing, DamageTaken>;

struct Perception {
  // With the sense's own `notices`, under the key "<kind>_<identifier>" or "<kind>".
  explicit Perception(const Sense& kind, const std::string& identifier = "");

  std::string key;
  Sense sense;
  Attitudes notices;
  float refresh_seconds = 0;  // 0: every tick.
  bool quiet = false;         // Fills the blackboard and reports no changes.

  bool operator==(const Perception&) const = default;
};

// ---- Movement

struct Avoidance {
  float distance = 2;
  std::uint32_t slices = 8;
  std::uint32_t divisions = 8;
  float threshold = 5.0F / 32;
  float magnitude = 1;
  bool dynamic_magnitude = false;
  float min_distance = 0;
  std::optional<float> speed;  // Of a flyer's push. Absent: half its own.
  bool first_clear = false;    // Walkers.
};

struct Steering {
  float step_seconds = 1.0F / 35;
  float angle_limit = 10;  // A step; 0: no limit.
  float pitch_limit = 40;  // Likewise.
  float detour_factor = 1;
  float arrive_distance = 1;
  std::optional<Avoidance> avoidance;
  bool zigzag = false;
  bool stop_if_blocked = false;
  bool keep_facing = false;
  bool no_random_turn = false;
};

struct CornerSearch {
  float distance = 8;
  std::uint32_t divisions = 16;
  std::uint32_t slices = 8;  // Flyers.

  bool operator==(const CornerSearch&) const = default;
};

enum class Planner : std::uint8_t { kSample, kStraight, kEscape };

struct FleeSettings {
  Planner planner = Planner::kSample;
  std::uint32_t attempts = 32;
  float run_radius = 4;
  std::uint32_t max_steps = 32;
  std::optional<CornerSearch> corners;
  std::optional<float> hide_plane_distance;  // Flyers.
  float escape_range = 30;

  bool operator==(const FleeSettings&) const = default;
};

struct Profile {
  std::string name;  // The empty name is taken: it is this struct's defaults, in every world.
  Body body;
  std::vector<std::shared_ptr<const Perception>> perceptions;  // At most kMaxEntries; keys differ.
  Steering steering;
  FleeSettings flee;
  bool navmesh = false;  // Its orders will need one, so it is built beforehand.
};

// ---- Orders

// A fleeing NPC goes no farther than this from home, or than it already is.
struct Leash {
  Vec3 home{0};
  float radius = 0;

  bool operator==(const Leash&) const = default;
};

// At least one source of threats; at most kMaxThreats entities and positions together.
struct Flee {
  std::vector<EntityId> entities;        // Where they really are.
  std::vector<Vec3> positions;           // Each is the feet of a body like the NPC's own.
  bool known_enemies = false;            // Where its blackboard, or its squad's, last had them.
  std::optional<FleeSettings> settings;  // In place of the profile's.
  std::optional<Leash> leash;
};

struct MoveTo {
  Vec3 position{0};
  bool find_path = false;
};

struct Chase {
  EntityId entity = 0;
  bool last_known = false;     // Where its blackboard, or its squad's, last had the entity.
  bool eight_way = false;      // Doom's chase.
  bool allow_reverse = false;  // Only with eight_way.
  bool find_path = false;      // Not with eight_way.
};

// It has no move from now on, unless it is knocked back or a part carries it.
struct Stop {};

using OrderKind = std::variant<Stop, Flee, MoveTo, Chase>;

// Stands until the next order for that NPC.
struct Order {
  EntityId npc = 0;
  OrderKind kind;
  std::optional<Steering> steering;  // In place of the profile's.
};

}  // namespace wary
