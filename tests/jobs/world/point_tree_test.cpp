#include "jobs/world/point_tree.h"

#include <gtest/gtest.h>

#include "jobs/world/point_grid.h"
#include "tests/support/dice.h"

namespace wary::test {
namespace {

std::vector<std::uint32_t> nearest_items(std::vector<Neighbour> found, std::size_t most) {
  std::sort(found.begin(), found.end());
  found.resize(std::min(found.size(), most));
  std::vector<std::uint32_t> items(found.size());
  std::transform(found.begin(), found.end(), items.begin(), [](auto& each) { return each.item; });
  return items;
}

// Whole coordinates make ties common.
Vec3 spot(Dice& dice) { return glm::round(dice.in({{-30, -3, -30}, {30, 3, 30}})); }

void compare_with_brute_force(const PointTree& tree, Dice& dice) {
  const Vec3 centre = spot(dice);
  const float radius = dice.one_in(10) ? kInfinity : std::round(dice.between(0, 30));
  const std::size_t most = dice.below(70);
  const auto accept = [](std::uint32_t item, float /*distance_squared*/) { return item % 3 != 1; };
  std::vector<Neighbour> expected;
  for (const PointTree::Point& point : tree.points()) {
    const float distance_squared = length_squared(point.position - centre);
    if (point.removed() || distance_squared > square(radius) || !accept(point.item, 0)) continue;
    expected.push_back({distance_squared, point.item, point.rank});
  }
  std::vector<Neighbour> found;
  tree.nearest(centre, radius, most, accept, found);
  ASSERT_EQ(nearest_items(found, found.size()), nearest_items(expected, most));
}

TEST(PointTree, EqualsBruteForceAsPointsMoveComeAndGo) {
  Dice dice(1);
  for (const std::uint32_t count : {0, 1, 8, 9, 64, 65, 513, 5000}) {
    SCOPED_TRACE(count);
    PointTree tree;
    for (std::uint32_t i = 0; i < count; ++i) tree.points().push_back({spot(dice), i, count - i});
    tree.rebuild();
    for (int round = 0; round < 20; ++round) {
      for (int i = 0; i < 20; ++i) ASSERT_NO_FATAL_FAILURE(compare_with_brute_force(tree, dice));
      for (PointTree::Point& point : tree.points()) {
        if (dice.one_in(200)) point.remove();
        if (point.removed()) continue;
        if (dice.one_in(4)) point.position += glm::round(dice.direction());
        if (dice.one_in(500)) point.position = spot(dice);
      }
      for (std::uint32_t i = dice.below(2 + count / 100); i > 0; --i) {
        const std::uint32_t item = count + 100 * round + i;
        tree.points().push_back({spot(dice), item, item});
      }
      tree.refit();
    }
  }
}

TEST(PointTree, FindsTheNearestThoughItGivesUpOnTheRest) {
  Dice dice(2);
  PointTree tree;
  for (std::uint32_t i = 0; i < 30'000; ++i) tree.points().push_back({spot(dice), i, i});
  tree.rebuild();
  for (int i = 0; i < 300; ++i) {
    const PointTree::Point wanted = tree.points()[dice.below(30'000)];
    const auto is_wanted = [&](std::uint32_t item, float /*distance_squared*/) {
      return item == wanted.item;
    };
    std::vector<Neighbour> found;
    tree.nearest(wanted.position + dice.direction() * 2.0F, 100, 1, is_wanted, found);
    ASSERT_EQ(found.size(), 1U);
  }
}

TEST(PointTree, LooksAtABoundedShareOfAPile) {
  PointTree tree;
  for (std::uint32_t i = 0; i < 50'000; ++i) tree.points().push_back({Vec3(1), i, i});
  tree.rebuild();
  int looks = 0;
  std::vector<Neighbour> found;
  const auto count = [&](std::uint32_t /*item*/, float /*distance_squared*/) {
    return ++looks > 0;
  };
  tree.nearest(Vec3(0), 5, 3, count, found);
  EXPECT_EQ(nearest_items(found, found.size()), (std::vector<std::uint32_t>{0, 1, 2}));
  EXPECT_LT(looks, 1000);
}

TEST(PointGrid, EqualsBruteForceWhereverItAnswers) {
  Dice dice(5);
  for (const std::uint32_t count : {0, 1, 60, 3000}) {
    for (const Vec3 middle : {Vec3(0), Vec3(-99'000, 0, 64'000)}) {
      std::vector<Vec3> points(count);
      for (Vec3& point : points) point = middle + spot(dice) * (count > 100 ? 4.0F : 1.0F);
      PointGrid grid;
      grid.fill(count, [&](auto visit) {
        for (std::uint32_t i = 0; i < count; ++i) visit(points[i], i);
      });
      int answered = 0;
      for (int query = 0; query < 500; ++query) {
        const Vec3 centre = middle + spot(dice);
        const float reach = std::round(dice.between(0, 13));
        PointGrid::Buffer buffer;
        const auto items = grid.within(centre, reach, buffer);
        if (!items) continue;
        ++answered;
        std::vector<std::uint32_t> found(items->begin(), items->end());
        std::sort(found.begin(), found.end());
        std::vector<std::uint32_t> expected;
        for (std::uint32_t i = 0; i < count; ++i) {
          if (length_squared(points[i] - centre) <= square(reach)) expected.push_back(i);
        }
        ASSERT_EQ(found, expected);
      }
      EXPECT_GT(answered, 400);
    }
  }
}

}  // namespace
}  // namespace wary::test
