// Each hit is an event. The blackboard keeps, for each causer, the sum of its latest tick's hits.
#include "jobs/perception/damage.h"

#include "jobs/perception/revise.h"

namespace wary {
namespace {

Contact contact_for(const World& world, const Entity& victim, const Damage& damage) {
  const std::optional<EntityId> causer = damage.causer ? damage.causer : damage.instigator;
  Contact hit = contact_with(world, victim, causer);
  const bool causer_known = hit.slot != kNoSlot || hit.departed;
  // A bullet is seldom an entity, and is on the side of whoever fired it.
  if (!causer_known) hit.attitude = contact_with(world, victim, damage.instigator).attitude;
  hit.position = damage.from.value_or(
      world.position_of(causer_known ? causer : damage.instigator).value_or(victim.position));
  hit.strength = damage.amount;
  hit.cause = std::make_shared<Cause>(Cause{damage.instigator, damage.tag});
  return hit;
}

}  // namespace

void feel_damage(const World& world, Entity& victim, const Damage& damage) {
  const Contact hit = contact_for(world, victim, damage);
  for (Entry& entry : victim.entries) {
    if (entry.perception == nullptr || !entry.perception->notices.has(hit.attitude) ||
        !std::holds_alternative<DamageTaken>(entry.perception->sense)) {
      continue;
    }
    entry.announce(hit);
    entry.due_at = world.time;  // This tick's refresh ends the summing.
    if (hit.departed) continue;

    Contact sum = hit;
    sum.in_view = true;
    std::erase_if(entry.contacts, [&](const Contact& earlier) {
      if (earlier.anonymous != hit.anonymous || earlier.id != hit.id) return false;
      if (earlier.in_view)
        sum.strength = std::min(sum.strength + earlier.strength, std::numeric_limits<float>::max());
      return true;
    });
    remember_event(entry, sum);
  }
}

void refresh(const DamageTaken& settings, const Refresh& job) {
  for (Contact& contact : job.entry.contacts) contact.in_view = false;
  forget_events(job, settings.memory_seconds);
}

}  // namespace wary
