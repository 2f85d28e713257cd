#include "geometry/box_tree.h"

#include <gtest/gtest.h>

#include "tests/support/dice.h"

namespace wary {
namespace {

TEST(BoxTree, FindsWhatBruteForceFindsAtEverySize) {
  test::Dice dice(2);
  const auto random_box = [&] {
    const Vec3 corner = dice.in({Vec3(-30), Vec3(30)});
    return Box{corner, corner + dice.in({Vec3(0), Vec3(dice.one_in(9) ? 40 : 6)})};
  };
  BoxTree tree;
  for (const std::uint32_t count : {4097, 0, 1, 7, 8, 9, 64, 65, 512, 700}) {
    std::vector<BoxTree::Item> items;
    items.reserve(count);
    for (std::uint32_t id = 0; id < count; ++id) items.push_back({random_box(), id});
    BoxTree::put_in_order(items);
    tree.fit(items);
    for (int round = 0; round < 50; ++round) {
      const Box box = random_box();
      std::vector<std::uint32_t> expected;
      for (std::uint32_t place = 0; place < count; ++place) {
        if (items[place].box.overlaps(box)) expected.push_back(place);
      }
      const BoxTree::Places found = tree.overlapping(box);
      ASSERT_EQ(std::vector(found.begin(), found.end()), expected);
      EXPECT_TRUE(expected.empty() || !tree.overlapping_at_most(box, expected.size() - 1));
    }
  }
}

}  // namespace
}  // namespace wary
