// Defaults, units and ranges, and the rows of a tick.
#include <gmock/gmock.h>

#include "service/wire/rows.h"
#include "service/wire/tick_request.h"
#include "tests/service/host/messages.h"
#include "tests/support/dice.h"

namespace wary::test {
namespace {

using testing::HasSubstr;

const ServerLimits kLimits;
const wire::Reader kUnreal(kUnrealFrame, kLimits);

Profile profile(const std::string& fields, const wire::Reader& reader = kUnreal) {
  return wire::read_profile(reader, Text("name: 'p' " + fields), wire::Path("profiles")[0]);
}

// The reason for the tick's one rejection.
std::string rejection(const std::string& fields) {
  wire::Rejections rejections;
  TickInput input;
  wire::read_tick(kUnreal, Text(fields), rejections, input);
  v1::TickResponse reply;
  rejections.write(1 << 20, reply);
  return reply.rejected_size() == 1 ? reply.rejected(0).reason() : reply.ShortDebugString();
}

TEST(Settings, DefaultsAreTheSameMetresInAnyUnitAndZeroIsZero) {
  const Profile plain = profile("perceptions {sight {}}");
  EXPECT_EQ(plain.body.height, 1.75F);
  EXPECT_EQ(std::get<Sight>(plain.perceptions[0]->sense).range, 30);
  EXPECT_FALSE(plain.steering.avoidance || plain.flee.corners || plain.flee.hide_plane_distance);

  const Profile set = profile("body {height: 200 speed: 0} perceptions {sight {range: 1000}}");
  EXPECT_EQ(set.body.speed, 0);
  EXPECT_FLOAT_EQ(set.body.eye_height, 1.8F);
  EXPECT_FLOAT_EQ(std::get<Sight>(set.perceptions[0]->sense).lose_range, 11);
}

TEST(Settings, EachFieldReachesItsOwnSetting) {
  const Profile p = profile(R"(
      body {radius: 100 height: 400 eye_height: 300 speed: 500 max_slope: 6 step_height: 700
            drop_height: 800 flies: true acceleration: 900 mass: 10
            jump_height: 200 jump_distance: 300 opens_doors: true}
      perceptions {identifier: 'far' refresh_seconds: 2 notices: ATTITUDE_ALLY quiet: true
                   sight {range: 100 lose_range: 200 field_of_view: 3 body_points: 4
                          max_contacts: 5 grace_seconds: 6 memory_seconds: 7 notice_seconds: 8}}
      steering {step_seconds: 1 angle_limit: 2 pitch_limit: 3 detour_factor: 4 arrive_distance: 500
                exposed_cost: 6 exposed_range: 700
                zigzag: true keep_facing: true
                avoidance {distance: 100 slices: 2 divisions: 3 threshold: 400 magnitude: 5
                           min_distance: 600 speed: 700 first_clear: true}}
      flee {planner: PLANNER_STRAIGHT attempts: 1 run_radius: 200 max_steps: 3
            hide_plane_distance: 400 escape_range: 800
            corners {distance: 500 divisions: 6 slices: 7}})");
  using testing::FieldsAre;
  using testing::Optional;
  EXPECT_THAT(p.body, FieldsAre(1, 4, 3, 5, 6, 7, 8, true, false, 9, 10, 2, 3, true,
                                Swimming::kUnspecified, nullptr));
  const Perception& sight = *p.perceptions[0];
  EXPECT_THAT(std::get<Sight>(sight.sense), FieldsAre(1, 2, 3, 4, 5, 6, 7, 8));
  EXPECT_EQ(sight.key, "sight_far");
  EXPECT_EQ(sight.refresh_seconds, 2);
  EXPECT_TRUE(sight.quiet && sight.notices.has(Attitude::kAlly));
  EXPECT_FALSE(sight.notices.has(Attitude::kEnemy));
  EXPECT_THAT(p.steering,
              FieldsAre(1, 2, 3, 4, 5, Optional(FieldsAre(1, 2, 3, 4, 5, false, 6, 7, true)), true,
                        false, true, false, 6, 7));
  EXPECT_THAT(p.flee, FieldsAre(Planner::kStraight, 1, 2, 3, Optional(FieldsAre(5, 6, 7)), 4, 8));
  EXPECT_THAT(wire::profile_warnings(p), testing::ElementsAre(HasSubstr("first_clear")));
}

TEST(Settings, AreasAndSwimming) {
  using testing::FieldsAre;
  const Profile p = profile(
      "body {swims: SWIMMING_CAN} areas [{name: 'mud' cost: 4}, {name: 'fire' forbidden: true}]");
  EXPECT_THAT(p.areas,
              testing::ElementsAre(FieldsAre("mud", 4, false), FieldsAre("fire", 1, true)));
  EXPECT_EQ(p.body.swims, Swimming::kCan);
  EXPECT_FALSE(p.body.flies);
  const Profile fish = profile("body {swims: SWIMMING_ONLY} flee {planner: PLANNER_ESCAPE}");
  EXPECT_TRUE(fish.body.flies);
  EXPECT_FALSE(fish.navmesh);

  const auto said = [](const std::string& fields) { return outcome([&] { profile(fields); }); };
  EXPECT_THAT(said("body {swims: SWIMMING_CAN flies: true}"), HasSubstr("profiles[0].body.swims"));
  EXPECT_THAT(said("body {swims: SWIMMING_ONLY} navmesh: true"), HasSubstr("only swims"));
  EXPECT_THAT(said("areas [{name: 'a'}, {name: 'b'}, {name: 'a' cost: 2}]"),
              HasSubstr("profiles[0].areas[2].name: an earlier area is \"a\""));
  EXPECT_THAT(said("areas {name: 'a' cost: 2 forbidden: true}"), HasSubstr("cannot go with cost"));
}

TEST(Settings, TheEndsOfARangeAreAllowedInAnyUnit) {
  EXPECT_FLOAT_EQ(profile("body {radius: 1}").body.radius, range::kBodyRadius.min);
  EXPECT_EQ(profile("body {speed: 20000}").body.speed, 200);
  EXPECT_EQ(profile("steering {step_seconds: 0.004166666}").steering.step_seconds, 1.0F / 240);
  const Profile far = profile("perceptions {sight {range: 100000}}");
  EXPECT_EQ(std::get<Sight>(far.perceptions[0]->sense).lose_range, 1000);
}

TEST(Settings, ADefaultStaysWithinALoweredLimit) {
  ServerLimits limits;
  limits.world.max_contacts = 8;
  const Profile p = profile("perceptions {surroundings {}}", {kGodotFrame, limits});
  EXPECT_EQ(std::get<Surroundings>(p.perceptions[0]->sense).max_contacts, 8);
}

TEST(Settings, BadOnesAreNamedAndQuotedInTheGamesUnits) {
  const auto said = [](const std::string& fields) { return outcome([&] { profile(fields); }); };
  EXPECT_EQ(said("perceptions {hearing {}} perceptions {sight {range: -5}}"),
            "INVALID_ARGUMENT profiles[0].perceptions[1].sight.range: must be from 0 to 100000 "
            "(--max-sense-range), not -5");
  EXPECT_THAT(said("perceptions {sight {range: 900 lose_range: 800}}"),
              HasSubstr("sight.lose_range: must be at least the range, 900, not 800"));
  EXPECT_THAT(said("perceptions [{sight {}}, {sight {}}]"),
              HasSubstr("perceptions[1].identifier: an earlier perception has the key \"sight\""));
  EXPECT_THAT(said("perceptions {}"), HasSubstr("perceptions[0].kind"));
  EXPECT_THAT(said("perceptions {sight {body_points: 6}}"), HasSubstr("from 1 to 5, not 6"));
  EXPECT_THAT(said("perceptions {sight {max_contacts: 257}}"), HasSubstr("--max-contacts"));
  EXPECT_THAT(said("body {height: 100 eye_height: 101}"), HasSubstr("0 to 100 (the height)"));
  EXPECT_THAT(said("steering {avoidance {slices: 0}}"), HasSubstr("avoidance.slices"));
  EXPECT_THAT(said("steering {avoidance {slices: 33 divisions: 32}}"),
              HasSubstr("--max-probe-rays"));
  EXPECT_THAT(said("flee {corners {slices: 65536 divisions: 65536}}"),
              HasSubstr("--max-probe-rays"));
  EXPECT_THAT(said("flee {attempts: 257}"), HasSubstr("--max-attempts"));
  std::string many;
  for (int i = 0; i < 33; ++i)
    many += "perceptions {identifier: '" + std::to_string(i) + "' sight {}}";
  EXPECT_THAT(said(many), HasSubstr("at most 32 keys"));
}

TEST(TickRows, ContradictionsAreRejected) {
  EXPECT_THAT(rejection("orders {flee {}}"), HasSubstr("orders[0].flee: needs a threat"));
  EXPECT_THAT(rejection("orders {flee {entities: [1,2,3,4,5,6,7,8,9,1,2,3,4,5,6,7] positions {}}}"),
              HasSubstr("at most 16"));
  EXPECT_THAT(rejection("orders {chase {allow_reverse: true}}"), HasSubstr("needs eight_way"));
  EXPECT_THAT(rejection("orders {}"), HasSubstr("orders[0].kind"));
  EXPECT_THAT(rejection("updates {squad: 1 leave_squad: true}"), HasSubstr("leave_squad"));
  EXPECT_THAT(rejection("parts {name: 'a' remove: true enabled: false}"), HasSubstr("remove"));
  for (const std::string row : {"volumes {water: false", "volumes {area: ''", "links {area: ''"}) {
    EXPECT_THAT(rejection(row + " name: 'a' remove: true}"), HasSubstr("with the name alone"));
  }
  EXPECT_THAT(rejection("relations {}"), HasSubstr("relations[0].attitude"));
  EXPECT_THAT(rejection("profiles {}"), HasSubstr("profiles[0].name: must not be empty"));
  EXPECT_THAT(rejection("damages {impulse {x: 15000 y: 15000}}"), HasSubstr("20000 (--max-speed)"));
}

TEST(TickRows, FacingsOfAnySizeAreNormalisedAndRowsKeepTheirNumbers) {
  wire::Rejections rejections;
  TickInput input;
  wire::read_tick(kUnreal, Text(R"(
      poses {ids: [5, 6, 7, 8] positions: [nan, 0, 0,  100, 200, 300,  0, 0, 0,  0, 0, 0]
             facings: [1, 0, 0,  3e38, 0, 3e38,  0, 1e-44, 0,  0, 0, 0]})"),
                  rejections, input);
  ASSERT_EQ(input.poses.size(), 3);
  EXPECT_EQ(input.poses.rows[0], 1);
  EXPECT_EQ(input.poses.positions[0], Vec3(1, 3, 2));
  EXPECT_CLOSE(input.poses.facings[0], Vec3(1, 1, 0) * std::sqrt(0.5F), 1e-6);
  EXPECT_EQ(input.poses.facings[1], Vec3(0, 0, 1));
  EXPECT_EQ(input.poses.facings[2], Vec3(0));
}

TEST(TickRows, ASpawnFacesTheGamesXByDefault) {
  for (const Frame& frame : {kGodotFrame, kUnityFrame, kUnrealFrame, kDoomFrame}) {
    wire::Rejections rejections;
    TickInput input;
    wire::read_tick({frame, kLimits}, Text("spawns {}"), rejections, input);
    EXPECT_EQ(frame.direction_out(input.spawns[0].value.facing), Vec3(1, 0, 0));
  }
}

}  // namespace
}  // namespace wary::test
