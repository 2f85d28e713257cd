// What a host must provide: cores at a steady rate, and memory.
#include <deque>
#include <thread>

#include <fmt/core.h>

#include "service/tools/games/paced_play.h"
#include "tests/bench/game.h"

namespace wary::bench {
namespace {

// Worlds of the standard mix, each with a level of its own, warmed up.
class Host {
 public:
  Host(const SurveyedLevel& surveyed, std::size_t worlds, std::size_t npcs_each)
      : play_(server.client, kTicksASecond) {
    for (std::size_t i = 0; i < worlds; ++i) {
      StandardMix& mix = mixes_.emplace_back(surveyed.scene, surveyed.floor,
                                             MixOptions{.npcs = npcs_each, .seed = i + 1});
      worlds_.emplace_back(server.client, "host", mix.level_copies(surveyed.level()), mix.world());
      play_.add(mix, worlds_.back().name());
    }
    play_.play(1);
  }

  TickTally play(double seconds) { return play_.play(seconds); }

  Server server;

 private:
  std::deque<StandardMix> mixes_;
  std::deque<ScratchWorld> worlds_;
  PacedPlay play_;
};

// The triangles and parts of MAP12 within `reach` of the middle of its floor, along x and z.
LevelData middle_of_map12(float reach) {
  const Box window = Box{map12().floor.bounds().centre(), map12().floor.bounds().centre()}.grown(
      {reach, kFarthestCoordinate, reach});
  LevelData level = map12().level().data();
  std::erase_if(level.parts, [&](const Part& part) {
    const Mesh& mesh = level.meshes[map12().level().find_prefab(part.mesh).value()];
    return !window.overlaps(part.transform(mesh.bounds()));
  });
  for (Mesh& mesh : level.meshes) {
    if (mesh.prefab) continue;
    Mesh kept{.name = mesh.name, .surface = mesh.surface};
    for (std::size_t i = 0; i < mesh.triangle_count(); ++i) {
      if (!window.overlaps(bounds_of(mesh.triangle(i)))) continue;
      for (const Vec3 corner : mesh.triangle(i)) {
        kept.indices.push_back(kept.vertices.size());
        kept.vertices.push_back(corner);
      }
    }
    mesh = std::move(kept);
  }
  return converted(std::move(level), map12().level().game_frame());
}

// The least piece of MAP12 that has floor for `npcs`.
LevelData piece_for(std::size_t npcs) {
  float low = 1;
  float high = 256;
  while (high - low > 0.1F) {
    const float reach = (low + high) / 2;
    const double area = SurveyedLevel(middle_of_map12(reach)).floor.area();
    (area < npcs * StandardMix::kFloorPerNpc ? low : high) = reach;
  }
  return middle_of_map12(high);
}

struct Footprint {
  double level;  // Bytes that the server grew by.
  double crowd;
};

// A first crowd may move into memory that the level's build gave back, so a second joins it, in
// another world, and the larger counts.
Footprint measure_footprint(std::size_t npcs) {
  Server server;
  const auto resident = [&] {
    return static_cast<double>(server.client.server_info().resident_bytes());
  };
  const StandardMix start(map12().scene, map12().floor, {.npcs = npcs});
  const double empty = resident();
  ScratchWorld scratch(server.client, "memory", start.level_copies(map12().level()), start.world());
  Footprint footprint{.level = resident() - empty};
  TickStream stream(server.client);
  v1::TickResponse response;
  for (const std::string& world : {scratch.name(), scratch.add_world(start.world())}) {
    const double before = resident();
    StandardMix mix = start;
    for (int i = 0; i < 5 * kTicksASecond; ++i) {
      stream.tick(mix.next_request(world), response);
      mix.take(response);
    }
    footprint.crowd = std::max(footprint.crowd, resident() - before);
  }
  note(fmt::format("{} NPCs, after five seconds", npcs),
       fmt::format("{:.1f} MB, and {:.1f} MB for {} × the level", footprint.crowd / 1e6,
                   footprint.level / 1e6, start.copies()));
  return footprint;
}

}  // namespace

void steady_rate() {
  for (const std::size_t npcs : {kStandardNpcs, 3 * kStandardNpcs}) {
    const TickTally ticks = Host(map12(), 1, npcs).play(10);
    const double p50 = percentile(ticks.latencies_ms, 50);
    const double p99 = percentile(ticks.latencies_ms, 99);
    note(fmt::format("{} NPCs for ten seconds", npcs),
         fmt::format("p50 {:.2f} ms, p99 {:.2f} ms; {} late, {} unsent{}", p50, p99, ticks.late,
                     ticks.unsent, ticks.deferred > 0 ? ", WITH WORK DEFERRED" : ""));
    report("  p99 over p50", p99 / p50, Aim::kAtMost, 1.5);
    if (npcs > kStandardNpcs) report("  p99", p99, Aim::kAtMost, 33, " ms");
  }
}

void npc_memory() {
  const Footprint few = measure_footprint(npcs_on_one_copy());
  const Footprint many = measure_footprint(10 * npcs_on_one_copy());
  report("Memory for each NPC, the level aside", many.crowd / (10 * npcs_on_one_copy()) / 1000,
         Aim::kAtMost, 1.5, " KB");
  report("Ten times the NPCs, the level aside", many.crowd / few.crowd, Aim::kAtMost, 11);
  report("Ten times the NPCs, with their level",
         (many.crowd + many.level) / (few.crowd + few.level), Aim::kAtMost, 11);
}

void idle_server() {
  // HTTP is on, as it is by default.
  Server server({"--http", "127.0.0.1:0"});
  const Game game(server, kStandardNpcs);
  const double before = cpu_seconds(server.process.pid());
  const double seconds = seconds_for([] { std::this_thread::sleep_for(std::chrono::seconds(10)); });
  const double used = cpu_seconds(server.process.pid()) - before;
  note("Holding 10,000 NPCs and an open stream",
       fmt::format("{:.1f} ms of CPU in {:.0f} s", used * 1e3, seconds));
  report("Share of a core", 100 * used / seconds, Aim::kAtMost, 1, "%");
}

// On the whole map, 250 NPCs would be spread thin and have little to do. So both sides play on
// forty copies of a piece of it, and differ only in how many worlds those make.
void many_worlds() {
  constexpr std::size_t kWorlds = 40;
  const SurveyedLevel piece(piece_for(kStandardNpcs / kWorlds));
  note("A piece of MAP12", fmt::format("{} triangles, {:.0f} m² of floor",
                                       piece.level().extent().triangles, piece.floor.area()));
  struct Side {
    void play() {
      const double before = cpu_seconds(host.server.process.pid());
      const TickTally ticks = host.play(2);
      const double periods = static_cast<double>(ticks.answered()) / worlds;
      cpu_ms.push_back(1000 * (cpu_seconds(host.server.process.pid()) - before) / periods);
      traces.push_back(ticks.traces / periods);
    }
    void describe(const char* what) const {
      note(what, fmt::format("{:.2f} ms of the server's CPU and {:.0f} traces a period",
                             median(cpu_ms), median(traces)));
    }

    std::size_t worlds;
    Host host;
    std::vector<double> cpu_ms;
    std::vector<double> traces;
  };
  Side one{1, Host(piece, 1, kStandardNpcs)};
  Side forty{kWorlds, Host(piece, kWorlds, kStandardNpcs / kWorlds)};
  for (int round = 0; round < 3; ++round) {
    one.play();
    forty.play();
  }
  one.describe("One world of 10,000 NPCs");
  forty.describe("Forty of 250");
  const double cpu = median(forty.cpu_ms) / median(one.cpu_ms);
  report("CPU", cpu, Aim::kAtMost, 1.5);
  // In one world, NPCs also look at those in the next copy.
  report("CPU for each trace", cpu * median(one.traces) / median(forty.traces), Aim::kAtMost, 1.5);
}

}  // namespace wary::bench
