// Movers at doors, links and jumps: when each begins and ends.
#include "jobs/tick/phases.h"

namespace wary {
namespace {

using Verdict = Crossing::Verdict;
using Stage = Crossing::Stage;

constexpr float kRightOfWay = 1.5F;  // Seconds, for one who has just come off.

void finish(Mover& mover, const Npc& npc, Verdict verdict, bool is_on_its_route) {
  if (mover.crossing->has_its_body()) {
    mover.pilot.face(npc.world.entities.facing[npc.slot]);
    // Those who wait there make way for it.
    mover.manners = {.goal = mover.manners.goal,
                     .lent_for = kRightOfWay,
                     .lent_by = npc.world.entities.id[npc.slot]};
    mover.lag = {};
    if (verdict == Verdict::kThrough && is_on_its_route) {
      mover.order->crossed(true);
    } else {
      mover.order->restart(npc.world.entities.facing[npc.slot]);
    }
  }
  mover.crossing.reset();
}

// A new route may meet the door that it waits at a step to one side.
bool is_the_same(const Passage& ahead, const Passage& begun, const Npc& npc) {
  return ahead == begun || (ahead.kind == Passage::Kind::kDoor && ahead.name == begun.name &&
                            Crossing::may_begin(ahead, npc.body, npc.feet, true));
}

bool is_a_shut_door(const TickState& state, const Passage& passage) {
  if (passage.kind != Passage::Kind::kDoor) return false;
  const auto part = state.world.scene.find_part(*passage.name);
  return part && state.navigation.furniture().is_a_shut_door(*part);
}

// What its turn depends on, as the ground and its route are now.
void survey(Crossing& crossing, const Navmesh& navmesh, const Mover& mover) {
  if (crossing.stage() != Stage::kInLine) return;
  crossing.landings =
      landings_along(navmesh, mover.order->status().corners_left, mover.manners.goal);
  crossing.leaves_a_landing =
      !crossing.landings.empty() && is_on_a_landing(navmesh, crossing.passage().start);
}

}  // namespace

bool mind_crossing(TickState& state, Slot slot, Tracer& tracer) {
  Mover& mover = *state.movers[slot];
  const Passage* ahead = mover.order->status().passage;
  if (ahead == nullptr && !mover.crossing) return false;
  const Npc npc = mover.npc(state.world, slot);
  std::optional<Footwork> footwork = state.navigation.footwork(npc.body, mover.foothold);
  const bool is_there =
      ahead != nullptr && (npc.body.flies ? is_a_shut_door(state, *ahead)
                                          : footwork && footwork->ground().navmesh().has(*ahead));

  if (Crossing* crossing = mover.crossing.get()) {
    const bool is_on_its_route = ahead != nullptr && is_the_same(*ahead, crossing->passage(), npc);
    const bool is_on_the_ground = footwork && footwork->footing(state.world.scene, npc.feet);
    Verdict verdict = crossing->review(npc.body, npc.feet, is_on_the_ground);
    const bool is_under_way = crossing->state(npc.body) == MoveState::kCrossing;
    if (verdict != Verdict::kThrough && !is_under_way && !(is_on_its_route && is_there)) {
      mover.crossing.reset();
    } else if (verdict == Verdict::kThrough || verdict == Verdict::kAstray) {
      finish(mover, npc, verdict, is_on_its_route);
      return false;
    } else {
      if (verdict == Verdict::kInVain) mover.order->crossed(false);
      if (footwork) survey(*crossing, footwork->ground().navmesh(), mover);
      return is_under_way;
    }
  }
  if (!is_there) {
    if (ahead != nullptr && ahead->kind == Passage::Kind::kDoor) mover.order->crossed(true);
    return false;
  }
  const bool is_held = mover.manners.stuck_for > Manners::kAfterEffect;
  const Locomotion legs(tracer, npc.body, {}, footwork ? &*footwork : nullptr);
  if (Crossing::may_begin(*ahead, npc.body, npc.feet, is_held) &&
      (glm::distance(npc.feet, ahead->start) < npc.body.radius / 4 ||
       (footwork ? legs.is_on_course(npc.feet, ahead->start)
                 : legs.reaches(npc.feet, ahead->start)))) {
    mover.crossing = std::make_unique<Crossing>(*ahead, npc.feet);
    if (footwork) survey(*mover.crossing, footwork->ground().navmesh(), mover);
  }
  return false;
}

}  // namespace wary
