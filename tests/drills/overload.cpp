// Each kind of trouble in turn, beside a quiet world of 250 NPCs that ticks 30 times a second.
#include <algorithm>
#include <array>
#include <atomic>
#include <future>
#include <map>
#include <mutex>
#include <thread>

#include "service/tools/client/client.h"
#include "tests/drills/drill.h"

namespace wary::drill {
namespace {

constexpr int kMemoryMiB = 1024;
constexpr double kTickMs = 1000.0 / 30;

// How calls ended, from any thread.
class Tally {
 public:
  // "OK", or a status and its message.
  void add(const std::string& said) {
    const std::size_t flag = said.find("--max-");
    const std::string code = said.substr(0, said.find(' '));
    const std::lock_guard guard(mutex_);
    if (said == "OK") {
      ++answered_;
    } else if (code == "RESOURCE_EXHAUSTED" && flag != std::string::npos) {
      ++refused_[said.substr(flag, said.find_first_of(" )", flag) - flag)];
    } else {
      unclear_.push_back(said);
    }
  }

  double answered() const { return answered_; }
  double refused() const {
    double sum = 0;
    for (const auto& [flag, count] : refused_) sum += count;
    return sum;
  }

  void print() const {
    for (const auto& [flag, count] : refused_) figure("refused, naming " + flag, count, "");
    at_most("failed in any other way", unclear_.size(), "", 0);
    if (!unclear_.empty()) heading("    such as " + unclear_.front());
  }

 private:
  std::mutex mutex_;
  int answered_ = 0;
  std::map<std::string, int> refused_;
  std::vector<std::string> unclear_;
};

void on_threads(int count, const std::function<void(int)>& work) {
  std::vector<std::future<void>> threads(count);
  for (int i = 0; i < count; ++i) threads[i] = std::async(std::launch::async, work, i);
  for (auto& thread : threads) thread.get();
}

// Milliseconds from when each tick was due to its reply, on a connection of its own.
std::vector<double> play_quietly(const Stage& stage, const std::atomic<bool>& over) {
  const Crowd crowd{"quiet", 250, 50};
  stage.create_world(crowd.world);
  Client client(stage.address());
  TickStream stream(client);
  v1::TickResponse reply;
  stream.tick(crowd.arrival(), reply);
  std::vector<double> latencies;
  const Clock::time_point start = Clock::now();
  for (int tick = 1; !over || latencies.empty(); ++tick) {
    const v1::TickRequest request = crowd.poses(tick);
    const Clock::time_point due = after(tick / 30.0, start);
    std::this_thread::sleep_until(due);
    stream.tick(request, reply);  // Throws if anything is refused.
    latencies.push_back(1000 * seconds_since(due));
  }
  std::sort(latencies.begin(), latencies.end());
  return latencies;
}

void beside_a_quiet_world(
    const std::string& title,
    const std::function<void(const Stage&, const test::Connection&)>& trouble) {
  heading(title);
  const Stage stage({"--max-memory-mib", std::to_string(kMemoryMiB), "--max-stall-seconds", "3"});
  std::atomic<bool> over = false;
  auto quiet = std::async(std::launch::async, [&] { return play_quietly(stage, over); });
  {
    const std::shared_ptr<void> end(nullptr, [&](void*) { over = true; });
    trouble(stage, test::Connection(stage.address()));
  }
  const std::vector<double> latencies = quiet.get();
  figure("quiet world: ticks, all answered", latencies.size(), "");
  figure("quiet world: p50", latencies[latencies.size() / 2], "ms");
  at_most("quiet world: p99", latencies[latencies.size() * 99 / 100], "ms", kTickMs);
  at_most("server's peak resident memory", stage.info().peak_resident_bytes() / kMiB, "MiB",
          kMemoryMiB);
}

// Finds how many ticks a second the server answers, and then sends four times as many.
void flood(const Stage& stage, const test::Connection& client, double seconds) {
  constexpr int kSendersAWorld = 48;  // More than its queue holds.
  const int worlds = static_cast<int>(std::clamp(stage.info().threads(), 2U, 8U));
  std::vector<std::array<v1::TickRequest, 2>> requests;
  for (int world = 0; world < worlds; ++world) {
    const Crowd crowd{"busy " + std::to_string(world), 2000, 95};
    stage.create_world(crowd.world);
    client.call<v1::TickResponse>(crowd.arrival());
    requests.push_back({crowd.poses(0), crowd.poses(3)});
    requests.back()[1].set_time(0);  // They may arrive in any order.
  }
  Tally carried;
  const Clock::time_point measured = after(seconds / 3);
  on_threads(2 * worlds, [&](int sender) {
    for (int tick = 0; Clock::now() < measured; ++tick)
      carried.add(client.status(requests[sender % worlds][tick % 2]));
  });
  const double capacity = carried.answered() / (seconds / 3);

  Tally tally;
  std::vector<std::atomic<int>> next(worlds);
  const Clock::time_point start = Clock::now();
  on_threads(kSendersAWorld * worlds, [&](int sender) {
    for (const int world = sender % worlds; seconds_since(start) < seconds;) {
      const int tick = next[world]++;
      const double due = tick * worlds / (4 * capacity);
      if (due > seconds) return;
      std::this_thread::sleep_until(after(due, start));
      tally.add(client.status(requests[world][tick % 2]));
    }
  });
  figure("ticks a second that the server can carry", capacity, "");
  at_least("times as many sent", (tally.answered() + tally.refused()) / seconds / capacity, "",
           3.9);
  figure("ticks a second answered meanwhile", tally.answered() / seconds_since(start), "");
  tally.print();
}

void pile(const Stage& stage, const test::Connection& client, double seconds) {
  const Crowd crowd{"pile", 10'000, 0};
  stage.create_world(crowd.world);
  Tally tally;
  tally.add(client.status(crowd.arrival()));
  int ticks = 0;
  const Clock::time_point start = Clock::now();
  while (seconds_since(start) < seconds) tally.add(client.status(crowd.poses(++ticks)));
  figure("a tick of the pile", 1000 * seconds_since(start) / ticks, "ms");
  figure("accounted memory", stage.info().accounted_bytes() / kMiB, "MiB");
  tally.print();
}

// Sixteen callers of a query near every limit, while their world tries to tick.
void huge_queries(const Stage& stage, const test::Connection& client, double seconds) {
  stage.create_world("asked");
  v1::AvoidObstaclesRequest query =
      Text("world: 'asked' avoidance {slices: 32 divisions: 32 distance: 100}");
  query.mutable_origins()->Resize(3 * 4800, 1);
  Tally tally;
  double longest_tick = 0;
  const Clock::time_point end = after(seconds);
  on_threads(17, [&](int caller) {
    while (Clock::now() < end) {
      const Clock::time_point sent = Clock::now();
      if (caller > 0) {
        tally.add(client.status(query));
        continue;
      }
      client.call<v1::TickResponse>(Text("world: 'asked'").as<v1::TickRequest>());
      longest_tick = std::max(longest_tick, seconds_since(sent));
      std::this_thread::sleep_for(std::chrono::milliseconds(33));
    }
  });
  figure("queries of five million rays answered", tally.answered(), "");
  at_most("longest tick of their own world", longest_tick, "s", 1.2);
  tally.print();
}

void greed(const Stage& stage, const test::Connection& client, double seconds) {
  // Streams that ask for megabytes and never read them.
  const Crowd watched{"unread", 1000, 10};
  stage.create_world(watched.world);
  v1::TickRequest ask = watched.arrival();
  client.call<v1::TickResponse>(ask);
  ask = Text("world: 'unread' trace_budget: 0");
  for (int id = 0; id < watched.count; ++id) ask.add_blackboards_of(id);
  std::vector<std::unique_ptr<test::Call>> deaf(20);
  for (auto& stream : deaf) {
    // NOLINTNEXTLINE(modernize-make-unique): a Call cannot be moved.
    stream.reset(new test::Call(client.open(kStreamTicks)));
    for (int tick = 0; tick < 10; ++tick) stream->send(ask);
  }

  // A world that spawns without end, and requests of nothing but empty rows.
  const Crowd crowd{"greedy", 0, 95, "keen"};
  stage.create_world(crowd.world);
  std::string empty_rows;
  while (empty_rows.size() < 8'000'000) empty_rows.append("\x42\x00", 2);
  Tally tally;
  const Clock::time_point end = after(seconds);
  for (std::uint64_t id = 0; Clock::now() < end;) {
    v1::TickRequest request = Text("world: 'greedy' trace_budget: 0");
    while (request.spawns_size() < 20'000) crowd.add_spawn(id++, request);
    const auto reply = client.call<v1::TickResponse>(request);
    tally.add(reply.rejected().empty()
                  ? "OK"
                  : reply.rejected(0).code() + " " + reply.rejected(0).reason());
    test::Call call = client.open("/wary.v1.Worlds/Tick");
    call.send_bytes(empty_rows);
    tally.add(call.finish());
  }
  for (const auto& stream : deaf) stream->cancel();
  at_least("calls refused", tally.refused(), "", 1);
  tally.print();
}

}  // namespace

void overload(double seconds) {
  const auto run = [&](const char* title, auto trouble) {
    beside_a_quiet_world(title, [&](const Stage& stage, const test::Connection& client) {
      trouble(stage, client, seconds);
    });
  };
  beside_a_quiet_world("No trouble",
                       [&](auto&&...) { std::this_thread::sleep_until(after(seconds)); });
  run("Four times more ticks than the server can carry", flood);
  run("10,000 NPCs on one point", pile);
  run("Huge queries", huge_queries);
  run("Readers that never read, endless spawns and empty rows", greed);
}

}  // namespace wary::drill
