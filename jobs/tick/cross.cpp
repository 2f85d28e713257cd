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
  const bool is_there = ahead != nullptr && footwork && footwork->ground().navmesh().has(*ahead);

  if (Crossing* crossing = mover.crossing.get()) {
    const bool is_on_its_route = ahead != nullptr && *ahead == crossing->passage();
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
      if (is_there) survey(*crossing, footwork->ground().navmesh(), mover);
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
    survey(*mover.crossing, footwork->ground().navmesh(), mover);
  }
  return false;
}

}  // namespace wary
