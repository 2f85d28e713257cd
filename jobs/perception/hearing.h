// Noises last one tick, and refreshes may be many ticks apart. So each tick's noises are left with
// every listener in range, and its next refresh traces them.
#pragma once

#include <map>
#include <vector>

#include "jobs/perception/senses.h"
#include "jobs/world/stimuli.h"

namespace wary {

// One tick's noises.
class Soundscape {
 public:
  // Each listener will keep the loudest `most_each`.
  void clear(std::uint32_t most_each);
  void add(const World& world, const Noise& noise);
  void finish();

  bool silent() const { return noises_.empty(); }

  // Any number of listeners may call this at once.
  void listen(const Hearing& settings, const Refresh& job) const;

 private:
  struct Emitted {
    std::optional<EntityId> source;
    Vec3 position;
    float range;
    std::shared_ptr<const Cause> cause;
  };

  // Noises of much the same range. Listening for a far explosion wades through no footsteps.
  struct Band {
    PointTree tree;  // Items are places in `noises_`.
    float most_range = 0;
  };

  std::uint32_t most_each_ = kMaxCandidates;
  std::vector<Emitted> noises_;
  std::map<int, Band> bands_;  // By the range's power of two.
};

}  // namespace wary
