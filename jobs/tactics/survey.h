// The spots in a ring that one body can get to, and its way to each: a position query's candidates.
// A survey is for one job at a time. It can pause, and what is baked when it begins changes nothing
// but how long it takes.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "geometry/ground/furniture.h"
#include "geometry/ground/tile.h"
#include "jobs/world/random.h"
#include "jobs/world/settings.h"

namespace wary {

class Air;
class Ground;

// Every point from `least` to `most` metres from a centre.
struct Ring {
  Vec3 centre;
  float least;
  float most;

  bool holds(Vec3 point) const {
    const float distance_squared = length_squared(point - centre);
    return distance_squared >= square(least) && distance_squared <= square(most);
  }
};

// How far a body's ways to a ring are followed.
struct Scope {
  Vec3 feet;
  Ring ring;
  std::optional<float> longest_route;  // Metres. Absent: its way to the ring, and then the detour.
  bool round_trip = false;  // A walker takes no drop or link that it cannot come back by.

  // Twice the farthest that a spot can be from where the body comes to the ring.
  float detour() const {
    constexpr float kLeast = 5;  // Metres more than that farthest.
    const float farthest = std::min(glm::distance(feet, ring.centre), ring.most) + ring.most;
    return farthest + std::max(farthest, kLeast);
  }
};

// How spots are spread over the ring.
struct Spread {
  std::uint32_t count;         // About so many, if all of it is open.
  std::optional<Random> dice;  // Given: every place is as likely as any other to have one.
  bool corners = false;        // Otherwise, a walker has one at each corner of a wall too.
};

// What the body moves through. The ground outlives any survey of it.
struct Medium {
  const Ground* ground = nullptr;    // For a walker,
  std::shared_ptr<const Air> air;    // or else for a flyer,
  std::optional<Arrangement> parts;  // with these.
  std::shared_ptr<const Zones> zones;
};

struct Spot {
  Vec3 feet;
  float least_route;                 // Metres. Its route is no shorter.
  const Polygon* polygon = nullptr;  // On foot,
  std::uint32_t cell = 0;            // or in the air.
  bool is_rough = false;  // Its height is yet to be found, so it may be outside the ring.
};

class Survey {
 public:
  enum class State : std::uint8_t { kGoing, kAwaitsTiles, kDone };

  virtual ~Survey() = default;

  // Goes a little farther, and appends the spots that it has come to.
  virtual State advance(std::vector<Spot>& spots) = 0;
  // No spot that is yet to come has a lower `least_route`.
  virtual float horizon() const = 0;
  // Finds a rough spot's height. Returns whether it is in the ring, and in no area that is shunned.
  virtual bool settle(Spot& spot) = 0;
  // Of a spot that is not rough. Nothing while it waits for tiles.
  virtual std::optional<float> route_length(const Spot& spot) = 0;
  // From the body's feet. Its length has been found.
  virtual std::vector<Vec3> route_to(const Spot& spot) = 0;

  // Has the tiles that it waits for baked.
  virtual void ask_for_tiles() const = 0;
  // Since this was last asked.
  virtual Effort take_effort() = 0;
  virtual std::size_t bytes() const = 0;
};

// The body outlives these.
std::unique_ptr<Survey> survey_ground(const Medium& medium, const Body& body, const Scope& scope,
                                      const Spread& spread);
std::unique_ptr<Survey> survey_air(const Medium& medium, const Body& body, const Scope& scope,
                                   const Spread& spread);

}  // namespace wary
