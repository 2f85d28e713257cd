#include "service/tools/games/crowd_run.h"

#include <chrono>
#include <deque>
#include <numeric>

#include "jobs/steering/locomotion.h"
#include "jobs/tick/simulation.h"

namespace wary {
namespace {

constexpr float kLeastMove = 0.05F;  // Of its speed. Less has no direction to the eye.
constexpr float kNearThePlayer = 8;  // Metres, as are these.
constexpr float kQueueGap = 0.75F;
constexpr float kAtItsGoal = 1.05F;
constexpr float kCrumb = 0.15F;

// Seen from above, between their surfaces. Infinite if they are on different floors.
float gap_between(const Body& a, Vec3 a_feet, const Body& b, Vec3 b_feet) {
  if (a_feet.y - b_feet.y >= b.height || b_feet.y - a_feet.y >= a.height) return kInfinity;
  return glm::distance(flat(a_feet), flat(b_feet)) - a.radius - b.radius;
}

// As a game's own character would.
Vec3 move_itself(Tracer& tracer, const Body& body, Vec3 feet, Vec3 offset) {
  const Locomotion legs(tracer, body);
  const Advance advance = legs.move(feet, offset);
  return advance.complete ? advance.feet : legs.shuffle(feet, offset);
}

TickInput first_tick(const CrowdScene& scene) {
  TickInput input;
  const EntityId player = scene.npcs.size();
  if (scene.is_a_chase) input.spawns.push_back({0, {player, "", 2, scene.npcs[0].goal}});
  for (EntityId id = 0; id < scene.npcs.size(); ++id) {
    const CrowdScene::Npc& npc = scene.npcs[id];
    const Vec3 facing = direction_or(horizontal(npc.goal - npc.start), {1, 0, 0});
    if (id == 0 || npc.body != scene.npcs[id - 1].body)
      input.profiles.push_back({0, {std::to_string(id), npc.body}});
    input.spawns.push_back({0, {id, input.profiles.back().value.name, 1, npc.start, facing}});
    Order& order = input.orders.emplace_back().value;
    order.npc = id;
    order.kind = MoveTo{npc.goal};
    if (scene.is_a_chase) order.kind = Chase{player};
  }
  return input;
}

}  // namespace

CrowdJudge::CrowdJudge(const CrowdScene& scene, double hz)
    : scene_(scene),
      hz_(hz),
      oracle_(scene.level->data()),
      last_move_(scene.npcs.size()),
      is_through_(scene.npcs.size()),
      is_waiting_(scene.npcs.size()) {
  for (const CrowdScene::Npc& npc : scene.npcs) {
    last_feet_.push_back(npc.start);
    trails.push_back({npc.start});
  }
}

double CrowdJudge::reversals() const {
  return reversals_ * hz_ / std::max<std::size_t>(ticks_ * trails.size(), 1);
}

void CrowdJudge::measure_gaps(std::span<const Vec3> feet) {
  for (std::size_t i = 0; i < feet.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Body& a = scene_.npcs[i].body;
      const Body& b = scene_.npcs[j].body;
      if (std::abs(feet[i].x - feet[j].x) > 2 * (a.radius + b.radius)) continue;
      least_gap =
          std::min(least_gap, 1 + gap_between(a, feet[i], b, feet[j]) / (a.radius + b.radius));
    }
  }
}

std::size_t CrowdJudge::count_queued(std::span<const Vec3> feet) const {
  std::vector<std::size_t> order(feet.size());
  std::iota(order.begin(), order.end(), 0);
  auto end = std::partition(order.begin(), order.end(), [&](std::size_t i) {
    return glm::distance(feet[i], scene_.npcs[i].goal) <= kNearThePlayer;
  });
  for (auto next = order.begin(); next != end; ++next) {
    end = std::partition(end, order.end(), [&](std::size_t i) {
      return is_waiting_[i] && gap_between(scene_.npcs[i].body, feet[i], scene_.npcs[*next].body,
                                           feet[*next]) <= kQueueGap;
    });
  }
  return end - order.begin();
}

void CrowdJudge::see(std::span<const Vec3> feet) {
  for (std::size_t i = 0; i < feet.size(); ++i) {
    const auto& [start, goal, body] = scene_.npcs[i];
    const Vec3 from = std::exchange(last_feet_[i], feet[i]);
    is_waiting_[i] = ticks_ > hz_ && glm::distance(from, feet[i]) * hz_ < body.speed / 4;
    if (from == feet[i]) continue;
    violations +=
        oracle_.fault_in_step(capsule_of(body), {from, feet[i]}, body.drop_height) ? 1 : 0;
    if (glm::distance(trails[i].back(), feet[i]) >= kCrumb) trails[i].push_back(feet[i]);
    const Vec3 move = horizontal(feet[i] - from);
    if (glm::length(move) * hz_ >= kLeastMove * body.speed) {
      reversals_ += glm::dot(move, std::exchange(last_move_[i], move)) < 0 ? 1 : 0;
    }
    const bool is_there = scene_.finish_line
                              ? (goal.x > start.x ? feet[i].x : -feet[i].x) > *scene_.finish_line
                              : glm::distance(feet[i], goal) <= kAtItsGoal;
    if (is_there) is_through_[i] = true;
  }
  measure_gaps(feet);
  through = scene_.is_a_chase ? count_queued(feet) : std::ranges::count(is_through_, true);
  if (through < scene_.needed()) {
    seconds.reset();
  } else if (!seconds) {
    seconds = ticks_ / hz_;
  }
  ++ticks_;
}

CrowdRun play_crowd(const CrowdScene& scene, const CrowdGame& game) {
  CrowdRun run{{scene, game.hz}};
  Simulation world({scene.level});
  Tracer tracer(world.scene());
  std::vector<Vec3> feet;
  feet.reserve(scene.npcs.size());
  for (const CrowdScene::Npc& npc : scene.npcs) feet.push_back(npc.start);
  std::deque<std::vector<Vec3>> velocities(game.lag.value_or(0), std::vector<Vec3>(feet.size()));

  TickInput input = first_tick(scene);
  for (int tick = 0; tick <= scene.seconds * game.hz && !run.judge.is_over(); ++tick) {
    input.time = tick / game.hz;
    const auto start = std::chrono::steady_clock::now();
    const Moves& moves = world.tick(input).moves;
    if (input.time >= 1) {
      run.tick_seconds +=
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
      ++run.ticks;
    }
    input = {};
    velocities.push_back(moves.velocities);
    for (std::size_t row = 0; row < moves.size(); ++row) {
      const EntityId id = moves.ids[row];
      const Vec3 offset = velocities.front()[row] / static_cast<float>(game.hz);
      feet[id] = game.lag ? move_itself(tracer, scene.npcs[id].body, feet[id], offset)
                          : moves.positions[row];
      input.poses.add(id, feet[id], moves.facings[row]);
    }
    velocities.pop_front();
    run.judge.see(feet);
  }
  return run;
}

}  // namespace wary
