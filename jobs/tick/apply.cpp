// The apply phase: the game's rows change the world.
#include <typeinfo>

#include "jobs/orders/kinds.h"
#include "jobs/tick/rows.h"

namespace wary {
namespace {

using Code = Rejection::Code;

// Games list their entities in much the same order on every tick, which spares looking them up.
void apply_poses(TickState& state, const Poses& poses) {
  Entities& entities = state.world.entities;
  state.posed_slots.resize(poses.size(), kNoSlot);
  for (std::size_t i = 0; i < poses.size(); ++i) {
    Slot& slot = state.posed_slots[i];
    if (slot == kNoSlot || entities.id[slot] != poses.ids[i] || !entities.is_alive(slot)) {
      slot = entities.slot_of(poses.ids[i]);
    }
    if (slot == kNoSlot) {
      reject(state, "poses", poses.rows[i], unknown_entity(poses.ids[i]));
      continue;
    }
    entities.position[slot] = poses.positions[i];
    if (poses.facings[i] != Vec3(0)) entities.facing[slot] = poses.facings[i];
  }
}

void start_afresh(Mover& mover, Vec3 facing, float speed) {
  mover.pilot.face(facing, speed);
  mover.order->restart(facing);
  mover.waiting_since = 0;
  mover.state = MoveState::kMoving;
}

Applied teleport(TickState& state, EntityId id) {
  Entities& entities = state.world.entities;
  const Slot slot = entities.slot_of(id);
  if (slot == kNoSlot) return unknown_entity(id);
  entities.jumped[slot] = 1;
  if (Mover* mover = state.movers[slot].get()) {
    start_afresh(*mover, entities.facing[slot], 0);
    mover->manners = {};
    mover->lag = {};
    mover->knockback = {};
    mover->crossing.reset();
    mover->just_placed = true;
  }
  return kApplied;
}

// Keeps the first thing that is wrong with an order's ids.
class CheckedTargets final : public Targets {
 public:
  CheckedTargets(TickState& state, Slot npc)
      : entities_(state.world.entities), parties_(state.parties), npc_(npc) {}

  EntityRef bind(EntityId id, const char* field) override {
    const Slot slot = entities_.slot_of(id);
    if (slot != kNoSlot && slot != npc_) return entities_.ref_to(slot);
    if (fault) return {};
    fault = slot == kNoSlot
                ? unknown_entity(id, field)
                : RowFault{Code::kInvalidArgument, std::string(field) + ": that is the NPC itself"};
    return {};
  }

  Parties& parties() override { return parties_; }
  Slot npc() const override { return npc_; }
  EntityRef band() const override {
    return entities_.ref_to(entities_.squad[npc_] != kNoSlot ? entities_.squad[npc_] : npc_);
  }

  Applied fault;

 private:
  const Entities& entities_;
  Parties& parties_;
  const Slot npc_;
};

Applied make_mover(TickState& state, Slot slot) {
  if (state.movers[slot]) return kApplied;
  const World& world = state.world;
  if (state.mover_count >= world.limits.max_movers) {
    return over_limit(world.limits.max_movers,
                      "moving NPCs, whose moves fill one reply (--max-reply-bytes)");
  }
  CheckedTargets none(state, slot);
  state.movers[slot] = std::make_unique<Mover>(world.seed, world.entities.id[slot]);
  state.movers[slot]->order = make_order(Stop(), none);
  ++state.mover_count;
  return kApplied;
}

RowFault needs_a_position(const char* role, std::optional<EntityId> id) {
  const std::string why = id ? ", " + std::to_string(*id) + ", is no entity" : " is not given";
  return {id ? Code::kNotFound : Code::kInvalidArgument,
          std::string("position: is needed, as the ") + role + why};
}

Applied noise(TickState& state, const Noise& row) {
  const auto position = row.position ? row.position : state.world.position_of(row.source);
  if (!position) return needs_a_position("source", row.source);
  state.stimuli.noises.emplace_back(row).position = position;
  return kApplied;
}

Applied damage(TickState& state, const Damage& row) {
  const Slot slot = state.world.entities.slot_of(row.victim);
  if (slot == kNoSlot) return unknown_entity(row.victim, "victim");
  if (row.impulse != Vec3(0)) {
    if (Applied refusal = make_mover(state, slot)) return refusal;
    state.movers[slot]->knockback.add(row.impulse, state.world.limits.max_speed);
  }
  state.stimuli.damages.push_back(row);
  return kApplied;
}

Applied report(TickState& state, Report row) {
  World& world = state.world;
  Blackboards& blackboards = world.blackboards;
  const Slot owner = world.entities.slot_of(row.owner);
  if (owner == kNoSlot) return unknown_entity(row.owner, "owner");
  auto entry = blackboards.find(owner, row.key);
  if (entry && entry->table != Blackboards::kReports) {
    return RowFault{Code::kAlreadyExists,
                    "key: \"" + row.key + "\" is one of the owner's perceptions"};
  }
  const Slot subject = world.entities.slot_of(row.subject);
  const bool has_just_left = subject == kNoSlot && world.departed.contains(row.subject);
  if (!row.position && subject != kNoSlot) row.position = world.entities.position[subject];
  if (!row.position && !has_just_left) return needs_a_position("subject", row.subject);
  if (!entry) {
    if (blackboards.count_keys(owner) >= kMaxEntries) world.drop_lapsed_keys(owner);
    if (blackboards.count_keys(owner) >= kMaxEntries) {
      return over_limit(kMaxEntries, "keys a blackboard");
    }
    entry = blackboards.open(owner, Blackboards::kReports, std::make_shared<std::string>(row.key));
  }
  if (!has_just_left) state.reports.file(world, entry->row, row);
  return kApplied;
}

Applied focus(TickState& state, const Focus& row) {
  Entities& entities = state.world.entities;
  const Slot slot = entities.slot_of(row.npc);
  if (slot == kNoSlot) return unknown_entity(row.npc, "npc");
  const Slot subject = row.subject ? entities.slot_of(*row.subject) : kNoSlot;
  if (row.subject && subject == kNoSlot) return unknown_entity(*row.subject, "subject");
  entities.focus[slot] = row.subject ? entities.ref_to(subject) : EntityRef();
  return kApplied;
}

Applied order(TickState& state, const Order& row) {
  const Entities& entities = state.world.entities;
  const Slot slot = entities.slot_of(row.npc);
  if (slot == kNoSlot) return unknown_entity(row.npc, "npc");
  CheckedTargets targets(state, slot);
  auto made = std::visit([&](const auto& kind) { return make_order(kind, targets); }, row.kind);
  if (targets.fault) return targets.fault;
  if (Applied refusal = make_mover(state, slot)) return refusal;

  Mover& mover = *state.movers[slot];
  StandingOrder& next = *made;
  const auto replaced = std::exchange(mover.order, std::move(made));
  StandingOrder& last = *replaced;
  if (typeid(next) != typeid(last) || !next.carry_on(last)) {
    const bool under_way = mover.move_row != Mover::kNoMove && entities.jumped[slot] == 0 &&
                           last.status().aim != OrderStatus::Aim::kNone;
    const Vec3 facing = entities.facing[slot];
    const Vec3 velocity = under_way ? mover.velocity : Vec3(0);
    start_afresh(mover, direction_or(velocity, facing), glm::length(velocity));
    if (!under_way) mover.manners = {};
  }
  mover.steering = row.steering ? std::make_unique<Steering>(*row.steering) : nullptr;
  mover.ever_ordered = true;
  return kApplied;
}

Applied link(TickState& state, const LinkChange& row) {
  const auto& links = state.navigation.links().by_name();
  if (links.size() >= kMaxLinks && !row.remove && !links.contains(row.name)) {
    return over_limit(kMaxLinks, "links a world");
  }
  auto problem = state.navigation.change_link(row);
  return problem ? Applied(fault_of(std::move(*problem))) : kApplied;
}

Applied watch(TickState& state, EntityId id) {
  const Slot slot = state.world.entities.slot_of(id);
  if (slot == kNoSlot) return unknown_entity(id);
  state.watchlist.watch(state.world, slot);
  return kApplied;
}

}  // namespace

void apply(TickState& state, const TickInput& input) {
  apply_roster(state, input);
  for (const Row<Profile>& row : input.profiles) {
    const Profile* profile = state.world.find_profile(row.value.name);
    if (profile != nullptr) state.navigation.bake_ahead(*profile);
  }
  apply_poses(state, input.poses);
  apply_rows(state, "poses.teleported", input.teleported, teleport);
  state.stimuli.noises_each = input.noises_each;
  apply_rows(state, "noises", input.noises, noise);
  apply_rows(state, "damages", input.damages, damage);
  apply_rows(state, "reports", input.reports, report);
  apply_rows(state, "focus", input.focus, focus);
  apply_rows(state, "orders", input.orders, order);
  // No row above depends on parts. They go last so that an NPC ordered just now gets its ride.
  apply_parts(state, input);
  apply_rows(state, "links", input.links, link);
  apply_rows(state, "debug_of", input.debug_of, watch);
  for (const EntityId id : input.watched) watch(state, id);

  if (input.resync) state.world.blackboards.retell();
  const std::uint32_t cap = state.world.limits.max_traces;
  state.budget = Budget(std::min(input.trace_budget.value_or(cap), cap));
}

}  // namespace wary
