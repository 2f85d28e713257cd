#include <fstream>
#include <future>
#include <set>
#include <sstream>

#include <gmock/gmock.h>
#include <sys/wait.h>

#include "service/base/refusal.h"
#include "service/host/calls.h"
#include "service/host/registry.h"
#include "service/observe/recording/format.h"
#include "service/observe/recording/migration.h"
#include "service/observe/recording/recorder.h"
#include "service/observe/recording/replay.h"
#include "tests/service/host/messages.h"
#include "tests/support/terrains.h"

namespace wary::test {
namespace {

namespace fs = std::filesystem;
using recording::Kind;
using recording::Record;
using recording::Unreadable;
using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string read_file(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

Replay replay_bytes(const std::string& bytes, const ReplayOptions& options = {.threads = 1}) {
  std::istringstream in(bytes);
  return replay(in, options);
}

std::vector<Record> records_of(const std::string& bytes) {
  std::istringstream in(bytes);
  recording::RecordReader reader(in);
  std::vector<Record> records;
  while (std::optional<Record> record = reader.next()) records.push_back(*record);
  return records;
}

std::string file_of(const std::vector<Record>& records) {
  std::string bytes = recording::file_head();
  for (const auto& [kind, payload] : records) bytes += record_head(kind, payload) + payload;
  return bytes;
}

// A deer flees a hunter, and a third spawn is over the limit.
void play(Registry& registry, int ticks, const std::string& name = "match") {
  v1::CreateWorldRequest create = Text(
      R"(level: "yard" seed: 9 replace: true profiles { name: "deer" perceptions { sight {} } })");
  create.set_name(name);
  const std::string epoch = registry.create_world(create).epoch();
  v1::TickRequest request = Text(R"(
    spawns { id: 1 profile: "deer" } spawns { id: 2 team: 1 position { x: 5 } } spawns { id: 3 }
    orders { npc: 1 flee { known_enemies: true } } blackboards_of: 1)");
  for (int tick = 1; tick <= ticks; ++tick) {
    request.set_world(name);
    request.set_epoch(epoch);
    request.set_sequence(tick);
    request.set_time(tick * 0.25);
    const v1::Moves moves = registry.tick(request)->moves();
    registry.tick(request);  // Neither a retry nor a refusal is recorded.
    request.set_time(-1);
    EXPECT_THROW(registry.tick(request), Refusal);
    request.Clear();
    *request.mutable_poses()->mutable_ids() = moves.ids();
    *request.mutable_poses()->mutable_positions() = moves.positions();
  }
}

class Recording : public testing::Test {
 protected:
  Recording() {
    std::string name = fs::temp_directory_path() / "wary-XXXXXX";
    scratch = mkdtemp(name.data());
    options.folder = scratch / "recordings";
    options.close_seconds = 200;
  }
  ~Recording() override { fs::remove_all(scratch); }

  void serve(const std::function<void(Registry&)>& use) const {
    Recorder recorder(options);
    Registry registry(
        {.limits = {.world = {.max_entities = 2}}, .threads = 2, .observers = {&recorder}});
    registry.add_level("yard", yard());
    use(registry);
  }

  std::vector<fs::path> files() const { return {fs::directory_iterator(options.folder), {}}; }

  std::string record(int ticks) const {
    serve([&](Registry& registry) { play(registry, ticks); });
    return read_file(files().at(0));
  }

  // The exit code, and both outputs.
  std::pair<int, std::string> run_replay(const std::string& bytes, const std::string& flags) const {
    std::ofstream(scratch / "file", std::ios::binary) << bytes;
    const std::string line = "cd '" + scratch.string() + "' && '" WARY_PROGRAM "' replay " + flags;
    // NOLINTNEXTLINE(bugprone-command-processor): every word is the test's own.
    const int status = std::system((line + " >said 2>&1").c_str());
    return {WEXITSTATUS(status), read_file(scratch / "said")};
  }

  fs::path scratch;
  RecorderOptions options;
};

// Each of the level's volumes, areas and links turns the deer, and so does each of the ticks'.
TEST_F(Recording, HoldsVolumesAreasAndLinks) {
  LevelData level = yard();
  for (Mesh& mesh : level.meshes) mesh.area = mesh.name == "ground" ? "grass" : "";
  const glm::mat3 river(Vec3(2, 0, 0), Vec3(0, 3, 0), Vec3(0, 0, 120));
  level.volumes = {{"river", {river, {2, -1, -60}}, "", true},
                   {"fire", {glm::mat3(1.5F), {-2, -1, -1}}, "fire"}};
  level.links = {{"rope", {0, 0, 0}, {6, 0, 0}, false, 0.5F, true, "rope"},
                 {"ferry", {0, 0, 4}, {6, 0, 4}, false, 0.5F}};
  std::set<std::string> crossed;
  serve([&](Registry& registry) {
    registry.add_level("ford", converted(level, kUnityFrame));
    registry.create_world(Text(R"(level: 'ford' name: 'w' profiles {name: 'deer' areas [
        {name: 'grass' cost: 2}, {name: 'rope' forbidden: true}, {name: 'fire' forbidden: true}]})"));
    v1::TickRequest request = Text(R"(spawns {id: 1 profile: 'deer' position {x: 5}}
                                      orders {npc: 1 move_to {position {x: -8}}})");
    for (int tick = 1; tick <= 80; ++tick) {
      if (tick == 40) {
        request.MergeFrom(
            Text(R"(links {name: 'rope' area: ''} orders {npc: 1 move_to {position {x: 5}}}
            volumes {name: 'fire' transform: [2,0,0,-1, 0,3,0,-1, 0,0,2,3]})")
                .as<v1::TickRequest>());
      }
      request.set_world("w");
      request.set_time(tick * 0.25);
      const auto reply = registry.tick(request);
      EXPECT_EQ(reply->rejected_size(), 0);
      for (const v1::Crossing& crossing : reply->moves().crossings())
        crossed.insert(crossing.name());
      request.Clear();
      *request.mutable_poses()->mutable_ids() = reply->moves().ids();
      *request.mutable_poses()->mutable_positions() = reply->moves().positions();
    }
  });
  EXPECT_THAT(crossed, testing::ElementsAre("ferry", "rope"));
  const Replay played = replay_bytes(read_file(files().at(0)), {3, false});
  EXPECT_EQ(played.ticks, 80);
  EXPECT_FALSE(played.difference);
}

TEST_F(Recording, PlaysAgainTheSameUnderItsOwnLimits) {
  const std::string bytes = record(20);
  for (const ReplayOptions& how : {ReplayOptions{1, true}, {3, false}}) {
    const Replay played = replay_bytes(bytes, how);
    EXPECT_EQ(played.world + played.level, "matchyard");
    EXPECT_EQ(played.ticks, 20);
    EXPECT_EQ(played.end, "server_stopped");
    EXPECT_FALSE(played.difference);
  }
  std::vector<Record> records = records_of(bytes);
  records[0].payload = "a_limit_of_later_days=1\n";
  EXPECT_EQ(replay_bytes(file_of(records)).difference.value().what.field, "rejected[0]");
}

TEST_F(Recording, TerrainsAndPrefabsPlayAgain) {
  serve([](Registry& registry) {
    LevelData moor{.terrains = {hills(20, 20, 1, 0.1F)}};
    dig(moor.terrains[0], {9, 4}, {9, 6});
    registry.add_level("moor", moor);
    registry.create_world(Text(R"(name: "w" level: "moor")"));
    v1::TickRequest request = Text(R"(
      prefabs { name: "fence" vertices: [5,-1,0, 5,-1,9, 5,9,4] indices: [0,1,2] }
      parts { name: "p" mesh: "fence" } spawns { id: 1 position { x: 2 z: 5 } }
      orders { npc: 1 move_to { position { x: 16 y: 0.5 z: 5 } } })");
    for (int tick = 0; tick < 40; ++tick) {
      request.set_world("w");
      request.set_time(tick * 0.25);
      const v1::Moves moves = registry.tick(request)->moves();
      request.Clear();
      *request.mutable_poses()->mutable_ids() = moves.ids();
      *request.mutable_poses()->mutable_positions() = moves.positions();
    }
    EXPECT_GT(request.poses().positions(0), 14);
  });
  for (const ReplayOptions& how : {ReplayOptions{1, true}, {3, false}}) {
    const Replay played = replay_bytes(read_file(files().at(0)), how);
    EXPECT_EQ(played.ticks, 40);
    EXPECT_FALSE(played.difference);
  }
}

TEST_F(Recording, AWorldThatRanOutOfMemoryPlaysTheSame) {
  {
    Recorder recorder(options);
    Registry registry({.limits = {.max_memory_mib = 16}, .threads = 1, .observers = {&recorder}});
    registry.add_level("yard", yard());
    const v1::CreateWorldRequest create = Text(R"(name: "full" level: "yard"
      profiles { name: "deer" perceptions { surroundings {} } perceptions { sight {} } })");
    v1::TickRequest request = Text(R"(world: "full" trace_budget: 0)");
    request.set_epoch(registry.create_world(create).epoch());
    for (int id = 0; id < 5000; ++id) {
      v1::Spawn& spawn = *request.add_spawns();
      spawn.set_id(id);
      spawn.set_profile("deer");
      spawn.mutable_position()->set_x(8.0F * id);
    }
    const Call::Reply reply =
        find_call("/wary.v1.Worlds/Tick")->run(registry, request.SerializeAsString());
    ASSERT_THAT(reply->ShortDebugString(), HasSubstr("--max-world-share"));
  }
  const Replay played = replay_bytes(read_file(files().at(0)));
  EXPECT_EQ(played.ticks, 1);
  EXPECT_FALSE(played.difference);
}

TEST_F(Recording, TheCommandReportsTheFirstDifference) {
  const std::string bytes = record(5);
  EXPECT_THAT(run_replay(bytes, "file"), testing::Pair(0, HasSubstr("all the same")));
  EXPECT_THAT(run_replay(bytes.substr(0, bytes.size() - 40), "file --json"),
              testing::Pair(0, HasSubstr(R"("ticks":4,"cut_short":true,"same":true)")));
  EXPECT_THAT(run_replay("v 1 2 3", "file"), testing::Pair(1, HasSubstr("not a Wary recording")));
  EXPECT_THAT(run_replay("", "absent"), testing::Pair(1, HasSubstr("absent: No such file")));

  std::vector<Record> records = records_of(bytes);
  for (const std::size_t place : {8, 10}) {  // The third reply and the fourth.
    v1::TickResponse reply;
    ASSERT_TRUE(reply.ParseFromString(records[place].payload));
    reply.mutable_moves()->set_positions(1, 0.125);
    records[place].payload = reply.SerializeAsString();
  }
  EXPECT_THAT(run_replay(file_of(records), "file --json"),
              testing::Pair(3, HasSubstr(R"("tick":3,"sequence":3,"time":0.75,)"
                                         R"("field":"moves.positions[1]","recorded":"0.125",)"
                                         R"("replayed":"0"},"differing_ticks":2})")));
  EXPECT_THAT(run_replay(file_of(records), "file"),
              testing::Pair(3, HasSubstr("every tick, and 2 of the replies differed")));

  v1::TickRequest last;
  ASSERT_TRUE(last.ParseFromString(records[11].payload));
  last.set_time(0);
  records[11].payload = last.SerializeAsString();
  EXPECT_THAT(run_replay(file_of(records), "file"),
              testing::Pair(3, AllOf(HasSubstr("first differ at tick 3"),
                                     HasSubstr("at tick 5: INVALID_ARGUMENT time"))));
}

TEST(Differences, NameTheFieldAndBothValues) {
  const auto between = [](const char* left, const char* right) {
    const auto found =
        first_difference(Text(left).as<v1::TickResponse>(), Text(right).as<v1::TickResponse>());
    return found ? found->field + ": " + found->left + ", " + found->right : "none";
  };
  EXPECT_EQ(between("stats { compute_seconds: 1 phase_seconds { step: 1 } }", "stats {}"), "none");
  EXPECT_EQ(between("stats { traces: 1 }", "stats {}"), "stats.traces: 1, 0");
  EXPECT_EQ(between("moves { goals: 0 }", "moves { goals: -0.0 }"), "moves.goals[0]: 0, -0");
  EXPECT_EQ(between("moves { goals: nan }", "moves { goals: nan }"), "none");
  EXPECT_EQ(between("moves { ids: [1, 2] }", "moves { ids: 1 }"), "moves.ids[1]: 2, absent");
  EXPECT_EQ(between("blackboards {}", R"(blackboards { entries { key: "a" value {} } })"),
            R"(blackboards[0].entries["a"]: absent, { key: "a" value { } })");
  EXPECT_EQ(between("", "rejected { row: 2 }"), "rejected[0]: absent, { row: 2 }");
  EXPECT_EQ(
      between(
          R"(blackboards { entries { key: "a" } entries { key: "b" value { refreshed_at: 0 } } })",
          R"(blackboards { entries { key: "b" value {} } entries { key: "a" } })"),
      R"(blackboards[0].entries["b"].refreshed_at: 0, absent)");
}

TEST_F(Recording, CutAtAnyByteItPlaysUpToTheCut) {
  const std::string bytes = record(2);
  std::vector<std::size_t> reply_ends;
  std::size_t end = recording::file_head().size();
  for (const Record& each : records_of(bytes)) {
    end += recording::kRecordHeadBytes + each.payload.size();
    if (each.kind == Kind::kReply) reply_ends.push_back(end);
  }
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    const Replay played = replay_bytes(bytes.substr(0, size));
    ASSERT_EQ(played.ticks, (size >= reply_ends.at(0)) + (size >= reply_ends.at(1))) << size;
    ASSERT_FALSE(played.end || played.difference) << size;
  }
}

TEST_F(Recording, ZerosFromAnyByteOnAreACut) {
  const std::string bytes = record(2);
  for (std::size_t size = recording::file_head().size(); size < bytes.size(); ++size) {
    if (bytes[size] == '\0') continue;  // The zeros would change nothing yet.
    const std::string written = bytes.substr(0, size);
    for (const std::size_t zeros : {bytes.size() - size, bytes.size() + 5000}) {
      ASSERT_EQ(records_of(written + std::string(zeros, '\0')).size(), records_of(written).size())
          << size;
    }
  }
  std::string holed = bytes;
  holed.replace(bytes.size() / 2, 64, 64, '\0');
  EXPECT_THROW(records_of(holed), Unreadable);
}

TEST_F(Recording, DamageAtAnyByteIsAnError) {
  const std::string bytes = record(2);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::string damaged = bytes;
    damaged[at] = static_cast<char>(damaged[at] ^ (1 << at % 8));
    ASSERT_THROW(records_of(damaged), Unreadable) << at;
  }
  std::string later = bytes;
  later[8] = 3;
  EXPECT_THAT([&] { replay_bytes(later); }, ThrowsMessage<Unreadable>(HasSubstr("is version 3")));
  std::vector<Record> records = records_of(bytes);
  records.insert(records.begin() + 4, {static_cast<Kind>(99), "of a later release"});
  EXPECT_EQ(replay_bytes(file_of(records)).ticks, 2);
  records.erase(records.end() - 2);
  EXPECT_THAT([&] { replay_bytes(file_of(records)); },
              ThrowsMessage<Unreadable>(AllOf(HasSubstr("out of place"), HasSubstr("(tick 1)"))));
}

// Never record this file again. Whether its replies match depends on the release and the CPU.
TEST(RecordingOfVersion1, OpensWhole) {
  const Replay played = replay_bytes(read_file(WARY_VERSION_1));
  EXPECT_EQ(played.release, "0.1.0");
  EXPECT_EQ(played.world + played.level, "hunthunt yard");
  EXPECT_EQ(played.ticks, 12);
  EXPECT_EQ(played.end, "deleted");
  EXPECT_FALSE(played.refusal) << played.refusal->what.right;  // So every tick was played.
}

TEST(RecordingOfVersion1, AsksForWhatItDid) {
  v1::CreateWorldRequest world = Text(R"(
    profiles { name: "a" } profiles { name: "b" flee { planner: PLANNER_ESCAPE } })");
  const v1::TickRequest recorded = Text(R"(
    profiles { name: "c" }
    orders { move_to {} } orders { chase {} } orders { chase { find_path: true } }
    orders { flee {} } orders { flee { settings {} } })");
  v1::TickRequest tick = recorded;
  recording::migrate(tick, 2);
  EXPECT_EQ(tick.DebugString(), recorded.DebugString());

  recording::migrate(world, 1);
  recording::migrate(tick, 1);
  const v1::CreateWorldRequest meant_world = Text(R"(
    profiles { name: "a" flee { planner: PLANNER_SAMPLE } }
    profiles { name: "b" flee { planner: PLANNER_ESCAPE } })");
  const v1::TickRequest meant_tick = Text(R"(
    profiles { name: "c" flee { planner: PLANNER_SAMPLE } }
    orders { move_to { find_path: false } } orders { chase { find_path: false } }
    orders { chase { find_path: true } }
    orders { flee {} } orders { flee { settings { planner: PLANNER_SAMPLE } } })");
  EXPECT_EQ(world.DebugString(), meant_world.DebugString());
  EXPECT_EQ(tick.DebugString(), meant_tick.DebugString());
  EXPECT_EQ(recording::built_in_profile(1).flee.planner, Planner::kSample);
  EXPECT_EQ(recording::built_in_profile(2), Profile());
}

TEST_F(Recording, AnyNameGetsANewFileInTheFolder) {
  const std::multiset<std::string> names{"../up", "/", "a\nb", "é🦌", std::string(256, '.'),
                                         "x",     "x"};
  for (int run = 0; run < 2; ++run) {
    serve([&](Registry& registry) {
      for (const std::string& name : names) play(registry, 1, name);
    });
  }
  std::multiset<std::string> recorded;
  std::multiset<std::string> ends;
  for (const fs::path& file : files()) {
    EXPECT_THAT(file.filename().string(), testing::MatchesRegex("[0-9A-Za-z_-]+\\.waryrec"));
    const Replay played = replay_bytes(read_file(file));
    recorded.insert(played.world);
    ends.insert(played.end.value());
  }
  for (const std::string& name : names) EXPECT_EQ(recorded.count(name), 2 * names.count(name));
  EXPECT_EQ(ends.count("replaced"), 2);
}

TEST_F(Recording, TheFolderStaysUnderItsLimitAcrossRuns) {
  options.max_folder_bytes = 10'000;
  const std::string first = record(200);
  const fs::path path = files().at(0);
  EXPECT_EQ(replay_bytes(first).end, "size_limit");
  EXPECT_GT(first.size(), 9000);
  record(200);
  std::uintmax_t total = 0;
  for (const fs::path& file : files()) total += file_size(file);
  EXPECT_LE(total, 10'000);
  EXPECT_EQ(read_file(path), first);
}

TEST_F(Recording, AFullDiskCutsItShortAndTicksGoOn) {
  options.write = [room = std::size_t{4000}](int file, const void* bytes,
                                             std::size_t count) mutable {
    errno = ENOSPC;
    const std::size_t taken = std::min({count, room, std::size_t{100}});
    room -= taken;
    return taken == 0 ? -1 : write(file, bytes, taken);
  };
  const Replay played = replay_bytes(record(100));
  EXPECT_GT(played.ticks, 0);
  EXPECT_FALSE(played.end || played.difference);
}

TEST_F(Recording, AStalledDiskHoldsUpNoTickAndBoundedMemory) {
  std::promise<void> disk;
  options.max_waiting_bytes = 10'000;
  options.write = [ready = disk.get_future().share()](int file, const void* bytes,
                                                      std::size_t count) {
    ready.wait();
    return write(file, bytes, count);
  };
  serve([&](Registry& registry) {
    play(registry, 200);
    disk.set_value();
  });
  const std::string bytes = read_file(files().at(0));
  EXPECT_LT(bytes.size(), 10'000);
  const Replay played = replay_bytes(bytes);
  EXPECT_GT(played.ticks, 0);
  EXPECT_EQ(played.end, "disk_too_slow");
  EXPECT_FALSE(played.difference);
}

TEST_F(Recording, AFolderThatWillNotDoIsNamedAtTheStart) {
  std::ofstream(options.folder) << "a file";
  EXPECT_THAT([&] { Recorder recorder(options); },
              ThrowsMessage<std::runtime_error>(HasSubstr(options.folder.string())));
}

}  // namespace
}  // namespace wary::test
