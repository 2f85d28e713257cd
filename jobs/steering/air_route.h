// Flying along straight legs: in a curve through each corner where there is room, and back on to
// the line when it has been pushed to where something is in the way.
#pragma once

#include <vector>

#include "jobs/steering/pilot.h"

namespace wary {

class AirRoute {
 public:
  enum class Outlook : std::uint8_t {
    kClear,
    kPartInTheWay,  // Of the route itself.
    kLost,          // It sees no way back on to the route.
  };

  AirRoute() = default;
  // At least the start and the end.
  explicit AirRoute(std::vector<Vec3> points);
  // The same, joined from `feet` wherever that has got to. Nothing if it cannot be.
  static std::optional<AirRoute> joined(const Locomotion& legs, Vec3 feet,
                                        std::vector<Vec3> points);

  Vec3 end() const { return points_.back(); }
  void move_end(Vec3 end);
  bool on_last_leg() const { return next_ + 1 >= points_.size(); }
  std::span<const Vec3> corners_left() const {
    return on_last_leg() ? std::span<const Vec3>()
                         : std::span(points_).subspan(next_, points_.size() - next_ - 1);
  }
  // The same, and its end.
  std::span<const Vec3> points_left() const { return std::span(points_).subspan(next_); }
  float length_left(Vec3 feet) const { return glm::distance(feet, points_[next_]) + beyond_; }
  std::size_t bytes() const { return points_.capacity() * sizeof(Vec3); }

  // The leg to take from `feet`: to or round the next corner, or else `last`.
  Leg leg(const Moment& moment, Vec3 feet, Leg last);
  // Sees that the way ahead is open. If it is not, it adds a corner that leads back to its line.
  Outlook look_ahead(const Moment& moment, Vec3 feet, const Leg& last);
  // Whether the rest of it has been cut by a change in one of these boxes.
  bool is_shut(const Locomotion& legs, std::span<const Box> changes, Vec3 feet) const;

 private:
  void measure();
  void pass_corner();
  Vec3 past_corner(float metres) const;
  Leg leg_past_corner(float metres, Vec3 feet, const Body& body, const Leg& last) const;

  std::vector<Vec3> points_;
  std::uint32_t next_ = 1;
  float beyond_ = 0;  // Metres from the next point to the end.
};

}  // namespace wary
