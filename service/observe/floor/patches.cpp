#include "service/observe/floor/patches.h"

#include <algorithm>
#include <numeric>

#include "geometry/inspection.h"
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
constexpr float kLongestWalk = 4;  // Metres. Wider columns cannot tell stairs from a ledge anyway.

// Work is counted in tests of one triangle.
constexpr double kRayWork = 20;  // Besides the triangles.
constexpr double kRaysAMetreWalked = 20;
constexpr double kMostWork = 4e8;
constexpr double kMoreWorkATriangle = 200;
constexpr int kMostRetries = 8;  // Each with columns twice as far apart, and an eighth of the work.
constexpr std::size_t kMostPatches = 4'000'000;

// Returns how many rays it cast.
int sample_column(const Scene& scene, Vec3 top, float bottom, std::vector<Patch>& patches) {
  const float steepest = std::cos(radians(kWalker.max_slope)) - 1e-3F;
  float ceiling = kInfinity;
  Cover cover = Cover::kNone;
  int rays = 0;
  while (rays < kMostSurfacesAColumn && top.y > bottom) {
    ++rays;
    const Hit hit = scene.raycast({top, {top.x, bottom, top.z}}, Channel::kMovement);
    if (!hit) break;
    top.y -= hit.distance;
    // A block that goes right up to the sky has a top of its own.
    const bool sky =
        scene.mesh(hit.mesh).surface.sky &&
        !scene.blocked({top + kUp * kSameSurface, top - kUp * kSameSurface}, Channel::kSolid);
    if (!sky && hit.normal.y >= steepest && ceiling - top.y >= kWalker.capsule.height - 1e-3F) {
      patches.push_back({.point = top, .cover = cover});
    }
    cover = sky ? Cover::kSky : Cover::kCeiling;
    ceiling = top.y;
    top.y -= std::max(kSameSurface, std::abs(top.y) * 1e-6F);
  }
  return rays;
}

// Adds what it costs to `rays`.
bool joined(Tracer& tracer, Vec3 a, Vec3 b, float spacing, double& rays) {
  const float rise = std::abs(a.y - b.y);
  if (rise > kWalker.step_height + spacing) return false;
  ++rays;
  if (tracer.blocked({a + kKnee, b + kKnee}, Channel::kMovement)) return false;
  if (rise <= kWalker.step_height + 1e-3F || spacing > kLongestWalk) return true;
  rays += kRaysAMetreWalked * spacing;
  // Stairs, or a ledge? A thin walker can tell, even from a column that is close to a wall.
  constexpr Walker kThin{.capsule = {0.1F, kWalker.capsule.height}};
  return a.y < b.y ? can_walk_to(tracer, kThin, a, b) : can_walk_to(tracer, kThin, b, a);
}

// The patches of `column` that are no more than `reach` above or below `height`.
std::span<const Patch> within_reach(std::span<const Patch> column, float height, float reach) {
  const auto above = [&](float y) {
    return std::partition_point(column.begin(), column.end(),
                                [y](const Patch& patch) { return patch.point.y > y; });
  };
  return {above(height + reach), above(height - reach)};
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

// The work that a survey may still do. A ray is taken to test every triangle whose box is over or
// under its column's cell, since a BVH cannot tell apart triangles that lie on one another.
class PatchGrid::Budget {
 public:
  Budget(const PatchGrid& grid, const Level& level, double work)
      : width_(grid.size_.x + 1), crowds_(width_ * (grid.size_.y + 1)), left_(work) {
    const auto edge = [&](Vec3 point, float shift) {
      const Vec3 cell = glm::floor((point - grid.origin_) / grid.spacing_ + kInset) + shift;
      return glm::ivec2(glm::clamp({cell.x, cell.z}, glm::vec2(0), glm::vec2(grid.size_)));
    };
    // Marks each box's corners, then sums along both axes.
    for_each_triangle(level.data(), [&](const Triangle& corners) {
      const Box box = bounds_of(corners);
      const glm::ivec2 first = edge(box.min, 0);
      const glm::ivec2 end = edge(box.max, 1);
      ++crowd(first.x, first.y);
      --crowd(end.x, first.y);
      --crowd(first.x, end.y);
      ++crowd(end.x, end.y);
    });
    for (auto row = crowds_.begin(); row != crowds_.end(); row += width_) {
      std::partial_sum(row, row + width_, row);
    }
    for (std::size_t i = width_; i < crowds_.size(); ++i) crowds_[i] += crowds_[i - width_];
  }

  // Whether it stretches to one ray in every column.
  bool is_worth_trying() const {
    return std::accumulate(crowds_.begin(), crowds_.end(), 0.0) < left_;
  }

  // False once there is none left.
  bool spend(double rays, int x, int z) {
    left_ -= rays * (kRayWork + crowd(x, z));
    return left_ >= 0;
  }

 private:
  int& crowd(int x, int z) { return crowds_[z * width_ + x]; }

  std::size_t width_;
  std::vector<int> crowds_;  // Triangles in each cell.
  double left_;
};

PatchGrid::PatchGrid(const Scene& scene) : spacing_(kFinestSpacing) {
  const Level& level = scene.level();
  if (level.extent().bounds.empty()) return;
  const Box bounds = bounds_without_strays(level.data(), level.extent());
  const Vec3 size = bounds.size();
  spacing_ = std::max({kFinestSpacing, std::sqrt(size.x * size.z / kMostColumns),
                       std::max(size.x, size.z) / kMostColumnsASide});
  const double for_triangles = kMoreWorkATriangle * static_cast<double>(level.extent().triangles);
  if (survey(scene, bounds, kMostWork + for_triangles)) return;

  detail_ = Detail::kCoarsened;
  for (int retry = 0; retry < kMostRetries; ++retry) {
    spacing_ *= 2;
    if (survey(scene, bounds, kMostWork / kMostRetries + for_triangles)) return;
  }
  detail_ = Detail::kNone;
  size_ = {0, 0};
  patches_.clear();
}

bool PatchGrid::survey(const Scene& scene, const Box& bounds, double work) {
  size_ = {std::ceil(bounds.size().x / spacing_), std::ceil(bounds.size().z / spacing_)};
  origin_ = bounds.min + Vec3{kInset, 0, kInset} * spacing_;
  patches_.clear();
  column_starts_.clear();
  Budget budget(*this, scene.level(), work);
  return budget.is_worth_trying() && sample(scene, budget) && join(scene.level(), budget);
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

bool PatchGrid::sample(const Scene& scene, Budget& budget) {
  const Box bounds = scene.level().extent().bounds.grown(kUp);
  for (int z = 0; z < size_.y; ++z) {
    for (int x = 0; x < size_.x; ++x) {
      column_starts_.push_back(patches_.size());
      const Vec3 top{origin_.x + x * spacing_, bounds.max.y, origin_.z + z * spacing_};
      const int rays = sample_column(scene, top, bounds.min.y, patches_);
      if (!budget.spend(rays, x, z) || patches_.size() > kMostPatches) return false;
    }
  }
  column_starts_.push_back(patches_.size());
  return true;
}

bool PatchGrid::join(const Level& level, Budget& budget) {
  // A part may open or move away, so it divides nothing.
  Scene without_parts({std::shared_ptr<void>(), &level});
  for (const Part& part : level.data().parts)
    without_parts.change({.name = part.name, .remove = true});
  without_parts.commit();
  Tracer tracer(without_parts);
  DisjointSets sets(patches_.size());
  const float reach = kWalker.step_height + spacing_ + 1;  // With a metre to spare for rounding.
  const auto join_columns = [&](int x, int z, int next_x, int next_z) {
    for (const Patch& a : column(x, z)) {
      for (const Patch& b : within_reach(column(next_x, next_z), a.point.y, reach)) {
        double rays = 0;
        if (joined(tracer, a.point, b.point, spacing_, rays)) {
          sets.merge(&a - patches_.data(), &b - patches_.data());
          ++patches_[&a - patches_.data()].links;
          ++patches_[&b - patches_.data()].links;
        }
        if (!budget.spend(rays / 2, x, z) || !budget.spend(rays / 2, next_x, next_z)) return false;
      }
    }
    return true;
  };
  for (int z = 0; z < size_.y; ++z) {
    for (int x = 0; x < size_.x; ++x) {
      if (!join_columns(x, z, x + 1, z) || !join_columns(x, z, x, z + 1)) return false;
    }
  }
  for (std::uint32_t i = 0; i < patches_.size(); ++i) {
    const std::uint32_t root = sets.root(i);
    patches_[i].region = root == i ? region_count_++ : patches_[root].region;
  }
  return true;
}

}  // namespace wary
