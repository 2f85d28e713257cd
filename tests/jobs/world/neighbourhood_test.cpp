// Searches that share a walk of the index, against a look at every body.
#include "jobs/world/neighbourhood.h"

#include <numeric>

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "tests/jobs/senses/stage.h"

namespace wary::test {
namespace {

using Search = EntityIndex::Search;
constexpr std::size_t kCrowd = 1500;

std::vector<Nearby> by_brute_force(const World& world, const Search& search) {
  std::vector<Nearby> found;
  for (Slot slot = 0; slot < kCrowd; ++slot) {
    const Figure& figure = world.index.figure(slot);
    const Nearby near{length_squared(figure.centre() - search.centre),
                      search.view.toward(figure.team), &figure};
    if (near.distance_squared <= square(search.radius) && search.view.notices.has(near.attitude)) {
      found.push_back(near);
    }
  }
  std::sort(found.begin(), found.end());
  return found;
}

Ids ids_of(std::span<const Nearby> found) {
  Ids ids(found.size());
  std::ranges::transform(found, ids.begin(), [](const Nearby& each) { return each.figure->id; });
  return ids;
}

void compare_with_brute_force() {
  for (const float width : {60.0F, 200.0F, 3000.0F}) {
    Dice dice(1);
    Stage stage({});
    // Whole metres, so that many are equally far. Two large teams, and some small ones.
    for (EntityId id = 0; id < kCrowd; ++id) {
      const auto team = static_cast<Team>(dice.below(dice.one_in(8) ? 20 : 2));
      stage.spawn(id, "", team, glm::round(dice.in({Vec3(0), {width, 6, width}})));
    }
    stage.changes();
    const World& world = stage.simulation.world();
    std::vector<Slot> owners(kCrowd);
    std::iota(owners.begin(), owners.end(), 0);
    world.index.sort_by_place(owners, std::identity());

    std::vector<Search> searches;
    searches.reserve(kCrowd);
    float radius = 3;
    for (const Slot owner : owners) {
      if (dice.one_in(20)) radius = std::round(dice.between(0, 12));
      const Figure& figure = world.index.figure(owner);
      const Attitudes notices = dice.one_in(2) ? kEveryAttitude : Attitudes{Attitude::kEnemy};
      searches.push_back({Search::For::kTouch,
                          figure.centre(),
                          radius,
                          kMaxCandidates,
                          {world.relations, figure.team, notices}});
    }
    Neighbourhood neighbourhood;
    neighbourhood.begin(world.index, searches);
    for (std::size_t turn = 0; turn < kCrowd; ++turn) {
      const auto in_reach = [&](const Figure&, float distance_squared) {
        return distance_squared <= square(searches[turn].radius);
      };
      const auto [found, is_all] = neighbourhood.find(turn, in_reach);
      ASSERT_TRUE(is_all);
      ASSERT_EQ(ids_of(found), ids_of(by_brute_force(world, searches[turn]))) << width;
    }
  }
}

TEST(Neighbourhood, FindsEveryBodyInReachAndPutsTheNearestFirstOnEveryVectorUnit) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    compare_with_brute_force();
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Sieve, AFunnelHoldsThePointsWithinItsMarginOfTheCone) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    Dice dice(2);
    for (int round = 0; round < 2000; ++round) {
      const float half = dice.between(0.01F, 1.5F);
      const Sieve sieve{dice.in({Vec3(-5), Vec3(5)}),
                        kInfinity,
                        {dice.direction(), std::cos(half), std::sin(half), dice.between(0, 2)}};
      std::array<PointLanes, 1> leaf;
      for (std::size_t i = 0; i < Lanes::kCount; ++i) leaf[0].set(i, dice.direction() * 20.0F);
      PackedPoints packed;
      packed.add(leaf, std::array{0U}, 0, sieve.bounds());
      unsigned sifted = 0;
      for (const auto& point : packed.sift(sieve).points) sifted |= 1U << point.place;
      ASSERT_EQ(sifted, in_funnel(leaf[0], sieve)) << hwy::TargetName(target);
      for (std::size_t i = 0; i < Lanes::kCount; ++i) {
        const Vec3 offset = leaf[0].get(i) - sieve.centre;
        const float past = std::acos(glm::dot(glm::normalize(offset), sieve.funnel.axis)) - half;
        if (!(past < kPi / 2)) continue;
        const float outside = glm::length(offset) * std::sin(past) - sieve.funnel.margin;
        if (outside < 0 || outside > 0.3F) {
          ASSERT_EQ((sifted >> i & 1) != 0, outside < 0) << hwy::TargetName(target);
        }
      }
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace wary::test
