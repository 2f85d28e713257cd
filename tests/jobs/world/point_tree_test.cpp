#include "jobs/world/point_tree.h"

#include <gtest/gtest.h>

#include "tests/support/dice.h"

namespace wary::test {
namespace {

std::vector<std::uint64_t> nearest_ranks(std::vector<Neighbour> found, std::size_t most) {
  std::sort(found.begin(), found.end());
  found.resize(std::min(found.size(), most));
  std::vector<std::uint64_t> items(found.size());
  std::transform(found.begin(), found.end(), items.begin(), [](auto& each) { return each.rank; });
  return items;
}

// Whole coordinates make ties common.
Vec3 spot(Dice& dice) { return glm::round(dice.in({{-30, -3, -30}, {30, 3, 30}})); }

void compare_with_brute_force(const PointTree& tree, Dice& dice) {
  const Vec3 centre = spot(dice);
  const float radius = dice.one_in(10) ? kInfinity : std::round(dice.between(0, 30));
  const std::size_t most = dice.below(70);
  const auto accept = [&](std::uint32_t place, float /*distance_squared*/) {
    return tree.points()[place].item % 3 != 1;
  };
  std::vector<Neighbour> expected;
  for (const PointTree::Point& point : tree.points()) {
    const float distance_squared = length_squared(point.position - centre);
    if (point.removed() || distance_squared > square(radius) || point.item % 3 == 1) continue;
    expected.push_back({distance_squared, 0, point.rank});
  }
  std::vector<Neighbour> found;
  const bool all = tree.nearest({centre, radius}, most, accept, found);
  ASSERT_TRUE(!all || found.size() == expected.size());
  ASSERT_EQ(nearest_ranks(found, found.size()), nearest_ranks(expected, most));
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
    const auto is_wanted = [&](std::uint32_t place, float /*distance_squared*/) {
      return tree.points()[place].item == wanted.item;
    };
    std::vector<Neighbour> found;
    tree.nearest({wanted.position + dice.direction() * 2.0F, 100}, 1, is_wanted, found);
    ASSERT_EQ(found.size(), 1U);
  }
}

TEST(PointTree, LooksAtABoundedShareOfAPile) {
  PointTree tree;
  for (std::uint32_t i = 0; i < 50'000; ++i) tree.points().push_back({Vec3(1), i, i});
  tree.rebuild();
  int looks = 0;
  std::vector<Neighbour> found;
  const auto count = [&](std::uint32_t /*place*/, float /*distance_squared*/) {
    return ++looks > 0;
  };
  tree.nearest({Vec3(0), 5}, 3, count, found);
  EXPECT_EQ(nearest_ranks(found, found.size()), (std::vector<std::uint64_t>{0, 1, 2}));
  EXPECT_LT(looks, 1000);
}

TEST(PointTree, PassesOverAnyNumberWithOtherMarks) {
  PointTree tree;
  for (std::uint32_t i = 0; i < 50'000; ++i) tree.points().push_back({Vec3(1), i, i});
  tree.points().push_back({Vec3(2), 50'000, 50'000});
  tree.rebuild();
  std::vector<PointTree::Marks> marks(50'000 / PointTree::kFan + 1, 1);
  marks.back() = 2;
  tree.mark(marks);
  std::vector<Neighbour> found;
  const auto is_last = [](std::uint32_t place, float /*distance_squared*/) {
    return place == 50'000;
  };
  EXPECT_TRUE(tree.nearest({Vec3(0), 5}, 3, is_last, found, 2));
  EXPECT_EQ(found.size(), 1U);
}

}  // namespace
}  // namespace wary::test
