// Following straight legs, one after another.
#pragma once

#include <vector>

#include "jobs/steering/pilot.h"

namespace wary {

class Navmesh;

class Route {
 public:
  Route() = default;
  // `corners` lie between `start` and the goal.
  Route(Vec3 start, std::vector<Vec3> corners, std::span<const Passage> passages = {});

  // Its corners are there for a reason that no walk shows, so it skips none that it can see past.
  void keep_to_its_corners() { keeps_corners_ = true; }

  bool on_last_leg() const { return next_ == corners_.size(); }
  std::span<const Vec3> corners_left() const { return std::span(corners_).subspan(next_); }
  // The leg to take from `feet`: to the next corner that it has not passed, or else `last`.
  Leg leg(const Moment& moment, Vec3 feet, Leg last);
  // The same for a walker in haste. Given room, it swings wide before a sharp corner, so that it
  // need not slow there. (racing_line.cpp)
  Leg racing_leg(const Moment& moment, Vec3 feet, const Leg& last);

  // The one that starts at the next corner, if any does. No leg leads on from there until pass().
  const Passage* passage() const {
    const bool is_next =
        !passages_.empty() && !on_last_leg() && passages_.back().start == corners_[next_];
    return is_next ? &passages_.back() : nullptr;
  }
  // The same, however many corners lie before it.
  const Passage* next_passage() const { return passages_.empty() ? nullptr : &passages_.back(); }
  // The walker has crossed that, or its door has opened.
  void pass();

  // It has been pushed to where no corner is in reach.
  bool is_lost() const { return is_lost_; }

  std::size_t bytes() const {
    return corners_.capacity() * sizeof(Vec3) + passages_.capacity() * sizeof(Passage);
  }
  float length_left(Vec3 feet, Vec3 goal) const;

  // Whether the rest of a walker's way has been cut by a change in one of these boxes.
  bool is_shut(const Navmesh& navmesh, std::span<const Box> changes, Vec3 feet, Vec3 goal) const;
  // Whether a part stands in the next few legs of a flyer's. A thin one may be missed.
  bool meets_a_part(const Scene& scene, const Body& body, Vec3 feet, Vec3 goal) const;

 private:
  Vec3 corner(std::size_t i, Vec3 goal) const { return i < corners_.size() ? corners_[i] : goal; }

  Vec3 point_along(float metres, Vec3 goal) const;
  void pass_corner();
  void find_its_line(const Locomotion& legs, Vec3 feet, Vec3 goal);

  Vec3 behind_{0};
  std::vector<Vec3> corners_;
  std::vector<Passage> passages_;  // Those to come, the next last.
  std::uint32_t next_ = 0;
  float beyond_ = 0;  // Metres from the next corner to the last.
  bool is_lost_ = false;
  bool keeps_corners_ = false;
};

}  // namespace wary
