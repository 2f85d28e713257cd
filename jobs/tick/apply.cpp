// The apply phase: the game's rows change the world.
#include "jobs/perception/damage.h"
#include "jobs/perception/reports.h"
#include "jobs/tick/rows.h"

namespace wary {
namespace {

using Code = Rejection::Code;

// Games list their entities in much the same order on every tick, which spares looking them up.
void apply_poses(TickState& state, const Rows<Pose>& poses) {
  constexpr std::size_t kLead = 16;
  const std::span<Entity> entities = state.world.entities();
  std::vector<Slot>& slots = state.posed_slots;
  slots.resize(poses.size(), kNoSlot);
  for (std::size_t i = 0; i < poses.size(); ++i) {
    if (i + kLead < poses.size() && slots[i + kLead] != kNoSlot) {
      __builtin_prefetch(&entities[slots[i + kLead]].position);
      __builtin_prefetch(&entities[slots[i + kLead]].facing);
    }
    const Pose& pose = poses[i].value;
    Slot& slot = slots[i];
    if (slot == kNoSlot || entities[slot].id != pose.id || !entities[slot].alive) {
      slot = state.world.slot_of(pose.id);
    }
    if (slot == kNoSlot) {
      reject(state, "poses", poses[i].index, unknown_entity(pose.id));
      continue;
    }
    entities[slot].position = pose.position;
    if (pose.facing != Vec3(0)) entities[slot].facing = pose.facing;
  }
}

void start_from_rest(Mover& mover, Vec3 facing) {
  mover.pilot.face(facing);
  mover.eight_way.face(facing);
  mover.flight = {};
  if (mover.wayfinder) *mover.wayfinder = {};
  mover.waiting_since = 0;
}

Applied teleport(TickState& state, EntityId id) {
  const Slot slot = state.world.slot_of(id);
  if (slot == kNoSlot) return unknown_entity(id);
  state.world[slot].jumped = true;
  if (Mover* mover = state.movers[slot].get()) {
    start_from_rest(*mover, state.world[slot].facing);
    mover->knockback = {};
  }
  return kApplied;
}

Applied make_mover(TickState& state, Slot slot) {
  if (state.movers[slot]) return kApplied;
  if (state.mover_count >= state.world.limits.max_movers) {
    return over_limit(state.world.limits.max_movers,
                      "moving NPCs, whose moves fill one reply (--max-reply-bytes)");
  }
  state.movers[slot] = std::make_unique<Mover>(state.world.seed, state.world[slot].id);
  ++state.mover_count;
  return kApplied;
}

Applied damage(TickState& state, const Damage& row) {
  const Slot slot = state.world.slot_of(row.victim);
  if (slot == kNoSlot) return unknown_entity(row.victim, "victim");
  if (row.impulse != Vec3(0)) {
    if (Applied refusal = make_mover(state, slot)) return refusal;
    state.movers[slot]->knockback.add(row.impulse, state.world.limits.max_speed);
  }
  feel_damage(state.world, state.world[slot], row);
  return kApplied;
}

Applied report(TickState& state, const Report& row) {
  const Slot slot = state.world.slot_of(row.owner);
  if (slot == kNoSlot) return unknown_entity(row.owner, "owner");
  Entity& owner = state.world[slot];
  Entry* entry = owner.find_entry(row.key);
  if (entry != nullptr && entry->perception != nullptr) {
    return RowFault{Code::kAlreadyExists,
                    "key: \"" + row.key + "\" is one of the owner's perceptions"};
  }
  if (entry == nullptr) {
    if (owner.entries.size() >= kMaxEntries) state.world.drop_lapsed_keys(owner);
    if (owner.entries.size() >= kMaxEntries) return over_limit(kMaxEntries, "keys a blackboard");
    entry = &owner.entries.emplace_back(row.key);
  }
  file_report(state.world, *entry, row);
  return kApplied;
}

Applied focus(TickState& state, const Focus& row) {
  const Slot slot = state.world.slot_of(row.npc);
  if (slot == kNoSlot) return unknown_entity(row.npc, "npc");
  if (row.subject && state.world.slot_of(*row.subject) == kNoSlot)
    return unknown_entity(*row.subject, "subject");
  state.world[slot].focus = row.subject;
  return kApplied;
}

Applied check_target(const World& world, const Order& order, EntityId target, const char* field) {
  if (target == order.npc)
    return RowFault{Code::kInvalidArgument, std::string(field) + ": that is the NPC itself"};
  if (world.slot_of(target) == kNoSlot) return unknown_entity(target, field);
  return kApplied;
}

Applied check_targets(const World& world, const Order& order) {
  if (const auto* chase = std::get_if<Chase>(&order.kind)) {
    return check_target(world, order, chase->entity, "chase.entity");
  }
  if (const auto* flee = std::get_if<Flee>(&order.kind)) {
    for (const EntityId threat : flee->entities) {
      if (Applied refusal = check_target(world, order, threat, "flee.entities")) return refusal;
    }
  }
  return kApplied;
}

// Games repeat orders, some on every tick. One that carries on the last must not undo its detour.
bool carries_on(const Order& last, const Order& next) {
  if (last.kind.index() != next.kind.index()) return false;
  if (const auto* move_to = std::get_if<MoveTo>(&next.kind)) {
    return glm::distance(move_to->position, std::get<MoveTo>(last.kind).position) < 1;
  }
  const auto* chase = std::get_if<Chase>(&next.kind);
  return chase == nullptr || (chase->entity == std::get<Chase>(last.kind).entity &&
                              chase->eight_way == std::get<Chase>(last.kind).eight_way);
}

Applied order(TickState& state, const Order& row) {
  const Slot slot = state.world.slot_of(row.npc);
  if (slot == kNoSlot) return unknown_entity(row.npc, "npc");
  if (Applied refusal = check_targets(state.world, row)) return refusal;
  if (Applied refusal = make_mover(state, slot)) return refusal;
  Mover& mover = *state.movers[slot];
  if (!carries_on(mover.order, row)) {
    const bool under_way =
        mover.move && !state.world[slot].jumped && !std::holds_alternative<Stop>(mover.order.kind);
    const Vec3 facing = state.world[slot].facing;
    start_from_rest(mover, under_way ? direction_or(mover.move->velocity, facing) : facing);
  }
  mover.order = row;
  mover.ever_ordered = true;
  if (!mover.finds_path()) {
    if (mover.wayfinder) mover.waiting_since = 0;  // It no longer wants the route it asked for.
    mover.wayfinder.reset();
  } else if (!mover.wayfinder) {
    mover.wayfinder = std::make_unique<Wayfinder>();
  }
  return kApplied;
}

Applied watch(TickState& state, EntityId id) {
  const Slot slot = state.world.slot_of(id);
  if (slot == kNoSlot) return unknown_entity(id);
  state.watchlist.watch(slot, state.world[slot]);
  return kApplied;
}

}  // namespace

void TickState::remove_mover(Slot slot) {
  if (!movers[slot]) return;
  if (movers[slot]->claim) claims.remove(*movers[slot]->claim);
  movers[slot].reset();
  --mover_count;
}

void apply(TickState& state, const TickInput& input) {
  apply_roster(state, input);
  for (const Row<Profile>& row : input.profiles) {
    const auto profile = state.world.find_profile(row.value.name);
    if (profile && needs_navmesh(*profile)) state.navigation.request(state.world, *profile);
  }
  apply_poses(state, input.poses);
  apply_rows(state, "poses.teleported", input.teleported, teleport);

  state.soundscape.clear(input.noises_each);
  for (const Row<Noise>& noise : input.noises) state.soundscape.add(state.world, noise.value);
  state.soundscape.finish();

  apply_rows(state, "damages", input.damages, damage);
  apply_rows(state, "reports", input.reports, report);
  apply_rows(state, "focus", input.focus, focus);
  apply_rows(state, "orders", input.orders, order);
  // No row above depends on parts. They go last so that an NPC ordered just now gets its ride.
  apply_parts(state, input.parts);
  apply_rows(state, "debug_of", input.debug_of, watch);

  const std::uint32_t cap = state.world.limits.max_traces;
  state.budget = Budget(std::min(input.trace_budget.value_or(cap), cap));
  state.resync = input.resync;
}

}  // namespace wary
