// Walkers at doors, links and jumps: when each begins and ends, and whose turn it is.
#include <map>

#include "jobs/tick/phases.h"
#include "jobs/world/neighbourhood.h"

namespace wary {
namespace {

using Verdict = Crossing::Verdict;
using Stage = Crossing::Stage;

void finish(Mover& mover, const Npc& npc, Verdict verdict, bool is_on_its_route) {
  if (mover.crossing->has_its_body()) {
    mover.pilot.face(npc.world.entities.facing[npc.slot]);
    mover.manners = {};
    mover.lag = {};
    if (verdict == Verdict::kThrough && is_on_its_route) {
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
  return !touching(world.index, spot + kUp * (body.height / 2), 0.8F * body.radius, 1, slot)
              .empty();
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

  struct Traffic {
    Vec3 start;            // Of the first.
    bool is_full = false;  // Nobody more may set off.
    bool is_held = false;  // Those on the way stand still.
  };
  std::map<Line, Traffic> lines;
  for (const Slot slot : crossers) {
    Crossing& crossing = *state.movers[slot]->crossing;
    const Passage& passage = crossing.passage();
    const Body& body = *entities.body[slot];
    if (crossing.stage() != Stage::kCarried && crossing.stage() != Stage::kInLine) continue;
    Traffic& line = lines.try_emplace(line_of(passage), Traffic{passage.start}).first->second;
    const bool goes_its_way =
        glm::distance(line.start, passage.start) <= glm::distance(line.start, passage.end);
    const auto is_kept_out = [&] {
      return crossing.gives_way(body, is_taken(state.world, slot, passage.end), state.seconds);
    };
    if (crossing.stage() == Stage::kCarried) {
      line.is_held = line.is_held || is_kept_out();
      crossing.hold(line.is_held);
    } else if (!line.is_full && !line.is_held && goes_its_way && !is_kept_out()) {
      crossing.set_off(body);
    }
    line.is_full =
        line.is_full || crossing.stage() == Stage::kInLine || !crossing.has_made_room(body);
  }
  std::ranges::sort(crossers);
}

}  // namespace wary
