// Entities, connections, worlds and levels come and go, and the server's memory must stay flat.
#include <algorithm>
#include <numeric>
#include <span>
#include <thread>

#include "service/tools/client/client.h"
#include "tests/drills/drill.h"

namespace wary::drill {
namespace {

constexpr double kHz = 5;
constexpr int kTurnover = 40;  // Entities that leave each tick, and that come.

// One game, whose every entity is new each few seconds. No id, key or tag is used twice.
class Game {
 public:
  Game(const Stage& stage, const std::string& world)
      : stage_(stage), crowd_{world, 400, 60, "keen"} {
    start();
  }

  std::uint64_t spawned() const { return first_ + crowd_.count; }
  int wrong_replies() const { return wrong_replies_; }

  void start() {
    stage_.create_world(crowd_.world);
    sequence_ = 0;
  }

  // With `hang_up`, it drops its connection with the reply unread, and sends the tick again.
  void tick(int number, bool hang_up) {
    const v1::TickRequest request = next_request(number);
    if (hang_up && stream_) {
      stream_->send(request);
      stream_->cancel();
      disconnect();
    }
    if (!stream_) {
      // NOLINTNEXTLINE(modernize-make-unique): a Call cannot be moved.
      stream_.reset(new test::Call(test::Connection(stage_.address()).open(kStreamTicks)));
    }
    stream_->send(request);
    const auto reply = stream_->receive<v1::TickResponse>();
    if (reply.sequence() == sequence_ && reply.rejected().empty()) return;
    if (wrong_replies_++ == 0) heading("    " + reply.ShortDebugString().substr(0, 300));
  }

  void disconnect() { stream_.reset(); }

 private:
  v1::TickRequest next_request(int number) {
    const bool is_new = sequence_ == 0;
    first_ += is_new ? crowd_.count : kTurnover;
    const std::uint64_t end = first_ + crowd_.count;
    v1::TickRequest request = crowd_.poses(static_cast<int>(number * 30 / kHz), first_);
    request.set_sequence(++sequence_);
    for (std::uint64_t id = first_ - kTurnover; !is_new && id < first_; ++id)
      request.add_despawns(id);
    for (std::uint64_t id = is_new ? first_ : end - kTurnover; id < end; ++id)
      crowd_.add_spawn(id, request);

    const std::string one = std::to_string(end - 2);
    const std::string other = std::to_string(end - 1);
    const std::string name = "'a name that is used once: " + one + "'";
    request.MergeFrom(Text("noises {source: " + one + " range: 15 tag: " + name + "}" +
                           "damages {victim: " + other + " causer: " + one +
                           " amount: 1 tag: " + name + "}" + "reports {owner: " + other +
                           " key: " + name + " subject: " + one + "}" + "updates {id: " + other +
                           " squad: " + one + "} blackboards_of: " + other)
                          .as<v1::TickRequest>());
    return request;
  }

  const Stage& stage_;
  Crowd crowd_;
  std::unique_ptr<test::Call> stream_;
  std::uint64_t first_ = 0;  // The lowest living id.
  std::uint64_t sequence_ = 0;
  int wrong_replies_ = 0;
};

struct Sample {
  double resident;  // MiB.
  double accounted;
  double threads;
  double files;
};

Sample sample(const Stage& stage) {
  const v1::ServerInfo info = stage.info();
  return {info.resident_bytes() / kMiB, info.accounted_bytes() / kMiB,
          static_cast<double>(stage.count_in_proc("task")),
          static_cast<double>(stage.count_in_proc("fd"))};
}

double mean_of_fifth(const std::vector<Sample>& samples, int fifth, double Sample::*what) {
  const auto part = std::span(samples).subspan(fifth * samples.size() / 5,
                                               std::max<std::size_t>(samples.size() / 5, 1));
  const auto add = [&](double sum, const Sample& each) { return sum + each.*what; };
  return std::accumulate(part.begin(), part.end(), 0.0, add) / part.size();
}

// A level and a world with a navmesh, which are used once.
void pass_through(const Stage& stage, int number) {
  const std::string name = "passing " + std::to_string(number);
  Client client(stage.address());
  client.upload_level(name, test::yard());
  client.create_world(Text("name: '" + name + "' level: '" + name +
                           "' profiles {name: 'p' navmesh: true body {radius: 1 height: 3}}"));
  client.delete_world(name);
  client.delete_level(name);
}

}  // namespace

void churn(double seconds) {
  heading("Spawning, despawning and reconnecting");
  const Stage stage;
  const double accounted_empty = sample(stage).accounted;
  Game lasting(stage, "lasting");
  Game restarted(stage, "restarted");
  std::vector<Sample> samples;
  int connections = 0;
  const Clock::time_point start = Clock::now();
  for (int tick = 0; tick == 0 || seconds_since(start) < seconds; ++tick) {
    std::this_thread::sleep_until(after(tick / kHz, start));
    const bool hang_up = tick % 5 == 4;
    if (hang_up) restarted.disconnect();  // They share a connection, which ends with its last call.
    if (tick % 50 == 49) restarted.start();
    if (tick % 50 == 24) pass_through(stage, tick);
    lasting.tick(tick, hang_up);
    restarted.tick(tick, false);
    connections += hang_up ? 1 : 0;
    if (tick % 5 == 0) samples.push_back(sample(stage));
  }

  figure("seconds", seconds_since(start), "");
  figure("entities spawned", lasting.spawned() + restarted.spawned(), "");
  figure("times that it hung up and sent a tick again", connections, "");
  at_most("wrong replies", lasting.wrong_replies() + restarted.wrong_replies(), "", 0);
  const auto mean = [&](int fifth, double Sample::*what) {
    return mean_of_fifth(samples, fifth, what);
  };
  for (int fifth = 0; fifth < 4; ++fifth) {
    figure("resident memory, fifth " + std::to_string(fifth + 1), mean(fifth, &Sample::resident),
           "MiB");
  }
  // The first fifth is the warm-up.
  at_most("resident memory, fifth 5", mean(4, &Sample::resident), "MiB",
          1.05 * mean(1, &Sample::resident));
  at_most("accounted memory, fifth 5", mean(4, &Sample::accounted), "MiB",
          1.05 * mean(1, &Sample::accounted));
  at_most("threads, fifth 5", mean(4, &Sample::threads), "", mean(1, &Sample::threads) + 4);
  at_most("open files, fifth 5", mean(4, &Sample::files), "", mean(1, &Sample::files) + 2);
  stage.delete_world("lasting");
  stage.delete_world("restarted");
  at_most("accounted to worlds once they have gone", sample(stage).accounted - accounted_empty,
          "MiB", 0);
}

}  // namespace wary::drill
