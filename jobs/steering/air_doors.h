// A flyer that opens doors flies its route a stretch at a time, from one shut door to the next.
// This keeps the rest meanwhile, and the doors that it has waited at in vain.
#pragma once

#include "geometry/air/doors.h"

namespace wary {

class AirDoors {
 public:
  // Cuts `points` short at the first shut door, and keeps what follows.
  void stop_at_first(const Level& level, const Arrangement& parts, const Capsule& capsule,
                     std::vector<Vec3>& points);
  void forget_route();

  // At the end of this stretch, if it is still shut.
  const Passage* next() const { return door_ ? &*door_ : nullptr; }
  // The points after this stretch.
  std::span<const Vec3> onward() const { return onward_; }
  float metres_onward() const { return metres_onward_; }

  void pass() { door_.reset(); }
  void shun();
  void fly_for(float seconds);
  // For the next search.
  DoorKeys keys() const;
  // Returns whether a search that found no whole route might find one by the doors that it shunned.
  // If so the next does not shun them.
  bool relent();

  std::size_t bytes() const {
    return onward_.capacity() * sizeof(Vec3) + shunned_.capacity() * sizeof(std::string);
  }

 private:
  std::optional<Passage> door_;
  std::vector<Vec3> onward_;
  float metres_onward_ = 0;
  std::vector<std::string> shunned_;  // The latest last.
  float shunned_for_ = 0;             // Seconds of flight since that.
  bool relents_ = false;
};

}  // namespace wary
