// The account of memory: what it refuses, what it gives back, and that it covers what is held.
#include <random>

#include <gmock/gmock.h>
#include <malloc.h>

#include "service/host/calls.h"
#include "service/host/registry.h"
#include "tests/service/host/messages.h"

namespace wary::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::StartsWith;

constexpr std::size_t kMiB = 1 << 20;

// 0 unless the allocator is glibc's.
std::size_t heap() { return mallinfo2().uordblks + mallinfo2().hblkhd; }

// A small server, whose worlds have the profiles "near", which is costly, and "ear".
class Memory : public testing::Test {
 protected:
  Memory() { registry_.add_level("yard", yard()); }

  void create(const std::string& name) {
    registry_.create_world(Text("name: '" + name + R"(' level: 'yard'
        profiles {name: 'near' perceptions [{surroundings {}}, {sight {}}]}
        profiles {name: 'ear' perceptions [{hearing {}}, {damage_taken {}}]})"));
  }

  // All on one point, in two teams.
  static v1::TickRequest spawning(const std::string& world, int count, const char* profile,
                                  int first = 0) {
    v1::TickRequest request;
    request.set_world(world);
    for (int id = first; id < first + count; ++id) {
      v1::Spawn& spawn = *request.add_spawns();
      spawn.set_id(id);
      spawn.set_team(id % 2);
      spawn.set_profile(profile);
    }
    return request;
  }

  // How many rows were skipped.
  std::size_t tick(v1::TickRequest request) {
    request.set_time(++time_);
    last_ = *registry_.tick(request);
    return last_.rejected_size() + last_.more_rejected();
  }
  std::string first_rejection() const {
    const v1::Rejection& rejection = last_.rejected().at(0);
    return rejection.field() + " " + rejection.code() + " " + rejection.reason();
  }
  std::size_t accounted() { return registry_.get_server_info({}).accounted_bytes(); }

  Registry registry_{{.max_reply_bytes = 1 << 19, .max_memory_mib = 64}, 2};
  v1::TickResponse last_;
  double time_ = 0;
};

TEST_F(Memory, AGreedyWorldStopsAtItsShareAndGoesOnTicking) {
  const std::size_t at_first = accounted();
  create("greedy");
  create("other");
  const std::size_t refused = tick(spawning("greedy", 20'000, "near"));
  EXPECT_THAT(first_rejection(), AllOf(StartsWith("spawns RESOURCE_EXHAUSTED needs"),
                                       HasSubstr("of its 32 MiB"), HasSubstr("--max-world-share")));
  EXPECT_THAT(last_.warnings(), Contains(HasSubstr("contacts were left out for want of memory")));
  const v1::World greedy = registry_.list_worlds({}).worlds(0);
  EXPECT_EQ(greedy.entities(), 20'000 - refused);
  EXPECT_GT(greedy.entities(), 1000);
  EXPECT_EQ(tick(spawning("other", 500, "near")), 0);
  EXPECT_EQ(tick(Text("world: 'greedy' orders {npc: 1 stop {}} updates {id: 1 height: 1}")), 0);

  v1::TickRequest leave = Text("world: 'greedy'");
  for (std::size_t id = 0; id < greedy.entities(); ++id) leave.add_despawns(id);
  EXPECT_EQ(tick(leave), 0);
  while (last_.stats().changes_pending() > 0) tick(Text("world: 'greedy'"));
  EXPECT_EQ(tick(spawning("greedy", 500, "near", 20'000)), 0);

  registry_.delete_world(Text("name: 'greedy'"));
  registry_.delete_world(Text("name: 'other'"));
  EXPECT_EQ(accounted(), at_first);
  registry_.delete_level(Text("name: 'yard'"));
  EXPECT_EQ(accounted(), 0);
}

TEST_F(Memory, AFullServerSaysSoAndStillAnswers) {
  for (const char* world : {"a", "b", "c"}) create(world);
  for (const char* world : {"a", "b", "c"}) {
    for (int first = 0; tick(spawning(world, 5000, "", first)) == 0;) first += 5000;
  }
  EXPECT_THAT(first_rejection(), HasSubstr("the server has"));
  // What is kept free for a reply holds a few empty worlds.
  std::string said = "OK";
  for (int i = 0; i < 100 && said == "OK"; ++i) said = outcome([&] { create(std::to_string(i)); });
  EXPECT_THAT(said, HasSubstr("(--max-memory-mib)"));
  EXPECT_LE(accounted(), 64 * kMiB);
  const auto removal = Text("name: 'a'").as<v1::DeleteWorldRequest>().SerializeAsString();
  find_call("/wary.v1.Worlds/DeleteWorld")->run(registry_, removal);
  EXPECT_EQ(outcome([&] { create("d"); }), "OK");
}

TEST_F(Memory, EveryWayOfGivingEntitiesSensesIsCharged) {
  constexpr int kCrowd = 20'000;
  std::string senses;
  for (const char* name : {"a", "b", "c", "d", "e", "f"}) {
    senses += "perceptions {surroundings {} identifier: '" + std::string(name) + "'} ";
  }
  const auto refusal_of = [&](const std::string& world,
                              const std::function<void(v1::TickRequest&)>& add) {
    registry_.create_world(Text(
        "name: 'w' level: 'yard' replace: true profiles {name: 'blind'} profiles {name: 'near' " +
        senses + "}"));
    EXPECT_EQ(tick(spawning("w", kCrowd, "blind")), 0) << world;
    v1::TickRequest request = Text("world: 'w' trace_budget: 0");
    add(request);
    tick(request);
    EXPECT_LE(registry_.list_worlds({}).worlds(0).accounted_bytes(), 32 * kMiB) << world;
    return first_rejection();
  };
  const auto for_all = [](const v1::Update& update) {
    return [update](v1::TickRequest& request) {
      for (int id = 0; id < kCrowd; ++id) (*request.add_updates() = update).set_id(id);
    };
  };
  EXPECT_THAT(refusal_of("a profile replaced",
                         [&](v1::TickRequest& request) {
                           *request.add_profiles() =
                               Text("name: 'blind' " + senses).as<v1::Profile>();
                         }),
              StartsWith("profiles RESOURCE_EXHAUSTED"));
  EXPECT_THAT(refusal_of("another profile", for_all(Text("profile: 'near'"))),
              StartsWith("updates RESOURCE_EXHAUSTED"));
  EXPECT_THAT(refusal_of("their own", for_all(Text(senses))),
              StartsWith("updates RESOURCE_EXHAUSTED"));
}

TEST_F(Memory, ADinThatWouldNotFitIsHeardInPart) {
  create("w");
  ASSERT_EQ(tick(spawning("w", 2000, "ear")), 0);
  v1::TickRequest din = Text("world: 'w' blackboards_of: 0");
  for (int noise = 0; noise < 256; ++noise)
    *din.add_noises() = Text("range: 50 position {x: 1}").as<v1::Noise>();
  EXPECT_EQ(tick(din), 0);
  const int heard = last_.blackboards().at(0).entries().at("hearing").neutrals_size();
  EXPECT_GT(heard, 0);
  EXPECT_EQ(last_.stats().events_dropped(), 2000 * (256 - heard));
  EXPECT_GT(last_.stats().events_dropped(), 0);
  for (int again = 0; again < 30; ++again) {
    tick(din);
    ASSERT_LE(accounted(), 48 * kMiB);
  }
}

TEST_F(Memory, TheAccountCoversWhatAPileHolds) {
  if (heap() == 0) GTEST_SKIP() << "the allocator is not glibc's";
  create("warm");  // Threads' own buffers belong to no world.
  tick(spawning("warm", 1000, "near"));
  const std::size_t heap_before = heap();
  const std::size_t accounted_before = accounted();
  create("w");
  ASSERT_EQ(tick(spawning("w", 1000, "near")), 0);
  while (last_.stats().changes_pending() > 0) tick(Text("world: 'w'"));
  last_ = {};
  const std::size_t held = heap() - heap_before;
  EXPECT_LE(held, accounted() - accounted_before);
  EXPECT_GE(2 * held, accounted() - accounted_before);
}

TEST_F(Memory, APileStaysWithinItsShareAndSaysSo) {
  create("w");
  const std::size_t heap_before = heap();
  ASSERT_EQ(tick(spawning("w", 10'000, "near")), 0);
  for (int again = 0; again < 3; ++again) {
    tick(Text("world: 'w' trace_budget: 0"));
    EXPECT_LE(registry_.list_worlds({}).worlds(0).accounted_bytes(), 32 * kMiB);
    EXPECT_LE(heap(), heap_before + 36 * kMiB);  // With the threads' scratch.
    EXPECT_THAT(last_.warnings(), Contains(HasSubstr("for want of memory")));
  }
}

TEST(AWorldFilledByPoses, StaysWithinItsShareAndCanBeEmptied) {
  constexpr int kCrowd = 6000;
  Registry registry({.max_memory_mib = 64}, 2);
  registry.add_level("yard", yard());
  registry.create_world(
      Text("name: 'w' level: 'yard' profiles {name: 'npc' perceptions {surroundings {}}}"));
  v1::TickRequest arrive = Text("world: 'w'");
  v1::TickRequest pile_up = arrive;
  v1::TickRequest leave = arrive;
  for (int id = 0; id < kCrowd; ++id) {
    v1::Spawn& spawn = *arrive.add_spawns() = Text("profile: 'npc'");
    spawn.set_id(id);
    spawn.set_team(id % 2);
    spawn.mutable_position()->set_x(10 * id);
    pile_up.mutable_poses()->add_ids(id);
    add_xyz(pile_up.mutable_poses()->mutable_positions(), Vec3(0));
    leave.add_despawns(id);
  }
  const v1::TickRequest stop = Text("world: 'w' orders {npc: 1 stop {}}");
  for (const v1::TickRequest& request : {arrive, pile_up, pile_up, stop, leave}) {
    const std::string bytes = request.SerializeAsString();
    const Call::Reply reply = find_call("/wary.v1.Worlds/Tick")->run(registry, bytes);
    EXPECT_EQ(static_cast<const v1::TickResponse&>(*reply).rejected_size(), 0);
    EXPECT_LE(registry.list_worlds({}).worlds(0).accounted_bytes(), 32 * kMiB);
  }
  EXPECT_EQ(registry.list_worlds({}).worlds(0).entities(), 0);
}

TEST(DefaultLimits, HoldALargeCrowdThatIsSpreadOut) {
  constexpr int kCrowd = 150'000;
  constexpr int kAcross = 400;
  Registry registry({}, 2);
  registry.add_level("yard", yard());
  registry.create_world(Text(R"(name: 'w' level: 'yard'
      profiles {name: 'npc' perceptions [{surroundings {}}, {sight {}}]})"));
  const std::size_t heap_before = heap();
  v1::TickRequest request = Text("world: 'w'");
  for (int id = 0; id < kCrowd; ++id) {
    v1::Spawn& spawn = *request.add_spawns();
    spawn.set_id(id);
    spawn.set_team(id % 2);
    spawn.set_profile("npc");
    const int row = id / kAcross;
    spawn.mutable_position()->set_x(10 * (id % kAcross));
    spawn.mutable_position()->set_z(10 * row);
  }
  const auto reply = registry.tick(std::exchange(request, {}));
  EXPECT_EQ(reply->rejected_size(), 0);
  EXPECT_EQ(reply->warnings_size(), 0);
  const v1::World world = registry.list_worlds({}).worlds(0);
  EXPECT_EQ(world.entities(), kCrowd);
  if (heap() == 0) return;
  EXPECT_LE(heap() - heap_before, world.accounted_bytes());
  EXPECT_GE(2 * (heap() - heap_before), world.accounted_bytes());
}

TEST_F(Memory, AnUploadIsRefusedAsItComesOrBeforeItsBuildAndLeavesNothing) {
  const std::size_t at_first = accounted();
  v1::LevelChunk chunk = Text("name: 'big' meshes {name: 'm' vertices: [0,0,0, 1,0,0, 0,0,1]}");
  chunk.mutable_meshes(0)->mutable_indices()->Resize(3 * 100'000, 0);
  const auto upload = [&](int chunks) {
    Registry::Upload level(registry_);
    for (int i = 0; i < chunks; ++i) level.add(chunk);
    EXPECT_GT(accounted(), at_first + chunks * kMiB);
    level.finish();
  };
  const auto exhausted = AllOf(StartsWith("RESOURCE_EXHAUSTED"), HasSubstr("--max-memory-mib"));
  EXPECT_THAT(outcome([&] { upload(100); }), exhausted);
  EXPECT_THAT(outcome([&] { upload(10); }), exhausted);
  EXPECT_EQ(accounted(), at_first);
}

TEST(Navmeshes, AreAccountedForAndRefusedWhenThereIsNoRoom) {
  Registry registry({.max_memory_mib = 16}, 2);
  registry.add_level("yard", yard());
  const auto accounted = [&] { return registry.get_server_info({}).accounted_bytes(); };
  const std::string mouse = "profiles {name: 'mouse' navmesh: true body {radius: 0.02}}";
  const std::size_t level = accounted();
  EXPECT_THAT(outcome([&] { registry.create_world(Text("name: 'w' level: 'yard' " + mouse)); }),
              AllOf(HasSubstr("navmesh"), HasSubstr("--max-memory-mib")));
  EXPECT_EQ(accounted(), level);

  // What it uses of the same navmesh fits.
  registry.create_world(Text("name: 'w' level: 'yard' profiles {name: 'm' body {radius: 0.02}}"));
  v1::FindPathRequest path = Text("world: 'w' profile: 'm' starts: [0,0,0] goals: [5,0,0]");
  EXPECT_EQ(registry.query(path).paths().at(0).status(), v1::ROUTE_STATUS_WHOLE);

  const std::size_t before = accounted();
  path.clear_profile();
  EXPECT_EQ(registry.query(path).paths().at(0).status(), v1::ROUTE_STATUS_WHOLE);
  EXPECT_GT(accounted(), before);
  registry.delete_world(Text("name: 'w'"));
  registry.delete_level(Text("name: 'yard'"));
  EXPECT_EQ(accounted(), 0);
}

// ---- Requests

TEST_F(Memory, RequestsInFlightCountAgainstTheirOwnWorld) {
  create("flooded");
  create("other");
  const wire::Weight large{.sent = 20 * kMiB, .world = "flooded"};
  const Registry::Admission first(registry_, large);
  EXPECT_THAT(outcome([&] { Registry::Admission(registry_, large).hold_only(0); }),
              HasSubstr("this world has"));
  const Registry::Admission other(registry_, {.sent = 20 * kMiB, .world = "other"});
  EXPECT_GT(accounted(), 40 * kMiB);
}

TEST_F(Memory, UnreadRepliesBlockOnlyTheirOwnWorld) {
  create("deaf");
  create("other");
  const auto ask = [&](const std::string& world, const Call::Deliver& deliver) {
    const std::string bytes = spawning(world, 0, "").SerializeAsString();
    const std::string_view piece = bytes;
    return outcome([&] {
      find_call("/wary.v1.Worlds/Tick")->serve(registry_, {&piece, 1}, {}, deliver);
    });
  };
  int unread = 0;
  const Call::Deliver ask_again = [&](const Call::Message&) {
    ASSERT_LT(++unread, 1000);
    const std::string said = ask("deaf", ask_again);
    if (said == "OK") return;
    EXPECT_THAT(said, HasSubstr("unread replies"));
    EXPECT_EQ(ask("other", [](const Call::Message&) {}), "OK");
  };
  ask("deaf", ask_again);
  EXPECT_EQ(unread, 2 * 32 + 16);
}

TEST(Requests, OneOfEmptyRowsIsRefusedBeforeItIsParsed) {
  // Rows of a list, of a list in a row, and of a field that nobody knows.
  const std::string nested = std::string("\x2a\x80\x80\x80\x02", 5);  // A profile of 4 MiB.
  const int perceptions = v1::Profile::kPerceptionsFieldNumber << 3 | 2;
  for (const auto& [start, tag] :
       {std::pair{std::string(), 0x42}, {nested, perceptions}, {"", 0x0d << 3}}) {
    std::string bytes = start;
    for (int row = 0; row < 2 << 20; ++row) bytes += {static_cast<char>(tag), 0};
    bytes += "\x68\x01";
    const std::string_view piece = bytes;
    EXPECT_THAT(outcome([&] {
                  wire::weigh({&piece, 1}, *v1::TickRequest::descriptor(), {});
                }),
                StartsWith("RESOURCE_EXHAUSTED a request parses to at most 67108864 bytes"));
  }
}

TEST(Requests, HoweverCutOrDamagedTheyAreReadAsProtobufReadsThemAndWeighedFairly) {
  std::string whole = Text(R"(world: 'w' sequence: 300 time: 2
      profiles {name: 'a' body {radius: 1} perceptions [{sight {range: 5}}, {hearing {}}]}
      spawns [{id: 1 position {x: 1}}, {id: 70000 profile: 'a name too long to be kept in place'}]
      poses {ids: [1, 2] positions: [1,2,3, 4,5,6]} orders {npc: 1 flee {entities: [2]}})")
                          .as<v1::TickRequest>()
                          .SerializeAsString();
  whole += whole + whole + whole;  // Lists append.
  const google::protobuf::LogSilencer quiet;
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string bytes = whole;
    if (round % 2 == 1) bytes[random() % bytes.size()] = static_cast<char>(random() % 128);
    std::vector<std::string_view> pieces;
    for (std::string_view rest = bytes; !rest.empty(); rest.remove_prefix(pieces.back().size())) {
      pieces.push_back(rest.substr(0, random() % 40));
    }
    v1::TickRequest read;
    wire::Weight weight;
    const std::string said = outcome([&] {
      weight = wire::weigh(pieces, *v1::TickRequest::descriptor(), {});
      wire::parse(pieces, read);
    });
    v1::TickRequest expected;
    if (said != "OK") {
      ASSERT_NE(bytes, whole);
      continue;
    }
    ASSERT_TRUE(expected.ParseFromString(bytes));
    ASSERT_EQ(read.SerializeAsString(), expected.SerializeAsString());
    ASSERT_EQ(weight.world, expected.world());
    ASSERT_EQ(weight.sequence, expected.sequence());
    ASSERT_GE(weight.parsed + 2 * sizeof expected, expected.SpaceUsedLong());
    ASSERT_LE(weight.parsed, 3 * expected.SpaceUsedLong());
  }
}

}  // namespace
}  // namespace wary::test
