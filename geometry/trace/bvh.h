// An Embree scene. bvh.cpp is the only file that knows Embree, in version 3 or 4.
#pragma once

#include <span>
#include <vector>

#include "geometry/mesh.h"
#include "geometry/trace/hit.h"

struct RTCSceneTy;

namespace wary {

class Bvh {
 public:
  static constexpr std::size_t kPacket = 16;  // Rays that are traced together.

  // A ray's nearest hit so far.
  struct Nearest {
    float fraction = 1;
    std::uint32_t id = kNoMesh;  // As given to add() or place().
    Vec3 normal{0};              // Any length, either side, and in a prefab's own space.
    std::uint32_t triangle = 0;  // Of its mesh. Packets leave this out.
  };

  enum class Use { kBuiltOnce, kRebuiltOften };

  explicit Bvh(Use use);
  ~Bvh();
  Bvh(const Bvh&) = delete;
  Bvh& operator=(const Bvh&) = delete;

  // Embree reads past the last vertex.
  static void add_spare_vertex(Mesh& mesh);
  // `mesh` must outlive this and have its spare vertex.
  void add(std::uint32_t id, const Mesh& mesh);
  // Puts `prefab`, which must outlive this, at `id` in place of whatever was there.
  void place(std::uint32_t id, const Bvh& prefab, Surface surface, const Transform& transform);
  void remove(std::uint32_t id);
  // Builds on the calling thread alone, so that ties between hits fall the same way everywhere.
  void commit();

  bool empty() const { return count_ == 0; }

  bool blocked(const Segment& ray, Channel channel) const;
  // Returns whether it found a hit from `from` (a fraction) on that is nearer than `nearest`.
  bool find_nearer(const Segment& ray, Channel channel, Nearest& nearest, float from = 0) const;

  // Any number of rays. Those that are blocked already are not traced.
  void block(std::span<const Segment> rays, Channel channel, std::span<bool> blocked) const;
  // Up to kPacket rays. Bit i of the result says that it found a nearer hit for ray i.
  unsigned find_nearer(std::span<const Segment> rays, Channel channel,
                       std::span<Nearest> nearest) const;

 private:
  RTCSceneTy* scene_;
  std::size_t count_ = 0;
  std::vector<const Bvh*> placed_;  // By id.
};

}  // namespace wary
