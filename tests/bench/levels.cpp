#include <fmt/core.h>
#include <oneapi/tbb/task_arena.h>

#include "service/tools/games/copies.h"
#include "tests/bench/bench.h"
#include "tests/bench/peers.h"
#include "wary/v1/tick.pb.h"

namespace wary::bench {
namespace {

constexpr int kRepeats = 5;

// In the game's frame, as it would be uploaded.
LevelData map12_copies(std::size_t count) {
  const Level& level = map12().level();
  return converted(copied(level.data(), copy_offsets(level.extent().bounds, count)),
                   level.game_frame());
}

// Nothing is copied, checked or converted.
double bare_build_seconds(const Mesh& mesh) {
  EmbreeMesh embree(mesh);
  return seconds_for([&] { embree.build(); });
}

// Each upload goes to a new server, whose memory then tells of that upload alone.
struct Uploads {
  void run(const LevelData& level) {
    Server server;
    const double before = server.client.server_info().resident_bytes();
    seconds.push_back(
        seconds_for([&] { triangles = server.client.upload_level("level", level).triangles(); }));
    const v1::ServerInfo after = server.client.server_info();
    held_bytes.push_back(after.resident_bytes() - before);
    peak_bytes.push_back(after.peak_resident_bytes() - before);
  }

  void describe() const {
    note(fmt::format("{} triangles, uploaded and built", triangles),
         fmt::format("{:.0f} ms; {:.0f} MB held, {:.0f} MB at the peak", median(seconds) * 1e3,
                     median(held_bytes) / 1e6, median(peak_bytes) / 1e6));
  }

  std::uint64_t triangles = 0;
  std::vector<double> seconds;
  std::vector<double> held_bytes;
  std::vector<double> peak_bytes;
};

}  // namespace

void upload_against_embree() {
  const LevelData level = map12_copies(1'000'000 / map12().level().extent().triangles + 1);
  const Mesh flat = flattened(level);
  tbb::task_arena alone(1);
  Uploads uploads;
  std::vector<double> on_one_thread;
  std::vector<double> on_all_threads;
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    uploads.run(level);
    on_one_thread.push_back(alone.execute([&] { return bare_build_seconds(flat); }));
    on_all_threads.push_back(bare_build_seconds(flat));
  }

  uploads.describe();
  const auto compare = [&](const std::string& threads, const std::vector<double>& bare) {
    report(fmt::format("Over Embree's {:.0f} ms on {}", median(bare) * 1e3, threads),
           median(uploads.seconds) / median(bare), Aim::kAtMost, 3);
  };
  compare("one thread", on_one_thread);
  compare(fmt::format("{} threads", tbb::this_task_arena::max_concurrency()), on_all_threads);
}

void level_scaling() {
  const LevelData small_level = map12_copies(2);
  const LevelData large_level = map12_copies(20);
  Uploads small;
  Uploads large;
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    small.run(small_level);
    large.run(large_level);
  }
  small.describe();
  large.describe();
  report("Time", median(large.seconds) / median(small.seconds), Aim::kAtMost, 13);
  report("Memory held", median(large.held_bytes) / median(small.held_bytes), Aim::kAtMost, 11);
  report("Memory at the peak", median(large.peak_bytes) / median(small.peak_bytes), Aim::kAtMost,
         11);
}

void shared_level() {
  Server server;
  server.client.upload_level("level", map12_copies(1));
  TickStream stream(server.client);
  std::vector<v1::ServerInfo> infos;
  for (int i = 0; i < 20; ++i) {
    v1::CreateWorldRequest world;
    world.set_name("world " + std::to_string(i));
    world.set_level("level");
    server.client.create_world(world);
    v1::TickRequest request;
    request.set_world(world.name());
    v1::TickResponse response;
    stream.tick(request, response);
    infos.push_back(server.client.server_info());
  }
  const auto describe = [](const char* what, const v1::ServerInfo& info) {
    note(what, fmt::format("{:.2f} MB of BVHs, {:.1f} MB in all", info.bvh_bytes() / 1e6,
                           info.resident_bytes() / 1e6));
  };
  describe("One world on MAP12", infos.front());
  describe("Twenty, each with its own doors and lifts", infos.back());
  // A second copy of the level's BVH would make this 2.
  report("BVH memory", static_cast<double>(infos.back().bvh_bytes()) / infos.front().bvh_bytes(),
         Aim::kAtMost, 1.5);
}

}  // namespace wary::bench
