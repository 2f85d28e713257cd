// What a kind of NPC is. An absent setting takes its default, and 0 means 0. Metres here scale to
// the level's units.
// Written by api/generate.py: edit the protos, and run that.
// clang-format off
#pragma once

#include "wary/level.h"

namespace wary {
inline namespace client_v1 {

// How one team regards another.
enum class Attitude : std::uint8_t {
  kNone = 0,     // In replies: there is no subject. Refused in requests.
  kEnemy = 1,    // Different teams are, unless a Relation says otherwise.
  kAlly = 2,     // One team is, unless a Relation says otherwise.
  kNeutral = 3,  // By a Relation; and any subject that is no entity.
};

// How one team regards another. It says nothing of the other way round.
struct Relation {
  std::int32_t team = 0;                // Whose view this is.
  std::int32_t toward = 0;              // May be the same team.
  Attitude attitude = Attitude::kNone;  // Needed.
};

// What a body does in water that is deeper than three fifths of its height.
enum class Swimming {
  kUnspecified = 0,  // It keeps out. A flyer keeps out of all water.
  kCan = 1,          // It crosses at the surface. Not for a flyer.
  kOnly = 2,         // A fish: it moves as a flyer does, and never leaves the water.
};

// An upright capsule, placed by its feet.
struct Body {
  // From 0.01 to 10 m; default 0.5.
  std::optional<float> radius{};
  // From 0.02 to 40 m; default 1.75.
  std::optional<float> height{};
  // From 0 to height m; default 0.9 times height.
  std::optional<float> eye_height{};
  // From 0 to --max-speed m/s; default 4.
  std::optional<float> speed{};
  // The steepest ground it walks. From 0 to 89 degrees; default 45.
  std::optional<float> max_slope{};
  // The highest ledge it climbs. From 0 to 100 m; default 0.5.
  std::optional<float> step_height{};
  // The highest ledge it steps off. From 0 to 100 m; default 1.
  std::optional<float> drop_height{};
  // Moves in three dimensions and needs no ground.
  bool flies = false;
  // Squads, territories, cameras: they perceive, and nothing perceives them.
  bool intangible = false;
  // How fast it gains speed. It brakes twice as hard. Absent: 5 times its speed, each second. From
  // 0.01 to 1,000,000 m/s^2.
  std::optional<float> acceleration{};
  // The lighter of two gives way. Absent: by its volume, which makes the default body's 80. From
  // 0.001 to 1e9.
  std::optional<float> mass{};
  // The highest ledge or fence that it jumps, up or down. From 0 to 100 m; default 0.
  std::optional<float> jump_height{};
  // The widest gap that it jumps. From 0 to 40 times radius m; default 0.
  std::optional<float> jump_distance{};
  // Its routes may lead through doors that are shut.
  bool opens_doors = false;
  Swimming swims = Swimming::kUnspecified;
};

// Bodies touching a sphere about the owner's centre, through walls, nearest first.
struct Surroundings {
  // From 0 to --max-sense-range m; default 3.
  std::optional<float> radius{};
  // Of each attitude. From 1 to --max-contacts; default 64.
  std::optional<std::uint32_t> max_contacts{};
};

// Bodies in range and in the cone, with a clear ray from the eyes to one of their points. By
// default it notices only ATTITUDE_ENEMY and ATTITUDE_NEUTRAL.
struct Sight {
  // From 0 to --max-sense-range m; default 30.
  std::optional<float> range{};
  // A seen body is kept this far. From range to --max-sense-range m; default 1.1 times range.
  std::optional<float> lose_range{};
  // The cone's full angle. From 0 to 360 degrees; default 120.
  std::optional<float> field_of_view{};
  // The first so many of eyes, centre, knees and two shoulders. From 1 to 5; default 3.
  std::optional<std::uint32_t> body_points{};
  // Of each attitude, seen and remembered together. From 1 to --max-contacts; default 16.
  std::optional<std::uint32_t> max_contacts{};
  // From the last sighting until it is lost. From 0 to 86,400 s; default 0.
  std::optional<float> grace_seconds{};
  // Unseen for this long before it is forgotten. From 0 to 86,400 s; default 10.
  std::optional<float> memory_seconds{};
  // For awareness to fill, near and in full view. From 0 to 86,400 s; default 0.
  std::optional<float> notice_seconds{};
};

// The Focus subject alone, at any angle.
struct Tracking {
  // From 0 to --max-sense-range m; default 50.
  std::optional<float> range{};
  // Unseen for this long before it is forgotten. From 0 to 86,400 s; default 10.
  std::optional<float> memory_seconds{};
};

// Noises within their range times the sensitivity, by the way that sound takes. Sealed walls
// muffle.
struct Hearing {
  // Scales each noise's range. From 0 to 100; default 1.
  std::optional<float> sensitivity{};
  // How long a noise stays on the blackboard. From 0 to 86,400 s; default 10.
  std::optional<float> memory_seconds{};
};

// Damage to the owner, summed per causer in each tick.
struct DamageTaken {
  // How long a hit stays on the blackboard. From 0 to 86,400 s; default 10.
  std::optional<float> memory_seconds{};
};

// One sense, which writes the blackboard key "<kind>_<identifier>", or "<kind>" with no identifier.
struct Perception {
  std::variant<Surroundings, Sight, Tracking, Hearing, DamageTaken> kind{};
  std::string identifier{};         // Tells two of one kind apart.
  float refresh_seconds = 0;        // 0: every tick. From 0 to 86,400 s.
  std::vector<Attitude> notices{};  // Empty: everyone, unless its sense says otherwise.
  bool quiet = false;               // Fills the blackboard and reports no changes.
};

// A flyer casts a sphere of rays and is pushed toward the average of their ends. A walker looks
// ahead and, when that is blocked, tries other headings. `slices` times `divisions` is at most
// `--max-probe-rays`.
struct Avoidance {
  // The rays' length, or the look-ahead. From 0 to 100 m; default 2.
  std::optional<float> distance{};
  // Rays in a ring, or headings tried. From 1 to --max-probe-rays; default 8.
  std::optional<std::uint32_t> slices{};
  // Rings. From 1 to --max-probe-rays; default 8.
  std::optional<std::uint32_t> divisions{};
  // A target nearer than this is not found. From 0 to 100 m; default 5/32.
  std::optional<float> threshold{};
  // Scales the offset to the target. From 0 to 100; default 1.
  std::optional<float> magnitude{};
  // The magnitude fades to 1 as the hits get farther away.
  bool dynamic_magnitude = false;
  // Nothing is found when a hit is nearer than this. From 0 to 100 m; default 0.
  std::optional<float> min_distance{};
  // Of a flyer's push. Absent: half its own. From 0 to --max-speed m/s.
  std::optional<float> speed{};
  // A walker takes the first clear heading, not the best.
  bool first_clear = false;
};

// How a body moves toward a goal.
struct Steering {
  // The "step" of other settings. From 1/240 to 1 s; default 1/35.
  std::optional<float> step_seconds{};
  // Turn a step; 0: no limit. From 0 to 180 degrees; default 10.
  std::optional<float> angle_limit{};
  // The same for a flyer's pitch. From 0 to 180 degrees; default 40.
  std::optional<float> pitch_limit{};
  // Scales how long a detour is kept. From 0 to 100; default 1.
  std::optional<float> detour_factor{};
  // A goal this near is reached. From 0 to 100 m; default 1.
  std::optional<float> arrive_distance{};
  // Absent: it turns only when it meets an obstacle.
  std::optional<Avoidance> avoidance{};
  // Weaves through random spots nearer the goal.
  bool zigzag = false;
  // Says BLOCKED and takes no detour.
  bool stop_if_blocked = false;
  // Moves without turning to face the way.
  bool keep_facing = false;
  // Turns back to the goal only just after meeting an obstacle.
  bool no_random_turn = false;
  // On a route that keeps out of sight, a metre in sight counts as so many. From 1 to 1,000;
  // default 10.
  std::optional<float> exposed_cost{};
  // Such a route counts as out of sight beyond this. From 0 to --max-sense-range m; default 100.
  std::optional<float> exposed_range{};
};

// How a fleeing NPC picks a goal.
enum class Planner {
  kDefault = 0,   // The default.
  kSample = 1,    // Of random spots, the reachable one farthest from the threat.
  kStraight = 2,  // Directly away, as far as is clear.
  kEscape = 3,    // Whole routes, to cover or away. Falls back on corners and sample.
};

// Looks for a hidden spot to each side, square to the line to the threat. `slices` times
// `divisions` is at most `--max-probe-rays`.
struct CornerSearch {
  // How far to each side. From 0 to 100 m; default 8.
  std::optional<float> distance{};
  // Equal steps along that distance. From 1 to --max-probe-rays; default 16.
  std::optional<std::uint32_t> divisions{};
  // A flyer's spokes of the clock face. From 1 to --max-probe-rays; default 8.
  std::optional<std::uint32_t> slices{};
};

struct FleeSettings {
  Planner planner = Planner::kDefault;
  // Spots sampled. From 1 to --max-attempts; default 32.
  std::optional<std::uint32_t> attempts{};
  // How far one leg goes. From 0 to 100 m; default 4.
  std::optional<float> run_radius{};
  // Steps that a goal is kept. From 1 to 100,000; default 32.
  std::optional<std::uint32_t> max_steps{};
  // Absent: it seeks no corners.
  std::optional<CornerSearch> corners{};
  // A flyer hides at a floor or ceiling this near. From 0 to 100 m.
  std::optional<float> hide_plane_distance{};
  // How far escape searches. From 1 to 200 m; default 30.
  std::optional<float> escape_range{};
};

// What one area is to a profile.
struct AreaCost {
  // As meshes, volumes and links give it. Not empty.
  std::string name{};
  // A metre there counts as so many on a route. From 5 up, it does not flee there either. From 0.1
  // to 1,000; default 1.
  std::optional<float> cost{};
  // It never goes in, and leaves if it is there. Not with cost.
  bool forbidden = false;
};

struct Profile {
  // "" is the built-in profile of defaults. Not empty.
  std::string name{};
  // Its size and how it gets about.
  Body body{};
  // Each with a different key. At most 32 keys.
  std::vector<Perception> perceptions{};
  // For orders that bring none.
  Steering steering{};
  // For flee orders that bring none.
  FleeSettings flee{};
  // Bake all of its navmesh first. Naming PLANNER_ESCAPE does too.
  bool navmesh = false;
  // What meshes, volumes and links of each area are to it. Others cost 1. At most 64 areas.
  std::vector<AreaCost> areas{};
};

}  // namespace client_v1
}  // namespace wary
