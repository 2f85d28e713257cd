// Queries, and the rows of their answers.
// Written by api/generate.py: edit the protos, and run that.
// clang-format off
#pragma once

#include "wary/news.h"

namespace wary {
inline namespace client_v1 {

// Which surfaces stop a ray.
enum class Channel {
  kAllButSky = 0,  // All but sky.
  kSight = 1,      // All but see-through meshes and sky.
  kMovement = 2,   // All but walk-through meshes; sky too.
};

struct Segment {
  Vec3 start{};
  Vec3 end{};
};

// What each ray meets first. A ray of no length hits nothing.
struct Raycast {
  std::vector<Segment> rays{};
  // Which surfaces stop the rays.
  Channel channel = Channel::kAllButSky;
  // Faster: fills `hit` alone.
  bool any_hit = false;
  // Tangible bodies stop them too. A ray that starts in one hits it at once.
  bool entities = false;
  // With `entities`: empty, or one id a row, whose body that ray passes through.
  std::vector<Id> ignore{};
};

// A capsule's feet go from start to end; with no height, a sphere's centre does. What blocks
// movement stops it. Something that it overlaps at the start stops it only if it would go deeper,
// so a sweep of no length never hits.
struct Sweep {
  std::vector<Segment> segments{};
  // From 0.01 to 10 m.
  float radius = 0;
  // At least two radii. From 0.02 to 40 m.
  std::optional<float> height{};
  // Tangible bodies stop it too.
  bool entities = false;
  // With `entities`: empty, or one id a row, whose body that sweep passes through.
  std::vector<Id> ignore{};
};

// The first solid surface under each point. A point up to 5 cm under a floor finds that floor, at a
// negative distance.
struct FindGround {
  std::vector<Vec3> positions{};
  // How far down to look. From 0 to twice --max-coordinate m; default 100.
  std::optional<float> max_distance{};
};

// The tangible entities that touch each sphere, through walls.
struct Overlap {
  std::vector<Vec3> centers{};
  // From 0 to --max-sense-range m.
  float radius = 0;
  // The nearest so many a sphere. From 1 to --max-contacts; default 64.
  std::optional<std::uint32_t> max_contacts{};
};

// Sphere-of-traces avoidance, as a flyer does it.
struct AvoidObstacles {
  std::vector<Vec3> origins{};  // Each sphere's centre.
  Avoidance avoidance{};        // Absent: the defaults. `speed` and `first_clear` are for movers.
};

struct Bearing {
  Vec3 position{};  // Of the feet.
  Vec3 heading{};   // Any length; only the horizontal part counts.
};

// A walker's look-ahead: the wanted heading if it is clear, else another.
struct FindClearHeading {
  std::string profile{};                 // Whose body walks or flies. Empty: the default.
  std::vector<Bearing> walkers{};
  std::optional<Avoidance> avoidance{};  // Absent: the profile's, or failing that the defaults.
};

struct Encounter {
  Vec3 position{};  // Of its feet.
  Vec3 threat{};    // The feet of a body like its own.
};

// The nearest corner that hides a body from that row's threat; where it stands, if that does.
struct FindCover {
  std::string profile{};                  // Whose body hides. Empty: the default.
  std::vector<Encounter> encounters{};
  std::optional<CornerSearch> corners{};  // Absent: the profile's, or failing that the defaults.
};

// The goal that a fleeing NPC would pick.
struct PlanFlee {
  std::string profile{};   // Its body and flee settings. Empty: the default.
  std::vector<Encounter> encounters{};
  std::uint64_t seed = 0;  // With the row's number, decides the random spots.
};

// A body's way from each start to its goal, by this world's doors, bridges and other parts. It
// bakes what it needs of the navmesh or the air, and holds up no tick for that.
struct FindPath {
  // Whose body walks. Empty: the default.
  std::string profile{};
  std::vector<Segment> trips{};
  // Empty, or the feet of a body like its own for each row. The route keeps out of that one's
  // sight, as far as the profile's Steering.exposed_cost is worth.
  std::vector<Vec3> hide_from{};
};

// The best spots for each asker, of those that it can reach on foot or in the air.
struct FindPositions {
  std::string profile{};          // Whose body asks. Empty: the default.
  std::vector<Vec3> positions{};  // Of the asker's feet.
  std::vector<Vec3> targets{};    // Empty, or the feet of a body like its own for each row.
  PositionQuery query{};          // For every row.
  std::uint64_t seed = 0;         // With the row's number, decides MEASURE_RANDOM.
};

struct AvoidanceTarget {
  bool found = false;           // The target is worth moving to.
  Vec3 target{};
  float mean_hit_distance = 0;  // Of the rays that hit; 0 when none did.
};

// A shut door, a link or a jump on a path. Both of its ends are on that path.
struct Passage {
  std::string name{};  // The part's or the link's. Empty for a jump.
  Vec3 start{};        // Where the walker waits, or sets off.
  Vec3 end{};          // Where it walks on.
};

struct FleePlan {
  // MOVING, TO_COVER, HIDDEN, CORNERED or ARRIVED.
  MoveState state = MoveState::kMoving;
  // Where it stands, unless it is to move.
  Vec3 goal{};
  // Straight legs, from its position to the goal. Empty if it stays.
  std::vector<Vec3> path{};
  // With PLANNER_ESCAPE: WHOLE, or why the sample planner stood in.
  RouteStatus route = RouteStatus::kNone;
  // In the order of the path.
  std::vector<Passage> passages{};
};

struct FoundPath {
  // WHOLE, PARTIAL, OFF_NAVMESH or NO_NAVMESH.
  RouteStatus status = RouteStatus::kNone;
  // Straight legs, from the start. Empty for the last two.
  std::vector<Vec3> path{};
  // Of those legs.
  float length = 0;
  // In the order of the path.
  std::vector<Passage> passages{};
  // With `hide_from`: how much of the length is in sight.
  float exposure = 0;
};

}  // namespace client_v1
}  // namespace wary
