// A world's volumes by name, and the water and the zones that they make.
#pragma once

#include <map>
#include <memory>

#include "geometry/trace/change.h"
#include "geometry/trace/waters.h"
#include "geometry/trace/zones.h"

namespace wary {

// In a level or a world.
inline constexpr std::size_t kMostVolumes = 20'000;
inline constexpr std::size_t kMostWaters = 4096;
inline constexpr std::size_t kMostWatersTouched = 64;  // By the bounds of one.

// Why these, in Wary's frame, cannot be a level's, if they cannot. It names the volume.
std::optional<std::string> volumes_problem(std::span<const Volume> volumes);

// A new name adds a volume. For a known one, what is absent stays as it was.
struct VolumeChange {
  std::string name;
  std::optional<Transform> transform;
  std::optional<std::string> area;
  std::optional<bool> water;
  bool remove = false;
};

class Volumes {
 public:
  // Water stays where it is until it has moved this far, so a tide does not bake on every tick.
  static constexpr float kRipple = 0.05F;  // Metres.

  struct Entry {
    Volume volume;
    std::shared_ptr<const Zone> zone;  // Null without an area.
    std::optional<Cuboid> water;       // As it stands.
  };

  // These have no problem.
  explicit Volumes(std::span<const Volume> volumes);

  // Takes effect at the next commit(). A refused change changes nothing.
  std::optional<ChangeProblem> change(const VolumeChange& change);
  // Returns where water has come or gone.
  std::vector<Box> commit();

  const std::map<std::string, Entry>& by_name() const { return by_name_; }
  // Goes up with every commit that changed something.
  std::uint64_t revision() const { return revision_; }
  std::size_t bytes() const;

  // Never null. Each is replaced when it changes.
  const std::shared_ptr<const Waters>& waters() const { return waters_; }
  const std::shared_ptr<const Zones>& zones() const { return zones_; }

 private:
  friend std::optional<std::string> volumes_problem(std::span<const Volume> volumes);

  std::optional<ChangeProblem> problem_with(const Volume& volume) const;
  void set(Entry& entry, Volume volume);

  std::map<std::string, Entry> by_name_;
  std::map<std::string, Box> water_bounds_;
  std::shared_ptr<const Waters> waters_ = std::make_shared<Waters>();
  std::shared_ptr<const Zones> zones_ = std::make_shared<Zones>();
  std::vector<Box> water_changes_;
  std::size_t text_bytes_ = 0;
  bool zones_changed_ = false;
  bool uncommitted_ = false;
  std::uint64_t serial_ = 0;
  std::uint64_t revision_ = 0;
};

}  // namespace wary
