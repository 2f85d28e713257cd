// The grid's regions are sorted out like this:
//
//   1. Scraps go: the tops of walls and crates, too small or thin to walk about on.
//   2. A covered region with nothing in it is taken for the inside of a solid block.
//   3. A region with no ceiling over part of it, that lies mostly over other regions, is a roof,
//      unless it is the ground itself: a thick slab with the level standing on it.
//   4. The largest region left is the level proper. If that is indoors, whatever is open to
//      the void is outside the level. If it is outdoors, small covered regions are buildings
//      with no way in.
#include "service/observe/floor/floor.h"

#include <algorithm>

#include "geometry/walk/walk.h"

namespace wary {
namespace {

constexpr float kLeastInnerArea = 2;  // Square metres, clear of a region's edge.
constexpr int kSpotTries = 1000;
constexpr std::size_t kFewestTrianglesInATown = 500;
constexpr float kOutskirts = 15;  // Metres.

// Counts are of patches.
struct Region {
  std::size_t size = 0;
  std::size_t inner = 0;
  std::size_t open = 0;      // To the void.
  std::size_t unroofed = 0;  // Open, or under a sky.
  std::size_t over_others = 0;
  std::size_t over_rooms = 0;  // Those of over_others that are not over a block's inside.
  Vec3 first{0};
  Vec3 last{0};
  bool bare = true;  // Its first and last patches see all the others.

  bool indoors() const { return open * 100 <= size; }
  bool inside_block() const { return bare && unroofed == 0; }
};

std::vector<Region> describe_regions(const Scene& scene, const PatchGrid& grid) {
  std::vector<Region> regions(grid.region_count());
  const std::span<const Patch> patches = grid.patches();
  for (const Patch& patch : patches) {
    Region& region = regions[patch.region];
    if (region.size++ == 0) region.first = patch.point;
    region.last = patch.point;
    region.inner += patch.links >= 4;
    region.open += patch.cover == Cover::kNone;
    region.unroofed += patch.cover != Cover::kCeiling;
  }
  for (const Patch& patch : patches) {
    Region& region = regions[patch.region];
    const auto sees = [&](Vec3 end) {
      return !scene.blocked({end + kKnee, patch.point + kKnee}, Channel::kMovement);
    };
    region.bare = region.bare && sees(region.first) && sees(region.last);
  }
  for (std::size_t i = 0; i + 1 < patches.size(); ++i) {
    const Patch& upper = patches[i];
    const Patch& lower = patches[i + 1];
    if (horizontal(upper.point) != horizontal(lower.point)) continue;
    if (upper.region == lower.region) continue;
    ++regions[upper.region].over_others;
    regions[upper.region].over_rooms += !regions[lower.region].inside_block();
  }
  return regions;
}

bool is_roof(const Region& region, std::size_t largest) {
  if (region.unroofed * 10 < region.size) return false;
  const bool could_be_ground = !region.bare && region.size * 2 >= largest;
  return (could_be_ground ? region.over_rooms : region.over_others) * 2 >= region.size;
}

std::vector<bool> choose_regions(const std::vector<Region>& regions, float patch_area) {
  std::size_t largest = 0;
  for (const Region& region : regions) largest = std::max(largest, region.size);

  std::vector<const Region*> kept;
  for (const Region& region : regions) {
    const bool scrap = region.inner * patch_area < kLeastInnerArea;
    if (!scrap && !is_roof(region, largest)) kept.push_back(&region);
  }
  // A level may well be one empty room.
  const auto inside_block = [](const Region* region) { return region->inside_block(); };
  if (!std::all_of(kept.begin(), kept.end(), inside_block)) std::erase_if(kept, inside_block);

  std::vector<bool> usable(regions.size());
  if (kept.empty()) return usable;
  const Region& main = **std::max_element(
      kept.begin(), kept.end(), [](const Region* a, const Region* b) { return a->size < b->size; });
  for (const Region* region : kept) {
    usable[region - regions.data()] = main.indoors()
                                          ? region->open * 2 < region->size
                                          : !region->indoors() || region->size * 10 >= main.size;
  }
  return usable;
}

}  // namespace

Floor::Floor(const Scene& scene)
    : grid_(scene),
      usable_(choose_regions(describe_regions(scene, grid_), square(grid_.spacing()))) {
  for (const Patch& patch : grid_.patches()) {
    if (!usable_[patch.region]) continue;
    points_.push_back(patch.point);
    bounds_.add(patch.point);
  }
}

std::optional<Vec3> Floor::spot(Tracer& tracer, Dice& dice, std::span<const Vec3> among) const {
  const Walker walker;
  const float half = grid_.spacing() / 2;
  for (int i = 0; i < kSpotTries && !among.empty(); ++i) {
    const Vec3 point = among[dice.below(among.size())];
    const Vec3 shifted = point + Vec3{dice.between(-half, half), 0, dice.between(-half, half)};
    const std::optional<Vec3> feet = ground_near(tracer, walker, shifted, kKnee.y, kKnee.y);
    if (feet && !tracer.blocked({point + kKnee, *feet + kKnee}, Channel::kMovement) &&
        can_stand(tracer, walker, *feet)) {
      return feet;
    }
  }
  return std::nullopt;
}

void Floor::points_around(Vec3 place, std::vector<Vec3>& points) const {
  points.clear();
  const glm::ivec2 corner = grid_.column_before(place);
  for (int i = 0; i < 4; ++i) {
    for (const Patch& patch : grid_.column(corner.x + i % 2, corner.y + i / 2)) {
      if (usable_[patch.region]) points.push_back(patch.point);
    }
  }
}

Box built_up_area(const Level& level, const Floor& floor) {
  const Box whole = floor.bounds().empty() ? level.extent().bounds : floor.bounds();
  std::vector<Vec3> centres;
  for (const Mesh& mesh : level.meshes()) {
    for (std::size_t i = 0; !mesh.prefab && i < mesh.triangle_count(); ++i) {
      const Triangle corners = mesh.triangle(i);
      centres.push_back((corners[0] + corners[1] + corners[2]) / 3.0F);
    }
  }
  if (centres.size() < kFewestTrianglesInATown) return whole;

  Box town = whole;
  for (const int axis : {0, 2}) {
    const auto percentile = [&](std::size_t percent) {
      const auto nth = centres.begin() + centres.size() * percent / 100;
      std::nth_element(centres.begin(), nth, centres.end(),
                       [axis](Vec3 a, Vec3 b) { return a[axis] < b[axis]; });
      return (*nth)[axis];
    };
    town.min[axis] = percentile(2);
    town.max[axis] = percentile(98);
  }
  town = town.grown(horizontal(town.size() * 0.15F + kOutskirts));
  const auto plan_area = [](const Box& box) { return box.size().x * box.size().z; };
  return plan_area(town) * 20 < plan_area(whole) ? town : whole;
}

}  // namespace wary
