#include "jobs/steering/air_doors.h"

#include <algorithm>
#include <utility>

namespace wary {
namespace {

constexpr std::size_t kMostShunned = 4;
constexpr float kShunsFor = 60;  // Seconds.

}  // namespace

void AirDoors::forget_route() {
  door_.reset();
  onward_.clear();
  metres_onward_ = 0;
  relents_ = false;
}

void AirDoors::stop_at_first(const Level& level, const Arrangement& parts, const Capsule& capsule,
                             std::vector<Vec3>& points) {
  forget_route();
  const std::vector<Passage> doors = doors_along(level, parts, capsule, points, 1);
  if (doors.empty()) return;
  door_ = doors[0];
  const auto rest = std::find(points.begin() + 1, points.end(), door_->start) + 1;
  onward_.assign(rest, points.end());
  points.erase(rest, points.end());
  Vec3 last = door_->start;
  for (const Vec3 point : onward_)
    metres_onward_ += glm::distance(std::exchange(last, point), point);
}

void AirDoors::shun() {
  std::erase(shunned_, *door_->name);
  if (shunned_.size() == kMostShunned) shunned_.erase(shunned_.begin());
  shunned_.push_back(*door_->name);
  shunned_for_ = 0;
}

void AirDoors::fly_for(float seconds) {
  shunned_for_ += seconds;
  if (shunned_for_ > kShunsFor) shunned_.clear();
}

DoorKeys AirDoors::keys() const {
  DoorKeys keys{true};
  if (!relents_) keys.shunned = shunned_;
  std::ranges::sort(keys.shunned);
  return keys;
}

bool AirDoors::relent() { return !shunned_.empty() && !std::exchange(relents_, true); }

}  // namespace wary
