#include "geometry/trace/volumes.h"

#include <algorithm>
#include <utility>

#include "geometry/trace/level.h"

namespace wary {
namespace {

using Kind = ChangeProblem::Kind;

constexpr double kThinnest = 1e-3;  // Metres.

std::optional<std::string> shape_problem(const Transform& transform) {
  const Box reach{Vec3(-kFarthestCoordinate), Vec3(kFarthestCoordinate)};
  const glm::dmat3 edges(transform.linear);
  if (!is_finite(transform(Vec3(1))) || !reach.contains(transform(Box{Vec3(0), Vec3(1)}))) {
    return "its transform is not finite, or reaches over 1,000 km from the origin";
  }
  const glm::dvec3 lengths(glm::length(edges[0]), glm::length(edges[1]), glm::length(edges[2]));
  if (std::min({lengths.x, lengths.y, lengths.z}) < kThinnest ||
      std::abs(glm::determinant(edges)) < 1e-3 * lengths.x * lengths.y * lengths.z) {
    return "its transform flattens it";
  }
  return std::nullopt;
}

bool is_within_a_ripple(const Cuboid& one, const Cuboid& other) {
  return std::ranges::equal(one.corners(), other.corners(),
                            [](Vec3 a, Vec3 b) { return glm::distance(a, b) < Volumes::kRipple; });
}

ChangeProblem over_limit(std::size_t most, const char* what) {
  return {Kind::kOverLimit, "the limit is " + std::to_string(most) + " " + what};
}

}  // namespace

std::optional<std::string> volumes_problem(std::span<const Volume> volumes) {
  Volumes tried({});
  for (const Volume& volume : volumes) {
    const std::string named = "volume \"" + volume.name + "\": ";
    if (tried.by_name_.contains(volume.name)) return named + "another volume has that name";
    if (const auto problem = tried.problem_with(volume)) return named + problem->reason;
    tried.set(tried.by_name_[volume.name], volume);
  }
  return std::nullopt;
}

Volumes::Volumes(std::span<const Volume> volumes) {
  for (const Volume& volume : volumes) set(by_name_[volume.name], volume);
  commit();
}

std::optional<ChangeProblem> Volumes::problem_with(const Volume& volume) const {
  if (auto problem = shape_problem(volume.transform)) {
    return ChangeProblem{Kind::kInvalid, std::move(*problem)};
  }
  if (by_name_.size() >= kMostVolumes && !by_name_.contains(volume.name)) {
    return over_limit(kMostVolumes, "volumes");
  }
  if (!volume.water) return std::nullopt;
  if (water_bounds_.size() >= kMostWaters && !water_bounds_.contains(volume.name)) {
    return over_limit(kMostWaters, "volumes of water");
  }
  const Box bounds = Cuboid(volume.transform).bounds().grown(Vec3(Waters::kSeam));
  const std::size_t touched = std::ranges::count_if(water_bounds_, [&](const auto& other) {
    return other.second.overlaps(bounds) && other.first != volume.name;
  });
  if (touched <= kMostWatersTouched) return std::nullopt;
  return over_limit(kMostWatersTouched, "other volumes of water that one may touch");
}

void Volumes::set(Entry& entry, Volume volume) {
  uncommitted_ = true;
  text_bytes_ += volume.name.size() + volume.area.size();
  text_bytes_ -= entry.volume.name.size() + entry.volume.area.size();
  entry.volume = std::move(volume);
  const auto& [name, transform, area, water] = entry.volume;
  const Cuboid shape(transform);
  zones_changed_ = zones_changed_ || entry.zone || !area.empty();
  entry.zone =
      area.empty() ? nullptr : std::make_shared<Zone>(shape, shape.bounds(), area, ++serial_);

  if (water && entry.water && is_within_a_ripple(shape, *entry.water)) return;
  if (entry.water) water_changes_.push_back(entry.water->bounds());
  entry.water = water ? std::optional(shape) : std::nullopt;
  if (water) {
    water_changes_.push_back(water_bounds_[name] = shape.bounds());
  } else {
    water_bounds_.erase(name);
  }
}

std::optional<ChangeProblem> Volumes::change(const VolumeChange& change) {
  const auto known = by_name_.find(change.name);
  const bool is_new = known == by_name_.end();
  if (is_new && (change.remove || !change.transform)) {
    return ChangeProblem{Kind::kUnknown,
                         "no volume is named \"" + change.name + "\"" +
                             (change.remove ? "" : ", and a new one needs a transform")};
  }
  if (change.remove) {
    set(known->second, {.name = change.name});
    text_bytes_ -= change.name.size();
    by_name_.erase(known);
    return std::nullopt;
  }
  const Volume old = is_new ? Volume() : known->second.volume;
  Volume volume{change.name, change.transform.value_or(old.transform),
                change.area.value_or(old.area), change.water.value_or(old.water)};
  if (!is_new && volume == old) return std::nullopt;
  if (auto problem = problem_with(volume)) return problem;
  set(by_name_[change.name], std::move(volume));
  return std::nullopt;
}

std::vector<Box> Volumes::commit() {
  if (std::exchange(uncommitted_, false)) ++revision_;
  if (std::exchange(zones_changed_, false)) {
    std::vector<std::shared_ptr<const Zone>> zones;
    for (const auto& [name, entry] : by_name_) {
      if (entry.zone) zones.push_back(entry.zone);
    }
    zones_ = std::make_shared<Zones>(zones);
  }
  if (water_changes_.empty()) return {};
  std::vector<Cuboid> boxes;
  boxes.reserve(water_bounds_.size());
  for (const auto& [name, bounds] : water_bounds_) boxes.push_back(*by_name_.at(name).water);
  waters_ = std::make_shared<Waters>(std::move(boxes));
  for (Box& box : water_changes_) box = box.grown(Vec3(Waters::kSeam));
  return std::exchange(water_changes_, {});
}

std::size_t Volumes::bytes() const {
  constexpr std::size_t kAllocations = 192;
  return by_name_.size() * (sizeof(Entry) + sizeof(Zone) + kAllocations) + 3 * text_bytes_ +
         waters_->bytes();
}

}  // namespace wary
