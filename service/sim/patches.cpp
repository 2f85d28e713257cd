#include "service/sim/patches.h"

#include <algorithm>
#include <numeric>

#include "geometry/walk/walk.h"

namespace wary {
namespace {

constexpr Walker kWalker;
constexpr float kFinestSpacing = 0.5F;
constexpr float kMostColumnsASide = 20'000;
constexpr float kMostColumns = 1e6F;
constexpr int kMostSurfacesAColumn = 256;
constexpr float kSameSurface = 0.002F;  // Metres.
// Of a cell. Not a half, so that no column runs down a wall that stands at a round number.
constexpr float kInset = 0.4871F;

void sample_column(const Scene& scene, Vec3 top, float bottom, std::vector<Patch>& patches) {
  const float steepest = std::cos(radians(kWalker.max_slope)) - 1e-3F;
  float ceiling = kInfinity;
  Cover cover = Cover::kNone;
  for (int surface = 0; surface < kMostSurfacesAColumn && top.y > bottom; ++surface) {
    const Hit hit = scene.raycast({top, {top.x, bottom, top.z}}, Channel::kMovement);
    if (!hit) return;
    top.y -= hit.distance;
    // A block that goes right up to the sky has a top of its own.
    const bool sky =
        scene.level().meshes()[hit.mesh].surface.sky &&
        !scene.blocked({top + kUp * kSameSurface, top - kUp * kSameSurface}, Channel::kSolid);
    if (!sky && hit.normal.y >= steepest && ceiling - top.y >= kWalker.capsule.height - 1e-3F) {
      patches.push_back({.point = top, .cover = cover});
    }
    cover = sky ? Cover::kSky : Cover::kCeiling;
    ceiling = top.y;
    top.y -= std::max(kSameSurface, std::abs(top.y) * 1e-6F);
  }
}

bool joined(Tracer& tracer, Vec3 a, Vec3 b, float spacing) {
  const float rise = std::abs(a.y - b.y);
  if (rise > kWalker.step_height + spacing) return false;
  if (tracer.blocked({a + kKnee, b + kKnee}, Channel::kMovement)) return false;
  if (rise <= kWalker.step_height + 1e-3F) return true;
  // Stairs, or a ledge? A thin walker can tell, even from a column that is close to a wall.
  constexpr Walker kThin{.capsule = {0.1F, kWalker.capsule.height}};
  return a.y < b.y ? can_walk_to(tracer, kThin, a, b) : can_walk_to(tracer, kThin, b, a);
}

class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0U);
  }

  // The set's lowest member.
  std::uint32_t root(std::uint32_t member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }
  void merge(std::uint32_t a, std::uint32_t b) {
    a = root(a);
    b = root(b);
    parents_[std::max(a, b)] = std::min(a, b);
  }

 private:
  std::vector<std::uint32_t> parents_;
};

}  // namespace

PatchGrid::PatchGrid(const Scene& scene) : spacing_(kFinestSpacing) {
  const Box& bounds = scene.level().extent().bounds;
  if (bounds.empty()) return;
  const Vec3 size = bounds.size();
  spacing_ = std::max({kFinestSpacing, std::sqrt(size.x * size.z / kMostColumns),
                       std::max(size.x, size.z) / kMostColumnsASide});
  size_ = {std::ceil(size.x / spacing_), std::ceil(size.z / spacing_)};
  origin_ = bounds.min + Vec3{kInset, 0, kInset} * spacing_;
  sample(scene);
  join(scene.level());
}

std::span<const Patch> PatchGrid::column(int x, int z) const {
  if (x < 0 || z < 0 || x >= size_.x || z >= size_.y) return {};
  const std::uint32_t* start = &column_starts_[z * size_.x + x];
  return patches().subspan(start[0], start[1] - start[0]);
}

glm::ivec2 PatchGrid::column_before(Vec3 point) const {
  const Vec3 cell = glm::clamp(glm::floor((point - origin_) / spacing_), -2.0F, 1e6F);
  return {cell.x, cell.z};
}

void PatchGrid::sample(const Scene& scene) {
  const Box bounds = scene.level().extent().bounds.grown(kUp);
  for (int z = 0; z < size_.y; ++z) {
    for (int x = 0; x < size_.x; ++x) {
      column_starts_.push_back(patches_.size());
      const Vec3 top{origin_.x + x * spacing_, bounds.max.y, origin_.z + z * spacing_};
      sample_column(scene, top, bounds.min.y, patches_);
    }
  }
  column_starts_.push_back(patches_.size());
}

void PatchGrid::join(const Level& level) {
  // A part may open or move away, so it divides nothing.
  Scene without_parts({std::shared_ptr<void>(), &level});
  for (const Part& part : level.data().parts)
    without_parts.change({.name = part.name, .remove = true});
  without_parts.commit();
  Tracer tracer(without_parts);
  DisjointSets sets(patches_.size());
  const auto join_columns = [&](std::span<const Patch> here, std::span<const Patch> there) {
    for (const Patch& a : here) {
      for (const Patch& b : there) {
        if (!joined(tracer, a.point, b.point, spacing_)) continue;
        sets.merge(&a - patches_.data(), &b - patches_.data());
        ++patches_[&a - patches_.data()].links;
        ++patches_[&b - patches_.data()].links;
      }
    }
  };
  for (int z = 0; z < size_.y; ++z) {
    for (int x = 0; x < size_.x; ++x) {
      join_columns(column(x, z), column(x + 1, z));
      join_columns(column(x, z), column(x, z + 1));
    }
  }
  for (std::uint32_t i = 0; i < patches_.size(); ++i) {
    const std::uint32_t root = sets.root(i);
    patches_[i].region = root == i ? region_count_++ : patches_[root].region;
  }
}

}  // namespace wary
