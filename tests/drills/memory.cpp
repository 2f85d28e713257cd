// The account of memory against what the process really holds, for each kind of thing in it.
#include <cmath>
#include <thread>

#include "service/tools/client/client.h"
#include "tests/drills/drill.h"

namespace wary::drill {
namespace {

// What a server keeps of its first large calls, however they end: threads, buffers and code.
constexpr double kWarmingMiB = 24;

// `pieces` patches of rolling ground side by side, each `cells` metres square.
LevelData hills(int pieces, std::uint32_t cells, bool as_parts) {
  LevelData level;
  const int across = static_cast<int>(std::ceil(std::sqrt(pieces)));
  for (int piece = 0; piece < pieces; ++piece) {
    const std::string name = "patch " + std::to_string(piece);
    Mesh& mesh = level.meshes.emplace_back(Mesh{.name = name, .prefab = as_parts});
    const Vec3 corner = Vec3(piece % across, 0, piece / across) * static_cast<float>(cells);
    for (std::uint32_t vertex = 0, row = cells + 1; vertex < row * row; ++vertex) {
      const Vec3 flat = corner + Vec3(vertex % row, 0, vertex / row);
      mesh.vertices.push_back(flat + kUp * (3 * std::sin(flat.x / 3) * std::sin(flat.z / 4)));
      if (vertex % row == cells || vertex / row == cells) continue;
      mesh.indices.insert(mesh.indices.end(), {vertex, vertex + row, vertex + 1, vertex + 1,
                                               vertex + row, vertex + row + 1});
    }
    if (as_parts) level.parts.push_back({name, name});
  }
  return level;
}

// Once the server has had its moment to return what is free.
v1::ServerInfo settled(const Stage& stage) {
  std::this_thread::sleep_until(after(2));
  return stage.info();
}

// `fill` makes the world "w", and may upload the level "l".
void compare(const std::string& title, const std::function<void(const Stage&, Client&)>& fill) {
  heading(title);
  const Stage stage;
  Client client(stage.address());
  const v1::ServerInfo empty = stage.info();
  const auto more = [&](std::uint64_t resident) {
    return (1.0 * resident - empty.resident_bytes()) / kMiB;
  };
  fill(stage, client);
  const v1::ServerInfo full = settled(stage);
  const double accounted = (full.accounted_bytes() - empty.accounted_bytes()) / kMiB;
  figure("accounted", accounted, "MiB");
  at_most("resident", more(full.resident_bytes()), "MiB", accounted + kWarmingMiB);
  figure("resident at its peak", more(full.peak_resident_bytes()), "MiB");
  client.delete_world("w");
  if (client.list_levels().levels_size() > 1) client.delete_level("l");
  at_most("resident once it has been deleted", more(settled(stage).resident_bytes()), "MiB",
          kWarmingMiB);
}

auto level_of(int pieces, std::uint32_t cells, bool as_parts, const std::string& profiles = "") {
  return [=](const Stage& /*stage*/, Client& client) {
    client.upload_level("l", hills(pieces, cells, as_parts));
    client.create_world(Text("name: 'w' level: 'l' " + profiles));
  };
}

auto crowd_of(int count, float width, const char* profile, int noises) {
  return [=](const Stage& stage, Client& client) {
    const Crowd crowd{"w", count, width, profile};
    stage.create_world(crowd.world);
    TickStream stream(client);
    v1::TickResponse reply;
    stream.tick(crowd.arrival(), reply);
    for (int tick = 1; tick <= 4; ++tick) {
      v1::TickRequest request = crowd.poses(tick);
      for (int noise = 0; noise < noises; ++noise) {
        *request.add_noises() = Text("position {} range: 100").as<v1::Noise>();
      }
      stream.tick(request, reply);
    }
  };
}

}  // namespace

void memory() {
  compare("A level of 2,000,000 triangles", level_of(1, 1000, false));
  compare("The same, uploaded six times", [](const Stage& stage, Client& client) {
    for (int i = 0; i < 5; ++i) {
      client.upload_level("l", hills(1, 1000, false));
      client.delete_level("l");
    }
    level_of(1, 1000, false)(stage, client);
  });
  compare("A level of 50,000 meshes", level_of(50'000, 1, false));
  compare("A level of 10,000 prefabs, and a world with a part of each", level_of(10'000, 2, true));
  compare("A level 250 m square and its navmesh",
          level_of(1, 250, false, "profiles {name: 'p' navmesh: true}"));
  compare("100,000 entities with no senses", crowd_of(100'000, 95, "", 0));
  compare("150,000 NPCs with 25 square metres each", crowd_of(150'000, 1936, "npc", 0));
  compare("10,000 NPCs with a square metre each", crowd_of(10'000, 98, "npc", 0));
  compare("10,000 NPCs on one point", crowd_of(10'000, 0, "npc", 0));
  compare("2,000 NPCs with every sense, and 256 noises a tick", crowd_of(2000, 50, "keen", 256));
}

}  // namespace wary::drill
