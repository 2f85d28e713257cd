// What a mover remembers of the level around it, so that the next tick need not find it out again.
// It is a shortcut and changes no answer.
#pragma once

#include <optional>

#include "geometry/trace/tracer.h"
#include "jobs/world/settings.h"

namespace wary {

class FaceCache {
 public:
  // Gives `tracer` the faces that a tick of `seconds` at `velocity` is likely to need.
  void look_around(Tracer& tracer, const Body& body, const Steering& steering, Vec3 feet,
                   Vec3 velocity, float seconds);

  // Says that a walker at `feet` was just found to be in no wall, and on the ground.
  void note_footing(const Scene& scene, const Body& body, Vec3 feet);
  void leave_footing() { footing_.reset(); }
  // Whether that is sure to hold still.
  bool is_firm(const Scene& scene, const Body& body, Vec3 feet) const;

  std::size_t bytes() const { return vicinity_.places.capacity() * sizeof(std::uint32_t); }

  // Ask for what look_around() will read: the first some time ahead, the second a little later.
  void prefetch_places() const { prefetch(vicinity_.places.data(), vicinity_.places.size()); }
  void prefetch_faces(const Scene& scene) const {
    if (!footing_) scene.static_faces().prefetch(vicinity_.places);
  }

 private:
  struct Footing {
    Vec3 feet;
    Walker walker;

    bool operator==(const Footing&) const = default;
  };

  Vicinity vicinity_;
  std::optional<Footing> footing_;
};

}  // namespace wary
