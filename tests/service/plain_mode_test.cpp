// No shortcut changes an answer: a plain world and an ordinary one get the same ticks, and their
// replies are compared byte for byte.
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <gtest/gtest.h>

#include "service/observe/floor/floor.h"
#include "service/tools/games/standard_mix.h"
#include "service/tools/games/wire_rows.h"
#include "service/wire/tick_reply.h"
#include "service/wire/tick_request.h"
#include "tests/support/dice.h"
#include "tests/support/real_level_cases.h"

namespace wary {
namespace {

constexpr std::size_t kNpcs = 600;

class Twin {
 public:
  Twin(std::shared_ptr<const Level> level, const v1::CreateWorldRequest& request, bool plain)
      : reader_(kWaryFrame, limits_), simulation_([&] {
          WorldSetup setup = wire::read_world_setup(reader_, request);
          setup.level = std::move(level);
          setup.plain = plain;
          return setup;
        }()) {}

  v1::TickResponse tick(const v1::TickRequest& request) {
    wire::Rejections rejections;
    v1::TickResponse reply;
    TickInput input;
    wire::read_tick(reader_, request, rejections, input);
    const TickOutput& output = simulation_.tick(input);
    wire::write_tick(output, simulation_.scene(), rejections, 1 << 26, reply);
    reply.mutable_stats()->clear_phase_seconds();
    return reply;
  }

 private:
  ServerLimits limits_;
  wire::Reader reader_;
  Simulation simulation_;
};

// With maps in order, as the server sends them.
std::string bytes_of(const v1::TickResponse& reply) {
  std::string bytes;
  {
    google::protobuf::io::StringOutputStream text(&bytes);
    google::protobuf::io::CodedOutputStream stream(&text);
    stream.SetSerializationDeterministic(true);
    reply.SerializeToCodedStream(&stream);
  }
  return bytes;
}

void place(v1::Part& part, Vec3 at) {
  for (const float number : {1.F, 0.F, 0.F, at.x, 0.F, 1.F, 0.F, at.y, 0.F, 0.F, 1.F, at.z}) {
    part.add_transform(number);
  }
}

// Doors open and shut, lifts go up and down, and crates are dropped beside NPCs and taken away.
void move_parts(const LevelData& level, int tick, test::Dice& dice, v1::TickRequest& request) {
  for (const Part& part : level.parts) {
    const bool door = part.name.starts_with("door");
    if (door && !dice.one_in(30)) continue;
    v1::Part& change = *request.add_parts();
    change.set_name(part.name);
    change.set_enabled(!door || dice.one_in(2));
    place(change, part.transform.offset + kUp * (door ? 0 : std::cos(tick * 0.05F) - 1));
  }
  const auto& positions = request.poses().positions();
  if (positions.empty()) return;
  const int row = static_cast<int>(dice.below(kNpcs / 4));
  v1::Part& crate = *request.add_parts();
  crate.set_name("crate " + std::to_string(tick % 20));
  crate.set_mesh("crate");
  place(crate, wire::xyz_row(positions.data(), row) + dice.heading() * 0.7F);
}

// What could leave a shortcut out of date.
void disturb(test::Dice& dice, v1::TickRequest& request) {
  v1::Poses& poses = *request.mutable_poses();
  if (poses.ids().empty()) return;
  const auto fleer = [&] { return static_cast<int>(kNpcs / 20 + dice.below(kNpcs / 4)); };
  const int jumper = fleer();
  const int other = fleer();
  poses.mutable_ids()->SwapElements(jumper, other);
  poses.add_teleported(poses.ids(jumper));

  v1::Update& update = *request.add_updates();
  update.set_id(fleer());
  update.set_height(dice.between(0.6F, 3));
  update.set_team(static_cast<int>(dice.below(4)));

  v1::Damage& hit = *request.add_damages();
  hit.set_victim(dice.below(kNpcs));
  hit.mutable_impulse()->set_x(dice.between(-6, 6));

  const std::size_t reborn = kNpcs - dice.below(kNpcs / 2);
  request.add_despawns(reborn);
  add_spawn(request, kWaryFrame, reborn, "stroller", 1, {Vec3(0), {1, 0, 0}});
  if (dice.one_in(10)) request.set_trace_budget(500);
}

LevelData with_a_crate(LevelData level, Vec3 offset) {
  for (Mesh& mesh : level.meshes) {
    for (Vec3& vertex : mesh.vertices) vertex += mesh.prefab ? Vec3(0) : offset;
  }
  for (Part& part : level.parts) part.transform.offset += offset;
  level.meshes.push_back({"crate",
                          {{-0.5, 0, -0.5}, {0.5, 0, -0.5}, {0, 0, 0.5}, {0, 2, 0}},
                          {0, 1, 3, 1, 2, 3, 2, 0, 3},
                          {},
                          true});
  return level;
}

void compare_on(const test::RealLevel& source, Vec3 offset) {
  const SurveyedLevel surveyed(with_a_crate(source.load(), offset));
  StandardMix mix(surveyed.scene, surveyed.floor, {.npcs = kNpcs});
  const auto level = std::make_shared<const Level>(mix.level_copies(surveyed.level()));
  Twin plain(level, mix.world(), true);
  Twin quick(level, mix.world(), false);
  test::Dice dice(7);
  std::size_t moved = 0;
  std::size_t changes = 0;
  for (int tick = 0; tick < 150; ++tick) {
    v1::TickRequest& request = mix.next_request("w");
    move_parts(level->data(), tick, dice, request);
    disturb(dice, request);
    for (std::size_t id = tick % 10; id < kNpcs; id += 10) request.add_blackboards_of(id);
    for (int i = 0; i < 8; ++i) request.add_debug_of(dice.below(kNpcs / 3));
    const v1::TickResponse reply = quick.tick(request);
    ASSERT_TRUE(bytes_of(reply) == bytes_of(plain.tick(request))) << source << ", tick " << tick;
    ASSERT_EQ(reply.rejected_size(), 0) << reply.rejected(0).DebugString();
    moved += mix.take(reply);
    for (const v1::Changes& group : reply.changes()) changes += group.owners_size();
  }
  EXPECT_GT(moved, 5000U) << source;
  EXPECT_GT(changes, 5000U) << source;
}

TEST(PlainMode, RepliesAlikeOnDoomMapsWithMovingDoors) {
  SKIP_WITHOUT(test::freedoom("MAP12").file);
  for (const char* map : {"MAP12", "MAP05", "E1M1"}) compare_on(test::freedoom(map), Vec3(0));
}

TEST(PlainMode, RepliesAlikeFarFromTheOrigin) {
  SKIP_WITHOUT(test::freedoom("MAP01").file);
  compare_on(test::freedoom("MAP01"), {-9000.3F, 700.1F, 16300.7F});
}

TEST(PlainMode, RepliesAlikeOnMeshLevels) {
  for (const char* file : {"dungeon.obj", "dive_level.glb", "DemoZone.FBX"}) {
    SKIP_WITHOUT(test::mesh_level(file).file);
    compare_on(test::mesh_level(file), Vec3(0));
  }
}

}  // namespace
}  // namespace wary
