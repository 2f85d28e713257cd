#include "tests/jobs/soak.h"

#include <sstream>

namespace wary::test {
namespace {

constexpr std::size_t kHz = 30;

std::vector<Profile> profiles(Planner planner) {
  const Steering avoiding{.avoidance = Avoidance{}};
  const FleeSettings hiding{.planner = planner, .corners = CornerSearch{}};
  return {
      {"walker", {}, {}, avoiding, hiding},
      {"slight", {.radius = 0.3F, .height = 1.2F, .eye_height = 1.1F, .speed = 5}, {}, {}, hiding},
      {.name = "plain", .flee = {.planner = planner}},
      {"flyer", {.flies = true}, {}, avoiding, hiding},
      {"hunter", {.speed = 3}, {}, avoiding}};
}

}  // namespace

Soak::Soak(LevelData level, unsigned seed, Planner planner)
    : game(level, profiles(planner), seed), level_(std::move(level)), oracle_(level_), dice_(seed) {
  game.tick_seconds = 1.0 / kHz;
  const Floor floor(game.simulation.scene());
  Tracer tracer(game.simulation.scene());
  wary::Dice places(seed);
  const std::vector<Profile> kinds = profiles(planner);
  for (EntityId id = 0; id < kFleers + kHunters; ++id) {
    const Profile& profile = id < kFleers ? kinds[std::array{0, 0, 1, 2, 3}[id % 5]] : kinds.back();
    Vec3 spot;
    do {
      spot = floor.spot(tracer, places).value();
    } while (oracle_.fault_in_step(capsule_of(profile.body), {spot, spot},
                                   profile.body.flies ? std::nullopt : std::optional(1.0F)));
    game.spawn(id, profile.name, id < kFleers ? 1 : 2, spot, dice_.heading());
    bodies_.push_back(profile.body);
  }
}

void Soak::give_orders() {
  const auto by_distance = [&](EntityId from, EntityId first, EntityId count) {
    std::vector<EntityId> ids(count);
    std::iota(ids.begin(), ids.end(), first);
    std::sort(ids.begin(), ids.end(), [&](EntityId a, EntityId b) {
      return glm::distance(game.position(a), game.position(from)) <
             glm::distance(game.position(b), game.position(from));
    });
    return ids;
  };
  for (EntityId id = 0; id < kFleers; ++id) {
    std::vector<EntityId> threats = by_distance(id, kFleers, kHunters);
    threats.resize(id % 3 == 0 ? 2 : 1);
    game.order(id, Flee{threats});
    if (dice_.one_in(50))
      game.add(&TickInput::damages, {.victim = id, .impulse = dice_.direction() * 8.0F});
  }
  for (EntityId id = kFleers; id < kFleers + kHunters; ++id) {
    // Each takes another quarry every few seconds.
    const EntityId quarry = by_distance(id, 0, kFleers)[(ticks_ / kHz / 4) % 6];
    game.order(id, Chase{.entity = quarry, .eight_way = id % 4 == 0});
  }
}

// The importer leaves doors disabled, which is open, and lifts at the top of their shafts.
void Soak::move_parts() {
  for (std::size_t i = 0; i < level_.parts.size(); ++i) {
    Part& part = level_.parts[i];
    if (part.name.starts_with("door")) {
      if ((ticks_ + 37 * i) % (5 * kHz) != 0) continue;
      part.enabled = dice_.one_in(3);
    } else {
      const Mesh& mesh = game.simulation.scene()
                             .level()
                             .meshes()[*game.simulation.scene().level().find_prefab(part.mesh)];
      part.transform.offset.y =
          mesh.bounds().size().y * (std::cos(static_cast<float>(ticks_) / kHz * 0.7F) - 1) / 2;
    }
    game.add(&TickInput::parts, {part.name, "", part.transform, part.enabled});
  }
  oracle_.place_parts(level_);
}

void Soak::judge(const Move& move, Vec3 from) {
  if (move.position == from) return;
  const Body& body = bodies_[move.id];
  const auto drop = body.flies ? std::nullopt : std::optional(body.drop_height);
  ++steps_judged;
  const auto fault = oracle_.fault_in_step(capsule_of(body), {from, move.position}, drop);
  // A door that shut on it, or a lift that rose into it, is not the step's doing. Any other bad
  // start was the last step's end, and has been counted.
  if (!fault || oracle_.fault_in_step(capsule_of(body), {from, from}, drop)) return;
  std::ostringstream text;
  text << "tick " << ticks_ << ", NPC " << move.id << ", " << from << " to " << move.position
       << ": " << *fault;
  faults.push_back(text.str());
}

void Soak::watch_progress(const Move& move) {
  const double now = *game.simulation.time();
  Anchor& anchor = anchors_.try_emplace(move.id, Anchor{move.position, now}).first->second;
  if (move.state == MoveState::kHidden || move.state == MoveState::kCornered ||
      move.state == MoveState::kArrived || move.state == MoveState::kDrifting ||
      glm::distance(anchor.spot, move.position) > 1) {
    anchor = {move.position, now};
  }
  if (now - anchor.since >= 2) stuck.try_emplace(move.id, ticks_);
}

void Soak::run(double seconds) {
  for (const auto end = ticks_ + static_cast<std::size_t>(seconds * kHz); ticks_ < end; ++ticks_) {
    if (ticks_ % kHz == 0) give_orders();
    move_parts();
    std::vector<Vec3> before;
    before.reserve(bodies_.size());
    for (EntityId id = 0; id < bodies_.size(); ++id) before.push_back(game.position(id));
    for (const Move& move : rows_of(game.tick().moves)) {
      judge(move, before[move.id]);
      if (move.id < kFleers) watch_progress(move);
    }
  }
}

}  // namespace wary::test
