// Searches that share a walk of the index, against a look at every body.
#include "jobs/world/neighbourhood.h"

#include <numeric>

#include <gtest/gtest.h>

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

Ids ids_of(const std::vector<Nearby>& found) {
  Ids ids(found.size());
  std::ranges::transform(found, ids.begin(), [](const Nearby& each) { return each.figure->id; });
  return ids;
}

TEST(Neighbourhood, FindsEveryBodyInReachAndPutsTheNearestFirst) {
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
    std::vector<Nearby> found;
    for (std::size_t turn = 0; turn < kCrowd; ++turn) {
      const auto in_reach = [&](const Figure&, float distance_squared) {
        return distance_squared <= square(searches[turn].radius);
      };
      ASSERT_TRUE(neighbourhood.find(turn, in_reach, found));
      sort_nearest_first(found);
      ASSERT_EQ(ids_of(found), ids_of(by_brute_force(world, searches[turn]))) << width;
    }
  }
}

}  // namespace
}  // namespace wary::test
