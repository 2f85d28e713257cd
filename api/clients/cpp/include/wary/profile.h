// What a kind of NPC is. An absent setting takes its default, and 0 means 0. The defaults here are
// in metres and scale to the level's units; wary/v1/profile.proto has the ranges.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace wary {
inline namespace client_v1 {

enum class Attitude : std::uint8_t {
  kNone,  // There is no subject: a fall, or a noise from nobody.
  kEnemy,
  kAlly,
  kNeutral,
};

// How one team regards another. Without one, different teams are enemies and one team is allies.
struct Relation {
  std::int32_t team = 0;
  std::int32_t toward = 0;
  Attitude attitude = Attitude::kNone;  // Needed.
};

// An upright capsule.
struct Body {
  std::optional<float> radius{};       // 0.5 m.
  std::optional<float> height{};       // 1.75 m.
  std::optional<float> eye_height{};   // 0.9 of the height.
  std::optional<float> speed{};        // 4 m a second.
  std::optional<float> max_slope{};    // 45 degrees.
  std::optional<float> step_height{};  // The highest ledge it climbs: 0.5 m.
  std::optional<float> drop_height{};  // The highest ledge it steps off: 1 m.
  bool flies = false;
  bool intangible = false;  // Squads, territories, cameras: nothing perceives them.
};

// Who is near, through walls. Its key is "surroundings".
struct Surroundings {
  std::optional<float> radius{};                // 3 m.
  std::optional<std::uint32_t> max_contacts{};  // Of each attitude: 64.
};

// Who is seen. Its key is "sight".
struct Sight {
  std::optional<float> range{};                 // 30 m.
  std::optional<float> lose_range{};            // 1.1 times the range.
  std::optional<float> field_of_view{};         // The cone's full angle: 120.
  std::optional<std::uint32_t> body_points{};   // Of eyes, centre, knees and shoulders: 3.
  std::optional<std::uint32_t> max_contacts{};  // Seen and remembered: 16.
  std::optional<float> grace_seconds{};         // From the last sighting until it is lost: 0.
  std::optional<float> memory_seconds{};        // Unseen before it is forgotten: 10.
  std::optional<float> notice_seconds{};        // For awareness to fill, near and in full view: 0.
};

// Where the subject of Client::focus() is, at any angle. Its key is "tracking".
struct Tracking {
  std::optional<float> range{};           // 50 m.
  std::optional<float> memory_seconds{};  // 10.
};

// Which noises are heard. Its key is "hearing".
struct Hearing {
  std::optional<float> sensitivity{};     // Scales each noise's range: 1.
  std::optional<float> memory_seconds{};  // 10.
};

// Who hurt it. Its key is "damage_taken".
struct DamageTaken {
  std::optional<float> memory_seconds{};  // 10.
};

struct Perception {
  std::variant<Surroundings, Sight, Tracking, Hearing, DamageTaken> kind{};
  std::string identifier{};         // Makes the key "<kind>_<identifier>".
  float refresh_seconds = 0;        // 0: every tick.
  std::vector<Attitude> notices{};  // Empty: enemies and neutrals for sight, everyone for the rest.
  bool quiet = false;               // Fills the blackboard and reports no changes.
};

// A flyer casts a sphere of rays and is pushed toward the average of their ends. A walker looks
// ahead and, when that is blocked, tries other headings.
struct Avoidance {
  std::optional<float> distance{};           // The rays' length, or the look-ahead: 2 m.
  std::optional<std::uint32_t> slices{};     // Rays in a ring, or headings tried: 8.
  std::optional<std::uint32_t> divisions{};  // Rings: 8.
  std::optional<float> threshold{};          // A target nearer than this is not found: 5/32 m.
  std::optional<float> magnitude{};          // Scales the offset to the target: 1.
  bool dynamic_magnitude = false;            // The magnitude fades to 1 with the hits' distance.
  std::optional<float> min_distance{};       // Nothing is found when a hit is nearer: 0.
  std::optional<float> speed{};              // Of a flyer's push: half its own.
  bool first_clear = false;                  // A walker takes the first clear heading.
};

// How a body moves toward a goal.
struct Steering {
  std::optional<float> step_seconds{};     // The "step" of other settings: 1/35.
  std::optional<float> angle_limit{};      // Turn a step: 10. 0 is no limit.
  std::optional<float> pitch_limit{};      // The same for a flyer's pitch: 40.
  std::optional<float> detour_factor{};    // Scales how long a detour is kept: 1.
  std::optional<float> arrive_distance{};  // 1 m.
  std::optional<Avoidance> avoidance{};    // Absent: it turns only when it meets an obstacle.
  bool zigzag = false;
  bool stop_if_blocked = false;  // Says kBlocked and takes no detour.
  bool keep_facing = false;      // Moves without turning to face the way.
  bool no_random_turn = false;   // Turns back to the goal only just after meeting an obstacle.
};

// Looks for a hidden spot to each side, square to the line to the threat.
struct CornerSearch {
  std::optional<float> distance{};           // 8 m.
  std::optional<std::uint32_t> divisions{};  // Equal steps along that distance: 16.
  std::optional<std::uint32_t> slices{};     // A flyer's spokes: 8.
};

enum class Planner {
  kSample = 1,  // Of random spots, the reachable one farthest from the threat.
  kStraight,    // Directly away, as far as is clear.
  kEscape,      // Whole routes, to cover or away.
};

struct FleeSettings {
  Planner planner = Planner::kSample;
  std::optional<std::uint32_t> attempts{};     // Spots sampled: 32.
  std::optional<float> run_radius{};           // How far one leg goes: 4 m.
  std::optional<std::uint32_t> max_steps{};    // Steps that a goal is kept: 32.
  std::optional<CornerSearch> corners{};       // Absent: it seeks no corners.
  std::optional<float> hide_plane_distance{};  // A flyer hides at a floor or ceiling this near.
  std::optional<float> escape_range{};         // How far kEscape searches: 30 m.
};

struct Profile {
  std::string name{};  // Not empty.
  Body body{};
  std::vector<Perception> perceptions{};
  Steering steering{};   // For orders that bring none.
  FleeSettings flee{};   // For flee orders that bring none.
  bool navmesh = false;  // Build its navmesh beforehand, as Planner::kEscape does.
};

}  // namespace client_v1
}  // namespace wary
