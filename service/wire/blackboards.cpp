#include "service/wire/blackboards.h"

#include "service/wire/level_chunks.h"

namespace wary::wire {
namespace {

v1::Contact& add_contact(const Contact& contact, v1::Entry& entry) {
  if (contact.anonymous || contact.attitude == Attitude::kNeutral) return *entry.add_neutrals();
  return contact.attitude == Attitude::kEnemy ? *entry.add_enemies() : *entry.add_allies();
}

void write_contact(const Contact& contact, const Frame& frame, v1::Contact& out) {
  if (!contact.anonymous) out.set_id(contact.id);
  write_vec(frame.point_out(contact.position), *out.mutable_position());
  write_vec(frame.point_out(contact.velocity), *out.mutable_velocity());
  out.set_current(contact.current);
  out.set_strength(contact.strength);
  out.set_awareness(contact.awareness);
  out.set_sensed_at(contact.sensed_at);
  if (!contact.cause) return;
  if (contact.cause->instigator) out.set_instigator(*contact.cause->instigator);
  out.set_tag(contact.cause->tag);
}

}  // namespace

void write_blackboard(EntityId owner, std::span<const EntryView> entries, const Frame& frame,
                      v1::Blackboard& out) {
  out.set_owner(owner);
  for (const EntryView& view : entries) {
    v1::Entry& entry = (*out.mutable_entries())[view.key];
    if (view.refreshed_at != kBeforeTime) entry.set_refreshed_at(view.refreshed_at);
    for (const Contact& contact : view.contacts) {
      write_contact(contact, frame, add_contact(contact, entry));
    }
  }
}

Refusal unknown_entity(const std::string& field, EntityId id) {
  return {StatusCode::kNotFound, field, "no entity has id " + std::to_string(id)};
}

}  // namespace wary::wire
