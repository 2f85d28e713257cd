// Rays and sweeps against bodies, held to a march in doubles past every one of them.
#include <gtest/gtest.h>

#include "tests/jobs/tactics/support.h"

namespace wary::test {
namespace {

struct Standing {
  EntityId id;
  Vec3 feet;
  Capsule capsule;
};

// Between two upright bodies' surfaces: each is a column, or a disc, with a round rim.
double gap_between(const Capsule& a, glm::dvec3 a_feet, const Capsule& b, glm::dvec3 b_feet) {
  const double a_rim = std::min(a.radius, a.height / 2);
  const double b_rim = std::min(b.radius, b.height / 2);
  const double across = std::hypot(a_feet.x - b_feet.x, a_feet.z - b_feet.z) - (a.radius - a_rim) -
                        (b.radius - b_rim);
  const double up = std::max(a_feet.y + a_rim - (b_feet.y + b.height - b_rim),
                             b_feet.y + b_rim - (a_feet.y + a.height - a_rim));
  return std::hypot(std::max(across, 0.0), std::max(up, 0.0)) - a_rim - b_rim;
}

// How far it goes before it is within `margin` of the body. Each step is as long as the gap.
double first_touch(const Capsule& capsule, const Segment& path, const Standing& body,
                   double margin) {
  const glm::dvec3 way = glm::normalize(glm::dvec3(path.end) - glm::dvec3(path.start));
  for (double gone = 0; gone < glm::distance(path.start, path.end);) {
    const double gap =
        gap_between(capsule, glm::dvec3(path.start) + way * gone, body.capsule, body.feet) - margin;
    if (gap < 1e-5) return gone;
    gone += gap;
  }
  return kInfinity;
}

class Bodies : public testing::Test {
 protected:
  // Two large teams and many small ones, so that the index has three layers.
  void fill(Dice& dice, Vec3 middle) {
    for (EntityId id = 0; id < 1500; ++id) {
      const Profile& profile = profiles_[dice.below(profiles_.size())];
      const Vec3 feet = middle + dice.in({{-50, 0, -50}, {50, 6, 50}});
      game_.spawn(id, profile.name, static_cast<Team>(id < 1300 ? id % 2 : id), feet);
      if (!profile.body.intangible && id % 10 != 9)
        bodies_.push_back({id, feet, capsule_of(profile.body)});
    }
    game_.tick();
    for (EntityId id = 9; id < 1500; id += 10) game_.add(&TickInput::despawns, id);
    game_.tick();
  }

  std::optional<BodyHit> trace(const Capsule& capsule, const Segment& path,
                               std::optional<EntityId> ignored = {}) const {
    return trace_bodies(game_.simulation.world().index, capsule, path,
                        glm::distance(path.start, path.end), ignored);
  }

  const std::vector<Profile> profiles_{{"man"},
                                       {"giant", {.radius = 1.5F, .height = 6}},
                                       {"ball", {.radius = 0.3F, .height = 0.6F}},
                                       {"crab", {.radius = 1.2F, .height = 0.4F}},
                                       {"ghost", {.intangible = true}}};
  Game game_{LevelBuilder().ground(1), profiles_};
  std::vector<Standing> bodies_;
};

TEST_F(Bodies, TheFirstThatIsMetIsThatOfBruteForce) {
  constexpr double kMargin = 2e-3;
  Dice dice(1);
  const Vec3 middle(3000, -200, 700);
  fill(dice, middle);
  int hits = 0;
  for (int row = 0; row < 1500; ++row) {
    const Capsule capsule = std::array<Capsule, 4>{{{}, {}, {0.2F, 0.4F}, {0.4F, 1.5F}}}[row % 4];
    const Standing& shooter = bodies_[dice.below(bodies_.size())];
    const Vec3 way = row % 7 == 0   ? Vec3(0, 0, -1)
                     : row % 7 == 1 ? -kUp
                                    : dice.direction() * Vec3(1, 0.2F, 1);
    const Vec3 start = shooter.feet + kUp * 0.2F - way * (row % 5 == 0 ? 60.0F : 0);
    const Segment path{start, start + way * dice.between(1, 80)};
    double soonest = kInfinity;
    double latest = kInfinity;
    bool starts_in_one = false;
    for (const Standing& body : bodies_) {
      if (body.id == shooter.id) continue;
      starts_in_one |= gap_between(capsule, start, body.capsule, body.feet) < kMargin;
      soonest = std::min(soonest, first_touch(capsule, path, body, kMargin));
      latest = std::min(latest, first_touch(capsule, path, body, -kMargin));
    }
    if (starts_in_one) continue;
    const std::optional<BodyHit> hit = trace(capsule, path, shooter.id);
    ASSERT_GE(hit ? hit->distance : kInfinity, soonest) << row;
    ASSERT_LE(hit ? hit->distance : kInfinity, latest) << row;
    if (!hit) continue;
    ++hits;
    const Standing& body = *std::ranges::find(bodies_, hit->entity, &Standing::id);
    const glm::dvec3 at =
        glm::dvec3(start) + glm::dvec3(glm::normalize(path.end - start) * hit->distance);
    EXPECT_NEAR(gap_between(capsule, at, body.capsule, body.feet), 0, kMargin);
    EXPECT_NEAR(gap_between(capsule, at + glm::dvec3(hit->normal), body.capsule, body.feet), 1,
                0.01);
  }
  EXPECT_GT(hits, 400);
}

TEST_F(Bodies, OneThatATraceStartsInStopsARayAndOnlyASweepThatGoesDeeper) {
  game_.spawn(7, "man", 0, Vec3(0));
  game_.spawn(5, "man", 0, Vec3(0));
  game_.tick();
  const Segment outward{{0.3F, 1, 0}, {9, 1, 0}};
  EXPECT_EQ(trace({}, outward)->distance, 0);
  EXPECT_EQ(trace({}, outward)->entity, 5U);
  EXPECT_EQ(trace({}, outward, 5)->entity, 7U);
  EXPECT_EQ(trace({}, {outward.start, outward.start}).value().entity, 5U);
  EXPECT_FALSE(trace({}, {{0.6F, 1, 0}, {0.6F, 1, 0}}));
  EXPECT_FALSE(trace({0.1F, 0.2F}, {outward.start, outward.start}));
  EXPECT_FALSE(trace({0.1F, 0.2F}, outward));
  EXPECT_EQ(trace({0.1F, 0.2F}, {outward.start, {-9, 1, 0}})->distance, 0);
}

}  // namespace
}  // namespace wary::test
