// Random worlds against a model that weighs every pair of entities, in doubles, with the oracle's
// rays. Where a case is too close to call, the model takes the blackboard's word for it.
#include <gtest/gtest.h>

#include "service/tools/games/oracle.h"
#include "tests/jobs/senses/stage.h"

namespace wary::test {
namespace {

using Point = glm::dvec3;
constexpr EntityId kActors = 30;
const Box kYard{{-15, 0, -15}, {15, 2, 15}};

struct Memory {
  Vec3 position, velocity;
  double sensed_at = 0, strength = 0, awareness = 0;
  bool current = false, watching = false, ever_gained = false;
};

struct Actor {
  Vec3 position, facing, velocity{0};
  Team team = 0;
  bool ghost = false;
  float height = 1.75F, visibility = 1;
  std::map<EntityId, Memory> sight;

  Point at(double share) const { return Point(position) + Point(0, share * height, 0); }
};

class Model {
 public:
  explicit Model(unsigned seed)
      : dice_(seed),
        sight_{.range = 14,
               .lose_range = 17,
               .field_of_view = dice_.between(60, 360),
               .body_points = 1 + seed % 5,
               .max_contacts = kActors,
               .grace_seconds = seed % 2 * 0.3F,
               .memory_seconds = 1,
               .notice_seconds = seed % 3 * 0.2F},
        level_(random_level()),
        opaque_(level_, Channel::kSight),
        solid_(level_, Channel::kSolid),
        stage_({sense(sight_), sense(Surroundings{.radius = 6}), sense(Hearing{})}, level_) {}

  void tick() {
    for (EntityId id = 0; id < kActors; ++id) actors_.contains(id) ? stir(id) : spawn(id);
    const Relation relation{team(), team(), static_cast<Attitude>(dice_.below(3))};
    stage_.add(&TickInput::relations, relation);
    relations_[{relation.team, relation.toward}] = relation.attitude;
    const Noise noise{1000 + noises_++, dice_.in(kYard), dice_.between(5, 60)};
    stage_.add(&TickInput::noises, noise);
    ASSERT_TRUE(stage_.tick().rejected.empty());
    for (auto& [id, owner] : actors_) {
      SCOPED_TRACE(id);
      check_surroundings(id, owner);
      check_sight(id, owner);
      check_hearing(id, owner, noise);
    }
  }

  int sightings = 0, close_calls = 0;

 private:
  LevelData random_level() {
    LevelBuilder level;
    level.ground();
    for (int i = 0; i < 20; ++i) {
      const Vec3 corner = dice_.in(kYard)-kUp * 1.5F;
      level.mesh(std::to_string(i), {.see_through = i % 5 == 0, .walk_through = i % 7 == 0})
          .box(corner, corner + dice_.in({Vec3(0.5F), Vec3(4)}));
    }
    return level;
  }

  Team team() { return static_cast<Team>(std::min(dice_.below(6), dice_.below(6))); }

  void spawn(EntityId id) {
    const Actor& actor =
        actors_[id] = {dice_.in(kYard), dice_.heading(), Vec3(0), team(), dice_.one_in(8)};
    stage_.spawn(id, actor.ghost ? "ghost" : "npc", actor.team, actor.position, actor.facing);
  }

  void stir(EntityId id) {
    if (dice_.one_in(40)) {
      stage_.add(&TickInput::despawns, id);
      actors_.erase(id);
      for (auto& other : actors_) other.second.sight.erase(id);
      if (dice_.one_in(2)) spawn(id);
      return;
    }
    Actor& actor = actors_[id];
    const Vec3 before = actor.position;
    const bool teleports = dice_.one_in(30);
    actor.position = teleports ? dice_.in(kYard) : before + dice_.heading() * dice_.between(0, 1);
    actor.velocity = teleports ? Vec3(0) : (actor.position - before) * 8.0F;
    if (dice_.one_in(10)) actor.facing = dice_.direction();
    stage_.pose(id, actor.position, actor.facing);
    if (teleports) stage_.add(&TickInput::teleported, id);

    Update update{id};
    if (dice_.one_in(30)) update.team = actor.team = team();
    if (dice_.one_in(20)) update.height = actor.height = dice_.between(0.1F, 3);
    if (dice_.one_in(20)) update.visibility = actor.visibility = 0.5F * dice_.below(5);
    stage_.add(&TickInput::updates, update);
  }

  Attitude attitude(const Actor& owner, const Actor& other) const {
    const auto set = relations_.find({owner.team, other.team});
    if (set != relations_.end()) return set->second;
    return owner.team == other.team ? Attitude::kAlly : Attitude::kEnemy;
  }

  bool below(double value, double limit) {
    unsure_ = unsure_ || std::abs(value - limit) < 1e-4;
    return value < limit;
  }

  std::size_t surfaces(const Oracle& oracle, Point from, Point to) {
    const auto most = oracle.crossings({from, glm::mix(from, to, 1.0001)}, 1e-4);
    const auto least = oracle.crossings({from, glm::mix(from, to, 0.9999)}, -1e-4);
    unsure_ = unsure_ || most.size() != least.size();
    for (std::size_t i = 1; i < most.size(); ++i) unsure_ = unsure_ || most[i] - most[i - 1] < 2e-3;
    return most.size();
  }

  std::optional<Contact> actual(EntityId owner, const char* key, EntityId subject) const {
    for (const Contact& contact : stage_.entry(owner, key).contacts) {
      if (contact.id == subject) return contact;
    }
    return std::nullopt;
  }

  void check_surroundings(EntityId id, const Actor& owner) {
    const Point centre = owner.at(0.5);
    std::map<double, EntityId> by_distance;
    unsure_ = false;
    for (const auto& [subject, other] : actors_) {
      // A body is all that is within `rim` of its core: an upright line, or a disc if it is low.
      const double rim = std::min(0.5, other.height / 2.0);
      Point core(other.position);
      const Point out(centre.x - core.x, 0, centre.z - core.z);
      core.y = std::clamp(centre.y, core.y + rim, core.y + (other.height - rim));
      core += out * std::min(1.0, (0.5 - rim) / glm::length(out));
      if (subject == id || other.ghost || !below(glm::distance(centre, core), 6 + rim)) continue;
      by_distance[glm::distance(centre, other.at(0.5))] = subject;
    }
    if (unsure_) return;
    Ids expected;
    for (const auto& near : by_distance) expected.push_back(near.second);
    EXPECT_EQ(stage_.current(id, "surroundings"), expected);
    for (const Contact& contact : stage_.entry(id, "surroundings").contacts) {
      EXPECT_EQ(contact.attitude, attitude(owner, actors_.at(contact.id)));
    }
  }

  double visible_share(const Actor& owner, const Actor& other, bool current) {
    const Point eye = owner.at(0.9);
    const Point centre = other.at(0.5);
    const double range = (current ? sight_.lose_range : sight_.range) * other.visibility;
    if (other.ghost || !below(glm::distance(eye, centre), range)) return 0;
    const Point side = 0.45 * glm::normalize(glm::cross(Point(0, 1, 0), centre - eye));
    const std::array points{other.at(0.9), centre, other.at(0.25), centre + side, centre - side};
    bool in_cone = false;
    double clear = 0;
    for (const Point point : std::span(points).first(sight_.body_points)) {
      const double angle = std::acos(glm::dot(glm::normalize(point - eye), Point(owner.facing)));
      in_cone = in_cone || below(angle, radians(sight_.field_of_view) / 2);
      clear += surfaces(opaque_, eye, point) == 0 ? 1 : 0;
    }
    return in_cone ? clear / sight_.body_points : 0;
  }

  // Returns whether it is still remembered.
  bool look(const Actor& owner, const Actor& other, Memory& memory) {
    if (attitude(owner, other) == Attitude::kAlly) return false;
    const double now = *stage_.simulation.time();
    const double per_second = sight_.notice_seconds > 0 ? 1 / sight_.notice_seconds : 1e9;
    memory.strength = visible_share(owner, other, memory.current);
    const bool watched = std::exchange(memory.watching, memory.strength > 0);
    if (memory.watching) {
      const double far =
          glm::distance(owner.at(0.9), other.at(0.5)) / sight_.range / other.visibility;
      const double clarity = memory.strength * (1 - std::min(far, 1.0) / 2);
      memory.awareness += (watched ? Stage::kTick : 1e-7) * clarity * per_second;
      memory.current = memory.current || !below(memory.awareness, 1);
      memory.awareness = std::min(memory.awareness, 1.0);
      memory.ever_gained = memory.ever_gained || memory.current;
      memory.position = other.position;
      memory.velocity = other.velocity;
      memory.sensed_at = now;
      ++sightings;
      return true;
    }
    const double past_grace = now - memory.sensed_at - sight_.grace_seconds;
    if (past_grace < 0) return true;
    memory.current = false;
    const double drained = memory.awareness - std::min(past_grace, Stage::kTick) * per_second;
    memory.awareness = std::max(drained, 0.0);
    return now - memory.sensed_at < sight_.memory_seconds &&
           (memory.ever_gained || !below(drained, 0));
  }

  void check_sight(EntityId id, Actor& owner) {
    for (const auto& [subject, other] : actors_) {
      if (subject == id) continue;
      Memory& memory = owner.sight.try_emplace(subject, Memory{.sensed_at = -99}).first->second;
      unsure_ = false;
      const bool remembered = look(owner, other, memory);
      const std::optional<Contact> got = actual(id, "sight", subject);
      close_calls += unsure_ ? 1 : 0;
      if (!unsure_) {
        ASSERT_EQ(got.has_value(), remembered) << subject;
      }
      if (!got) {
        owner.sight.erase(subject);
      } else if (unsure_) {
        memory = {got->position,  got->velocity, got->sensed_at, got->strength,
                  got->awareness, got->current,  got->in_view,   !got->suspected};
      } else {
        EXPECT_EQ(got->current, memory.current);
        EXPECT_EQ(got->attitude, attitude(owner, other));
        EXPECT_EQ(got->sensed_at, memory.sensed_at);
        EXPECT_EQ(got->position, memory.position);
        EXPECT_CLOSE(got->velocity, memory.velocity, 1e-4);
        EXPECT_NEAR(got->strength, memory.strength, 1e-6);
        EXPECT_NEAR(got->awareness, memory.awareness, 1e-4);
      }
    }
    EXPECT_EQ(stage_.known(id, "sight").size(), owner.sight.size());
  }

  void check_hearing(EntityId id, const Actor& owner, const Noise& noise) {
    const Point source(*noise.position);
    Point nearest(owner.position);
    nearest.y = std::clamp(source.y, nearest.y, nearest.y + owner.height);
    const Point toward = glm::normalize(Point(nearest.x - source.x, 0, nearest.z - source.z));
    unsure_ = false;
    const double walls = surfaces(solid_, owner.at(0.9), source + 0.05 * (toward + Point(0, 1, 0)));
    const double strength = 1 - glm::distance(source, nearest) * std::pow(2, walls) / noise.range;
    const std::optional<Contact> got = actual(id, "hearing", *noise.source);
    if (unsure_) return;
    // A way round can only add to what comes straight through; sound_test.cpp judges those ways.
    const double in_the_open = 1 - glm::distance(source, nearest) / noise.range;
    EXPECT_GE(got ? got->strength : 0, std::max(strength, 0.0) - 1e-4);
    EXPECT_LE(got ? got->strength : 0, std::max(in_the_open, 0.0) + 1e-4);
  }

  Dice dice_;
  Sight sight_;
  LevelData level_;
  Oracle opaque_, solid_;
  Stage stage_;
  std::map<EntityId, Actor> actors_;
  std::map<std::pair<Team, Team>, Attitude> relations_;
  EntityId noises_ = 0;
  bool unsure_ = false;
};

TEST(Blackboards, EqualABruteForceModel) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    Model model(seed);
    for (int tick = 0; tick < 50; ++tick) {
      model.tick();
      ASSERT_FALSE(HasFailure()) << "seed " << seed << ", tick " << tick;
    }
    EXPECT_GT(model.sightings, 300);
    EXPECT_LT(model.close_calls, model.sightings / 10);
  }
}

}  // namespace
}  // namespace wary::test
