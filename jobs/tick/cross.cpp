// Walkers at doors, links and jumps: when each begins and ends, and whose turn it is.
#include <map>

#include "jobs/tick/phases.h"
#include "jobs/world/neighbourhood.h"

namespace wary {
namespace {

using Progress = Crossing::Progress;
using Stage = Crossing::Stage;

// Seconds in line, after which a body at the far end no longer holds it up.
constexpr float kLongestCourtesy = 2;

void finish(Mover& mover, const Npc& npc, Progress progress, bool is_on_its_route) {
  if (mover.crossing->has_its_body()) {
    mover.pilot.face(npc.world.entities.facing[npc.slot]);
    mover.manners = {};
    mover.lag = {};
    if (progress == Progress::kThrough && is_on_its_route) {
      mover.order->crossed(true);
    } else {
      mover.order->restart(npc.world.entities.facing[npc.slot]);
    }
  }
  mover.crossing.reset();
}

// Both ways along a link are one line. A jump has one for the spot that it leaves from.
using Line = std::pair<const std::string*, std::array<float, 3>>;

Line line_of(const Passage& passage) {
  const Vec3 spot = passage.name ? Vec3(0) : passage.start;
  return {passage.name.get(), {spot.x, spot.y, spot.z}};
}

bool is_taken(const World& world, Slot slot, Vec3 spot) {
  const Body& body = *world.entities.body[slot];
  return !touching(world.index, spot + kUp * (body.height / 2), body.radius, 1, slot).empty();
}

}  // namespace

bool mind_crossing(TickState& state, Slot slot, Tracer& tracer) {
  Mover& mover = *state.movers[slot];
  const Passage* ahead = mover.order->status().passage;
  if (ahead == nullptr && !mover.crossing) return false;
  const Npc npc = mover.npc(state.world, slot);
  std::optional<Footwork> footwork = state.navigation.footwork(npc.body, mover.foothold);
  const bool is_there = ahead != nullptr && footwork && footwork->ground().navmesh().has(*ahead);

  if (Crossing* crossing = mover.crossing.get()) {
    const bool is_on_its_route = ahead != nullptr && *ahead == crossing->passage();
    const bool is_on_the_ground = footwork && footwork->footing(state.world.scene, npc.feet);
    Progress progress = crossing->review(npc.body, npc.feet, is_on_the_ground);
    const bool is_under_way = crossing->state(npc.body) == MoveState::kCrossing;
    if (progress != Progress::kThrough && !is_under_way && !(is_on_its_route && is_there)) {
      mover.crossing.reset();
    } else if (progress == Progress::kThrough || progress == Progress::kAstray) {
      finish(mover, npc, progress, is_on_its_route);
      return false;
    } else {
      if (progress == Progress::kInVain) mover.order->crossed(false);
      return is_under_way;
    }
  }
  if (!is_there) {
    if (ahead != nullptr && ahead->kind == Passage::Kind::kDoor) mover.order->crossed(true);
    return false;
  }
  const bool is_held = mover.manners.stuck_for > Manners::kAfterEffect;
  const Locomotion legs(tracer, npc.body, {}, &*footwork);
  if (Crossing::may_begin(*ahead, npc.body, npc.feet, is_held) &&
      (glm::distance(npc.feet, ahead->start) < npc.body.radius / 4 ||
       legs.is_on_course(npc.feet, ahead->start))) {
    mover.crossing = std::make_unique<Crossing>(*ahead, npc.feet);
  }
  return false;
}

// Longest waiting first. One goes when those on the way have made room, and none is coming back.
void take_turns(TickState& state) {
  const Entities& entities = state.world.entities;
  std::vector<Slot>& crossers = state.crossers;
  crossers.clear();
  std::ranges::copy_if(state.unsettled_movers, std::back_inserter(crossers),
                       [&](Slot slot) { return state.movers[slot]->crossing != nullptr; });
  std::ranges::sort(crossers, {}, [&](Slot slot) {
    const Crossing& crossing = *state.movers[slot]->crossing;
    return std::tuple(crossing.stage() != Stage::kCarried, -crossing.seconds(), entities.id[slot]);
  });

  // Where those who may still take each line must start from. Infinite: nobody may.
  std::map<Line, Vec3> open_from;
  for (const Slot slot : crossers) {
    Crossing& crossing = *state.movers[slot]->crossing;
    const Passage& passage = crossing.passage();
    const Body& body = *entities.body[slot];
    if (crossing.stage() != Stage::kCarried && crossing.stage() != Stage::kInLine) continue;
    Vec3& start = open_from.try_emplace(line_of(passage), passage.start).first->second;
    const bool goes_its_way = glm::distance(start, passage.start) < glm::distance(start, passage.end);
    if (crossing.stage() == Stage::kInLine && goes_its_way &&
        (crossing.seconds() > kLongestCourtesy || !is_taken(state.world, slot, passage.end))) {
      crossing.set_off(body);
    }
    if (crossing.stage() != Stage::kCarried || !crossing.has_made_room(body)) start = Vec3(kInfinity);
  }
  std::ranges::sort(crossers);
}

}  // namespace wary
