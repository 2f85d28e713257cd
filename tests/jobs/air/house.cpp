#include "tests/jobs/air/house.h"

#include "tests/support/dice.h"
#include "tests/support/level_builder.h"

namespace wary::test {
namespace {

constexpr float kThick = 0.2F;

class Mason {
 public:
  explicit Mason(const HousePlan& plan) : plan_(plan), dice_(plan.seed) {}

  LevelData build() {
    const Vec2 size = Vec2(plan_.rooms) * kRoomWidth;
    level_.floor(Vec2(-30), size + 30.0F);
    level_.box({0, 2 * kStoreyHeight, 0}, at_height(size + kThick, 2 * kStoreyHeight + kThick));
    for (int z = 0; z <= plan_.rooms.y; ++z) {
      for (int x = 0; x <= plan_.rooms.x; ++x) build_at(x, z);
    }
    return level_.shift(-at_height(size / 2.0F, 0));
  }

 private:
  void build_at(int x, int z) {
    const Vec3 corner = Vec3(x, 0, z) * kRoomWidth;
    const bool is_a_room = x < plan_.rooms.x && z < plan_.rooms.y;
    if (is_a_room) upper_floor(corner, x + z == 0 || dice_.one_in(10));
    for (const float y : {0.0F, kStoreyHeight}) {
      if (x < plan_.rooms.x) wall(corner + kUp * y, 0, z % plan_.rooms.y == 0);
      if (z < plan_.rooms.y) wall(corner + kUp * y, 2, x % plan_.rooms.x == 0);
      if (is_a_room) furnish(corner + kUp * y);
    }
  }

  // From `low` to `high`, along the wall and up it.
  void piece(Vec3 corner, int axis, Vec2 low, Vec2 high) {
    const auto point = [&](Vec2 at, float depth) {
      return corner + (axis == 0 ? Vec3(at.x, at.y, depth) : Vec3(depth, at.y, at.x));
    };
    if (high.y > low.y) level_.box(point(low, 0), point(high, kThick));
  }

  void wall(Vec3 corner, int axis, bool is_outer) {
    const Vec2 whole(kRoomWidth + kThick, kStoreyHeight);
    const bool is_blank = is_outer ? !plan_.has_windows || !dice_.one_in(3) : dice_.one_in(4);
    if (is_blank) return piece(corner, axis, {0, 0}, whole);
    const bool is_a_door = !is_outer && !dice_.one_in(5);
    const Vec2 low(dice_.between(0.5F, 2.8F), is_a_door ? 0 : dice_.between(0.8F, 1.4F));
    const Vec2 high = low + (is_a_door ? Vec2(1.2F, 2.2F) : Vec2(1)) * dice_.between(0.85F, 1.15F);
    piece(corner, axis, {0, 0}, {low.x, whole.y});
    piece(corner, axis, {high.x, 0}, whole);
    piece(corner, axis, {low.x, 0}, {high.x, low.y});
    piece(corner, axis, {low.x, high.y}, {high.x, whole.y});
  }

  void upper_floor(Vec3 corner, bool has_stairs) {
    const auto slab = [&](Vec2 low, Vec2 high) {
      level_.box(corner + at_height(low, kStoreyHeight - kThick),
                 corner + at_height(high, kStoreyHeight));
    };
    if (!has_stairs) return slab({0, 0}, Vec2(kRoomWidth));
    slab({0, 1.5F}, Vec2(kRoomWidth));
    slab({0, 0}, {1.5F, 1.5F});
    for (int step = 1; step <= 12; ++step) {
      const Vec3 top = corner + Vec3(1 + 0.28F * step, 0.25F * step, 1.5F);
      level_.box(top - Vec3(0.28F, 0.25F, 1.5F), top);
    }
  }

  void furnish(Vec3 corner) {
    const Vec3 at = corner + dice_.in({{1, 0, 2}, {3, 0, 3}});
    if (dice_.one_in(3)) {
      level_.box({corner.x, at.y + 2, at.z}, {corner.x + kRoomWidth, at.y + 2.2F, at.z + 0.3F});
    } else {
      level_.box(at, at + dice_.in({Vec3(0.4F), {1, 2, 1}}));
    }
  }

  const HousePlan plan_;
  Dice dice_;
  LevelBuilder level_;
};

}  // namespace

LevelData two_storeys(const HousePlan& plan) {
  LevelData level = Mason(plan).build();
  for (Vec3& vertex : level.meshes[0].vertices)
    vertex = turned_left(vertex, plan.turn) * plan.scale;
  return level;
}

}  // namespace wary::test
