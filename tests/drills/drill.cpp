#include "tests/drills/drill.h"

#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "service/base/refusal.h"
#include "service/tools/client/client.h"
#include "service/wire/level_chunks.h"

namespace wary::drill {
namespace {

int misses = 0;

void print(const std::string& name, double value, const char* unit, const std::string& remark) {
  const int digits = value == std::floor(value) || value >= 100 ? 0 : 2;
  std::printf("  %-52s %10.*f %-5s %s\n", name.c_str(), digits, value, unit, remark.c_str());
  std::fflush(stdout);
}

std::string verdict(const char* bound, double target, bool met) {
  misses += met ? 0 : 1;
  return std::string(bound) + " " + number_text(std::round(100 * target) / 100) +
         (met ? "" : "  MISSED");
}

// Spread evenly, whatever the ids.
Vec3 place_of(std::uint64_t id, float width, int tick) {
  const auto along = [&](double step) {
    return static_cast<float>(std::fmod(id * step, 1.0) - 0.5) * width;
  };
  const float turn = 0.1F * tick + static_cast<float>(id % 63);
  return Vec3(along(0.7548776662), 0, along(0.5698402910)) +
         Vec3(std::cos(turn), 0, std::sin(turn)) * std::min(width, 1.0F);
}

}  // namespace

Stage::Stage(const std::vector<std::string>& flags) : process_(flags, WARY_PROGRAM) {
  Client(address()).upload_level("yard", test::yard());
}

v1::ServerInfo Stage::info() const { return Client(address()).server_info(); }

std::size_t Stage::count_in_proc(const char* folder) const {
  const std::filesystem::directory_iterator files("/proc/" + std::to_string(process_.pid()) + "/" +
                                                  folder);
  return std::distance(begin(files), end(files));
}

void Stage::create_world(const std::string& name) const {
  Client(address()).create_world(Text("name: '" + name + R"(' level: 'yard' replace: true
      profiles {name: 'npc' perceptions [{surroundings {}}, {sight {}}]}
      profiles {name: 'keen' perceptions [{surroundings {}}, {sight {}}, {tracking {}},
                                          {hearing {}}, {damage_taken {}}]})"));
}

void Stage::delete_world(const std::string& name) const { Client(address()).delete_world(name); }

void Crowd::add_spawn(std::uint64_t id, v1::TickRequest& request) const {
  const bool is_player = id % 20 == 0;
  v1::Spawn& spawn = *request.add_spawns();
  spawn.set_id(id);
  spawn.set_team(is_player ? 1 : 0);
  spawn.set_profile(is_player ? "" : profile);
  wire::write_vec(place_of(id, width, 0), *spawn.mutable_position());
  if (id % 5 != 1) return;
  v1::Order& order = *request.add_orders();
  order.set_npc(id);
  order.mutable_flee()->set_known_enemies(true);
}

v1::TickRequest Crowd::arrival() const {
  v1::TickRequest request;
  request.set_world(world);
  for (int id = 0; id < count; ++id) add_spawn(id, request);
  return request;
}

v1::TickRequest Crowd::poses(int tick, std::uint64_t first) const {
  v1::TickRequest request;
  request.set_world(world);
  request.set_time(tick / 30.0);
  for (std::uint64_t id = first; id < first + count; ++id) {
    request.mutable_poses()->add_ids(id);
    test::add_xyz(request.mutable_poses()->mutable_positions(), place_of(id, width, tick));
  }
  return request;
}

void heading(const std::string& text) { std::printf("%s\n", text.c_str()); }

void figure(const std::string& name, double value, const char* unit) {
  print(name, value, unit, "");
}

void at_most(const std::string& name, double value, const char* unit, double target) {
  print(name, value, unit, verdict("at most", target, value <= target));
}

void at_least(const std::string& name, double value, const char* unit, double target) {
  print(name, value, unit, verdict("at least", target, value >= target));
}

}  // namespace wary::drill

int main(int argc, char** argv) try {
  namespace drill = wary::drill;
  const std::string name = argc > 1 ? argv[1] : "";
  const bool timed = argc == 4 && std::string(argv[2]) == "--seconds";
  const double seconds = timed ? std::strtod(argv[3], nullptr) : name == "churn" ? 600 : 10;
  const bool understood = argc == 2 || (timed && seconds >= 1 && seconds <= 86'400);
  if (understood && name == "overload") {
    drill::overload(seconds);
  } else if (understood && name == "churn") {
    drill::churn(seconds);
  } else if (argc == 2 && name == "memory") {
    drill::memory();
  } else {
    std::fputs("usage: wary_drills overload [--seconds 10] | churn [--seconds 600] | memory\n",
               stderr);
    return 2;
  }
  return drill::misses == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "wary_drills: %s\n", error.what());
  return 1;
}
