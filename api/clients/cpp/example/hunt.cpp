// A hunter walks across a yard, and a deer hides from him. Start `wary serve`, then run:
//
//   hunt [ADDRESS] [SECONDS]
//
// Restart the server meanwhile, and the hunt goes on.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include <wary/client.h>

namespace {

constexpr wary::Id kDeer = 1;
constexpr wary::Id kHunter = 2;
constexpr int kFramesASecond = 30;

wary::World yard() {
  const wary::Mesh floor{.name = "floor",
                         .vertices = {{-50, 0, -50}, {50, 0, -50}, {50, 0, 50}, {-50, 0, 50}},
                         .indices = {0, 1, 2, 0, 2, 3}};
  const wary::Mesh wall{.name = "wall",
                        .vertices = {{-1, 0, 2}, {-1, 0, 8}, {-1, 3, 8}, {-1, 3, 2}},
                        .indices = {0, 1, 2, 0, 2, 3}};
  const wary::Profile deer{.name = "deer",
                           .body = {.speed = 7},
                           .perceptions = {{wary::Sight{.range = 20, .field_of_view = 300}}},
                           .flee = {.corners = wary::CornerSearch{}}};
  return {.name = "hunt",
          .level = {.name = "hunt yard", .frame = wary::kGodot, .meshes = {floor, wall}},
          .profiles = {deer}};
}

// The game's own state. Wary only advises.
struct Game {
  wary::Vec3 deer{0, 0, 0};
  wary::Vec3 deer_facing{-1, 0, 0};
  wary::MoveState deer_state = wary::MoveState::kNoTarget;
  wary::Vec3 hunter{-18, 0, 0};
};

void take_in(const wary::News& news, Game& game) {
  for (const wary::Move& move : news.moves) {
    if (move.state == wary::MoveState::kHidden && move.state != game.deer_state) {
      std::printf("The deer hides at %.1f, %.1f.\n", move.position.x, move.position.z);
    }
    game.deer = move.position;
    game.deer_facing = move.facing;
    game.deer_state = move.state;
  }
  for (const wary::Change& change : news.changes) {
    if (change.kind == wary::ChangeKind::kGained) std::puts("The deer sees the hunter.");
    if (change.kind == wary::ChangeKind::kLost) std::puts("The deer loses sight of him.");
  }
  for (const wary::Rejection& rejection : news.rejected) {
    std::printf("Rejected in %s: %s\n", rejection.field.c_str(), rejection.reason.c_str());
  }
  if (news.restored) std::puts("The world is restored.");
}

}  // namespace

int main(int argc, char** argv) {
  wary::Options options;
  if (argc > 1) options.address = argv[1];
  if (const char* token = std::getenv("WARY_TOKEN")) options.token = token;
  const double seconds = argc > 2 ? std::strtod(argv[2], nullptr) : 10;

  Game game;
  wary::Client client(options, yard());
  client.spawn({.id = kDeer, .profile = "deer", .position = game.deer, .facing = game.deer_facing});
  client.spawn({.id = kHunter, .team = 1, .position = game.hunter});
  client.order(kDeer, wary::Flee{.known_enemies = true});
  client.raycast({.rays = {{{-18, 1, 5}, {20, 1, 5}}}}, [](const wary::Answer<wary::Hit>& answer) {
    for (const wary::Hit& hit : answer.rows) {
      std::printf("A shot would hit the %s after %.0f m.\n", hit.mesh.c_str(), hit.distance);
    }
  });

  wary::State state = wary::State::kConnecting;
  for (int frame = 0; frame < seconds * kFramesASecond; ++frame) {
    take_in(client.poll(), game);
    game.hunter.x += 2.0F / kFramesASecond;
    client.pose(kDeer, game.deer, game.deer_facing);
    client.pose(kHunter, game.hunter);
    client.tick(static_cast<double>(frame) / kFramesASecond);

    if (const wary::Status status = client.status(); status.state != state) {
      state = status.state;
      std::printf("[%s] %s\n", to_string(state), status.error.message.c_str());
    }
    std::this_thread::sleep_for(std::chrono::microseconds(1'000'000 / kFramesASecond));
  }

  if (!client.wait(10)) {
    std::printf("No answer: %s\n", client.status().error.message.c_str());
    return 1;
  }
  take_in(client.poll(), game);
  std::printf("The deer has %zu enemies in sight.\n", client.current(kDeer, "sight").size());
}
