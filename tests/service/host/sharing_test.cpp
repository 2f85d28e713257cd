// Many threads at one registry: turns, queues, and what queries may see.
#include <future>
#include <latch>
#include <thread>

#include <gmock/gmock.h>
#include <oneapi/tbb/parallel_for.h>

#include "service/host/registry.h"
#include "tests/service/host/messages.h"

namespace wary::test {
namespace {

using testing::HasSubstr;

TEST(FairMutex, ATickGetsInThoughQueriesNeverLeaveAGap) {
  FairMutex turns;
  std::atomic<bool> ticked = false;
  std::atomic<int> inside = 0;
  std::latch started(4);
  std::vector<std::jthread> queries(4);
  for (std::jthread& query : queries) {
    query = std::jthread([&] {
      for (bool first = true; !ticked; first = false) {
        const std::shared_lock turn(turns);
        ++inside;
        if (first) started.arrive_and_wait();  // All four are inside at once.
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
        --inside;
      }
    });
  }
  started.wait();
  const std::lock_guard turn(turns);
  EXPECT_EQ(inside, 0);
  ticked = true;
}

TEST(QueuePlace, RefusesPastTheLimitUntilOneLeaves) {
  std::atomic<std::uint32_t> taken = 0;
  const auto join = [&] { const QueuePlace place(taken, 2, "ticks"); };
  const QueuePlace first(taken, 2, "ticks");
  {
    const QueuePlace second(taken, 2, "ticks");
    EXPECT_EQ(outcome(join),
              "RESOURCE_EXHAUSTED too many ticks are in hand: at most 2 (--max-queue)");
  }
  EXPECT_EQ(outcome(join), "OK");
}

TEST(Workers, NoMoreThanTheGivenThreadsWorkOnOneCall) {
  for (const unsigned threads : {1, 2, 8}) {
    Workers workers(threads);
    const auto count_threads = [&] {
      std::vector<std::thread::id> ids(200);
      workers.run([&] {
        tbb::parallel_for(std::size_t{0}, ids.size(), [&](std::size_t i) {
          ids[i] = std::this_thread::get_id();
          std::this_thread::sleep_for(std::chrono::microseconds(200));
        });
      });
      return std::set(ids.begin(), ids.end()).size();
    };
    std::vector<std::future<std::size_t>> calls(3);
    for (auto& call : calls) call = std::async(std::launch::async, count_threads);
    for (auto& call : calls) EXPECT_LE(call.get(), threads);
  }
}

TEST(Workers, EveryThreadHelpsALoneCall) {
  for (const int threads : {2, 8}) {
    Workers workers(threads);
    std::atomic<int> arrived = 0;
    std::atomic<int> met = 0;
    const auto patience = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    const auto meet = [&](int /*task*/) {
      ++arrived;
      while (arrived < threads && std::chrono::steady_clock::now() < patience) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      }
      met += arrived == threads ? 1 : 0;
    };
    workers.run([&] { tbb::parallel_for(0, threads, meet, tbb::simple_partitioner()); });
    EXPECT_EQ(met, threads);
  }
}

TEST(Workers, ACallRunsHoweverManyOthersAreStuck) {
  Workers workers(1);
  std::latch seated(20);
  std::latch release(1);
  std::vector<std::jthread> calls(20);
  for (std::jthread& call : calls) {
    call = std::jthread([&] {
      workers.run([&] {
        seated.count_down();
        release.wait();
      });
    });
  }
  seated.wait();
  workers.run([&] { release.count_down(); });
  EXPECT_TRUE(release.try_wait());
}

TEST(Worlds, QueriesNeverSeeHalfATick) {
  Registry registry({}, 2);
  registry.add_level("yard", yard());
  registry.create_world(Text("name: 'w' level: 'yard'"));
  constexpr int kCrowd = 200;
  v1::TickRequest arrive = Text("world: 'w'");
  v1::TickRequest leave = arrive;
  for (int id = 0; id < kCrowd; ++id) {
    arrive.add_spawns()->set_id(id);
    leave.add_despawns(id);
  }
  auto ticking = std::async(std::launch::async, [&] {
    for (int i = 0; i < 300; ++i) registry.tick(i % 2 == 0 ? arrive : leave);
  });
  const v1::OverlapRequest count = Text("world: 'w' centers: [0,0,0] radius: 5 max_contacts: 256");
  do {
    ASSERT_THAT(registry.query(count).counts(0), testing::AnyOf(0, kCrowd));
  } while (ticking.wait_for(std::chrono::seconds(0)) != std::future_status::ready);
  ticking.get();
}

TEST(Worlds, OneThatIsSwampedRefusesTicksAndItsNeighbourDoesNot) {
  Registry registry({.max_queue = 1}, 2);
  registry.add_level("yard", yard());
  registry.create_world(Text("name: 'busy' level: 'yard'"));
  registry.create_world(Text("name: 'quiet' level: 'yard'"));
  std::atomic<bool> refused = false;
  const auto swamp = [&] {
    const v1::TickRequest request = Text("world: 'busy'");
    for (int i = 0; i < 1'000'000 && !refused; ++i) {
      const std::string said = outcome([&] { registry.tick(request); });
      if (said == "OK") continue;
      EXPECT_THAT(said, HasSubstr("--max-queue"));
      refused = true;
    }
  };
  {
    const std::jthread first(swamp);
    const std::jthread second(swamp);
    for (int i = 0; i < 200; ++i) {
      EXPECT_EQ(outcome([&] { registry.tick(Text("world: 'quiet'")); }), "OK");
    }
  }
  EXPECT_TRUE(refused);
}

TEST(Worlds, CanBeReplacedAndDeletedUnderRunningTicks) {
  Registry registry({}, 2);
  registry.add_level("yard", yard());
  std::atomic<int> answered = 0;
  const std::jthread ticker([&](const std::stop_token& stop) {
    const v1::TickRequest request = Text("world: 'w' despawns: 1 spawns {id: 1}");
    while (!stop.stop_requested()) {
      const std::string said = outcome([&] { registry.tick(request); });
      EXPECT_THAT(said, testing::AnyOf("OK", HasSubstr("NOT_FOUND")));
      answered += said == "OK" ? 1 : 0;
    }
  });
  for (int i = 0; i < 100 || answered == 0; ++i) {
    registry.create_world(Text("name: 'w' level: 'yard' replace: true"));
    if (i % 3 == 0) registry.delete_world(Text("name: 'w'"));
  }
}

TEST(Worlds, AFailedReplacementKeepsTheOldOne) {
  ServerLimits limits{.max_worlds = 1};
  limits.world.max_profiles = 2;
  Registry registry(limits, 1);
  registry.add_level("yard", yard());
  const std::string epoch = registry.create_world(Text("name: 'w' level: 'yard'")).epoch();
  const auto create = [&](const std::string& fields) {
    return outcome([&] { registry.create_world(Text(fields)); });
  };
  const std::string again = "name: 'w' level: 'yard' replace: true ";
  EXPECT_THAT(create("name: 'w' level: 'yard'"), HasSubstr("ALREADY_EXISTS"));
  EXPECT_THAT(create("name: 'x' level: 'yard'"), HasSubstr("--max-worlds"));
  EXPECT_THAT(create("name: 'w' level: 'moon' replace: true"), HasSubstr("NOT_FOUND level"));
  EXPECT_THAT(create(again + "profiles [{name: 'a'}, {name: 'a'}]"), HasSubstr("profiles[1].name"));
  EXPECT_THAT(create(again + "profiles [{}, {}, {}]"), HasSubstr("--max-profiles"));
  EXPECT_EQ(registry.list_worlds({}).worlds(0).epoch(), epoch);
  EXPECT_NE(registry.create_world(Text(again)).epoch(), epoch);
}

}  // namespace
}  // namespace wary::test
