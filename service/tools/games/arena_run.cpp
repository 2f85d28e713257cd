// One run of the arena: a game that takes every move that it is advised, and poses the threats.
#include "jobs/senses/eye.h"
#include "service/tools/games/arena.h"
#include "service/tools/games/hunter.h"

namespace wary {
namespace {

constexpr EntityId kNpc = 0;  // The threats come next.
constexpr double kHz = 30;
constexpr float kTouch = 0.05F;  // Metres between two bodies.
constexpr float kCrumb = 0.3F;   // Metres between the points of a trail.

Profile prey(Planner planner, bool flies) {
  Profile npc{.name = "npc", .body = {.flies = flies}, .flee = {.planner = planner}};
  npc.navmesh = planner == Planner::kEscape;
  if (planner != Planner::kStraight) npc.flee.corners = CornerSearch{};
  return npc;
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
  const Profile npc = prey(planner, options_.flyers);
  Profile threat{.name = "threat", .body = npc.body};
  threat.body.speed *= options_.pace;
  Simulation world({level_, {npc, threat}, {}, options_.seed + start, {}, tiles_});
  Tracer tracer(world.scene());
  const auto& [first_feet, first, second] = starts_[start];
  Vec3 feet = first_feet;
  std::vector<Hunter> hunters;
  hunters.emplace_back(ground_.navmesh(), threat.body, first,
                       options_.hunters == Hunters::kInterceptor);
  if (second && hunt) hunters.emplace_back(ground_.navmesh(), threat.body, *second, true);

  TickInput input;
  input.spawns = {{0, {kNpc, "npc", 1, feet, direction_or(horizontal(first - feet), {1, 0, 0})}}};
  Flee flee;
  for (const Hunter& hunter : hunters) {
    const std::uint32_t id = flee.entities.emplace_back(flee.entities.size() + 1);
    input.spawns.push_back({id, {id, "threat", 2, hunter.feet()}});
  }
  input.orders = {{0, {kNpc, flee}}};

  ArenaRun run;
  std::array<Loitering, 3> loitering;
  const double ticks = (hunt ? ArenaRun::kHuntSeconds : ArenaRun::kWatchSeconds) * kHz;
  for (int tick = 0; tick <= ticks && !run.caught; ++tick) {
    extend(run.npc_trail, feet);
    extend(run.threat_trail, hunters[0].feet());
    if (hunters.size() > 1) extend(run.second_threat_trail, hunters[1].feet());
    const double now = run.survived_seconds = input.time = tick / kHz;
    const Move move = world.tick(input).moves[0];
    input = {};
    const bool resting = move.state == MoveState::kHidden || move.state == MoveState::kCornered;
    run.stuck |= loitering[kNpc].at(move.position, now, resting);
    judge(oracle_, npc.body, feet, move, run);
    feet = move.position;
    input.poses.add(kNpc, feet, move.facing);
    if (tick == 0) continue;
    if (!hunt) {
      const bool hidden = is_hidden(tracer, first + kUp * npc.body.eye_height, npc.body, feet);
      run.exposed_seconds += hidden ? 0 : 1 / kHz;
      continue;
    }
    for (EntityId id = 1; Hunter & hunter : hunters) {
      hunter.hunt(tracer, feet, move.velocity, run.npc_trail, 1 / kHz);
      run.hunter_stalled |= loitering[id].at(hunter.feet(), now, false);
      run.caught |= touches(tracer, feet, hunter.feet());
      input.poses.add(id++, hunter.feet(), Vec3(0));
    }
  }
  run.npc_trail.push_back(feet);
  run.threat_trail.push_back(hunters[0].feet());
  if (hunters.size() > 1) run.second_threat_trail.push_back(hunters[1].feet());
  return run;
}

}  // namespace wary
