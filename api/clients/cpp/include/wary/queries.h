// Batched questions about a world. Each answer has one element for each row, in order, and one bad
// row fails the whole query. A `profile` names whose body is meant; empty is the default.
#pragma once

#include <functional>

#include "wary/news.h"

namespace wary {
inline namespace client_v1 {

template <class Row>
struct Answer {
  Error error{};
  std::vector<Row> rows{};  // Empty after an error.
};

// Called once, inside Client::poll().
template <class Row>
using OnAnswer = std::function<void(Answer<Row>)>;

struct Segment {
  Vec3 start{};
  Vec3 end{};
};

// Which surfaces stop a ray. Entities never do.
enum class Channel {
  kAllButSky,
  kSight,     // All but see-through meshes and sky.
  kMovement,  // All but walk-through meshes; sky too.
};

struct Raycast {
  std::vector<Segment> rays{};
  Channel channel = Channel::kAllButSky;
  bool any_hit = false;  // Faster: fills Hit::hit alone.
};

// A capsule's feet go along each segment; with no height, a sphere's centre does.
struct Sweep {
  std::vector<Segment> segments{};
  float radius = 0;
  std::optional<float> height{};
};

// The first solid surface under each point.
struct FindGround {
  std::vector<Vec3> positions{};
  std::optional<float> max_distance{};  // 100 m.
};

struct Hit {
  bool hit = false;
  float distance = 0;  // From the start. A miss has the full length.
  Vec3 normal{};       // Toward the side it came from.
  std::string mesh{};
  std::string part{};  // Empty for a static mesh.
};

// The tangible entities that touch each sphere, through walls, nearest first.
struct Overlap {
  std::vector<Vec3> centers{};
  float radius = 0;
  std::optional<std::uint32_t> max_contacts{};  // 64.
};

// Which way is away from nearby surfaces, as a flyer finds it.
struct AvoidObstacles {
  std::vector<Vec3> origins{};
  Avoidance avoidance{};
};

struct AvoidanceTarget {
  bool found = false;  // The target is worth moving to.
  Vec3 target{};
  float mean_hit_distance = 0;
};

struct Bearing {
  Vec3 position{};
  Vec3 heading{};  // Any length; only the horizontal part counts.
};

// A walker's look-ahead: the wanted heading if it is clear, else another.
struct FindClearHeading {
  std::string profile{};
  std::vector<Bearing> walkers{};
  std::optional<Avoidance> avoidance{};  // Absent: the profile's.
};

struct Encounter {
  Vec3 position{};
  Vec3 threat{};  // The feet of a body like its own.
};

// The nearest corner that hides a body from its threat; where it stands, if that does.
struct FindCover {
  std::string profile{};
  std::vector<Encounter> encounters{};
  std::optional<CornerSearch> corners{};  // Absent: the profile's.
};

// The goal that a fleeing NPC would pick.
struct PlanFlee {
  std::string profile{};
  std::vector<Encounter> encounters{};
  std::uint64_t seed = 0;  // With the row's number, decides the random spots.
};

struct FleePlan {
  MoveState state = MoveState::kMoving;  // Or kToCover, kHidden or kCornered.
  Vec3 goal{};
  std::vector<Vec3> path{};  // Straight legs, from its position. Empty if it stays.
  RouteStatus route = RouteStatus::kNone;
};

// A walker's way from each start to its end, round shut doors and other parts.
struct FindPath {
  std::string profile{};
  std::vector<Segment> trips{};
};

struct FoundPath {
  RouteStatus status = RouteStatus::kNone;
  std::vector<Vec3> path{};  // Straight legs, from the start.
  float length = 0;
};

}  // namespace client_v1
}  // namespace wary
