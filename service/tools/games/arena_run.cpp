// One run of the arena: a game of two entities, which takes every move that it is advised.
#include "geometry/walk/fly.h"
#include "jobs/senses/eye.h"
#include "service/tools/games/arena.h"

namespace wary {
namespace {

constexpr EntityId kNpc = 0;
constexpr EntityId kThreat = 1;
constexpr double kHz = 30;
constexpr float kHunterPace = 0.9F;
constexpr float kTouch = 0.05F;  // Metres between two bodies.
constexpr float kCrumb = 0.3F;   // Metres between the points of a trail.

std::vector<Profile> profiles(Planner planner, bool flyers) {
  const Body body{.flies = flyers};
  Profile npc{.name = "npc", .body = body, .flee = {.planner = planner}};
  npc.navmesh = planner == Planner::kEscape;
  if (planner != Planner::kStraight) npc.flee.corners = CornerSearch{};
  // The hunter turns on the spot, so it loses nothing at corners.
  Profile threat{.name = "threat", .body = body, .navmesh = true};
  threat.body.speed *= kHunterPace;
  threat.steering = {.angle_limit = 0, .pitch_limit = 0, .arrive_distance = 0};
  return {npc, threat};
}

// Notices a body that keeps within a metre of one spot for two seconds.
class Loitering {
 public:
  bool at(Vec3 feet, double now, bool excused) {
    if (excused || glm::distance(feet, anchor_) > 1) {
      anchor_ = feet;
      since_ = now;
    }
    return now - since_ >= 2;
  }

 private:
  Vec3 anchor_{kInfinity};
  double since_ = 0;
};

// Flyers have no navmesh. The hunter flies straight at the NPC when it can, and otherwise at the
// newest point of the NPC's trail that it can, so it cuts every corner.
Vec3 pursue(Tracer& tracer, Vec3 hunter, Vec3 npc, std::span<const Vec3> trail,
            std::size_t& crumb) {
  const auto reaches = [&](Vec3 spot) {
    return fly(tracer, capsule_of(Body()), hunter, spot - hunter).complete;
  };
  if (reaches(npc)) {
    crumb = trail.size() - 1;
    return npc;
  }
  while (crumb + 1 < trail.size() &&
         (reaches(trail[crumb + 1]) || glm::distance(hunter, trail[crumb]) < kCrumb))
    ++crumb;
  return trail[crumb];
}

bool touches(Tracer& tracer, Vec3 a, Vec3 b) {
  const Body body;
  const Vec3 waist = kUp * (body.height / 2);
  return glm::length(horizontal(a - b)) <= 2 * body.radius + kTouch &&
         std::abs(a.y - b.y) <= body.height + kTouch &&
         !tracer.blocked({a + waist, b + waist}, Channel::kMovement);
}

void extend(std::vector<Vec3>& trail, Vec3 feet) {
  if (trail.empty() || glm::distance(trail.back(), feet) >= kCrumb) trail.push_back(feet);
}

void judge(const Oracle& oracle, const Body& body, Vec3 from, const Move& move, ArenaRun& run) {
  const auto drop = body.flies ? std::nullopt : std::optional(body.drop_height);
  if (move.position != from &&
      oracle.fault_in_step(capsule_of(body), {from, move.position}, drop)) {
    ++run.violations;
  }
  const bool cornered = move.state == MoveState::kCornered;
  run.cornered = run.cornered || cornered;
  run.gave_up = run.gave_up || (cornered && move.route == RouteStatus::kObstructed);
  run.fallback_ticks += move.route > RouteStatus::kPartial;
  ++run.ticks;
}

}  // namespace

ArenaRun Arena::play_run(Planner planner, std::size_t start, Foe foe) const {
  const bool hunt = foe == Foe::kHunter;
  const Body body{.flies = options_.flyers};
  Simulation world({level_, profiles(planner, body.flies), {}, options_.seed + start, {}, tiles_});
  Tracer tracer(world.scene());
  std::array feet{starts_[start].npc, starts_[start].threat};
  const Vec3 toward = direction_or(horizontal(feet[kThreat] - feet[kNpc]), {1, 0, 0});

  TickInput input;
  input.spawns = {{0, {kNpc, "npc", 1, feet[kNpc], toward}},
                  {1, {kThreat, "threat", 2, feet[kThreat], -toward}}};
  input.orders = {{0, {kNpc, Flee{{kThreat}}}}};

  ArenaRun run;
  std::array<Loitering, 2> loitering;
  std::size_t crumb = 0;
  int groping_until = 0;  // Where a path falls short, the hunter tries the rest without one.
  const double ticks = (hunt ? ArenaRun::kHuntSeconds : ArenaRun::kWatchSeconds) * kHz;
  for (int tick = 0; tick <= ticks && !run.caught; ++tick) {
    extend(run.npc_trail, feet[kNpc]);
    extend(run.threat_trail, feet[kThreat]);
    if (hunt && body.flies) {
      const Vec3 goal = pursue(tracer, feet[kThreat], feet[kNpc], run.npc_trail, crumb);
      input.orders.push_back({1, {kThreat, MoveTo{goal, false}}});
    } else if (hunt) {
      input.orders.push_back(
          {1, {kThreat, Chase{.entity = kNpc, .find_path = tick >= groping_until}}});
    }
    const double now = input.time = tick / kHz;
    const TickOutput& output = world.tick(input);
    input = {};
    for (std::size_t row = 0; row < output.moves.size(); ++row) {
      const Move move = output.moves[row];
      const bool resting = move.state == MoveState::kHidden || move.state == MoveState::kCornered;
      (move.id == kNpc ? run.stuck : run.hunter_stalled) |=
          loitering[move.id].at(move.position, now, resting);
      if (move.id == kNpc) judge(oracle_, body, feet[kNpc], move, run);
      if (move.state == MoveState::kBlocked && move.route == RouteStatus::kPartial)
        groping_until = tick + 2 * kHz;
      feet[move.id] = move.position;
      input.poses.add(move.id, move.position, move.facing);
    }
    run.caught = hunt && touches(tracer, feet[kNpc], feet[kThreat]);
    if (!hunt && tick > 0 &&
        !is_hidden(tracer, feet[kThreat] + kUp * body.eye_height, body, feet[kNpc])) {
      run.exposed_seconds += 1 / kHz;
    }
  }
  run.npc_trail.push_back(feet[kNpc]);
  run.threat_trail.push_back(feet[kThreat]);
  return run;
}

}  // namespace wary
