// Noises last one tick, and refreshes may be many ticks apart. So each tick's noises are left with
// every listener in range, and its next refresh traces them.
#pragma once

#include <vector>

#include "jobs/perception/senses.h"
#include "jobs/world/stimuli.h"

namespace wary {

// One tick's noises.
class Soundscape {
 public:
  void clear();
  void add(const Noise& noise);
  void finish() { tree_.rebuild(); }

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

  std::vector<Emitted> noises_;
  PointTree tree_;
  float most_range_ = 0;
};

}  // namespace wary
