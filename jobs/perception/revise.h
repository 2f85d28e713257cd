// Folds what a sense finds into what its entry remembers.
#pragma once

#include <span>

#include "jobs/perception/senses.h"

namespace wary {

struct Glimpse {
  Slot slot;
  Attitude attitude;
  float strength = 1;
  float clarity = 1;  // How fast awareness fills, as a share of the full rate.
};

struct Retention {
  float grace_seconds = 0;
  float memory_seconds = 0;
  float notice_seconds = 0;
  std::size_t max_contacts = kMaxCandidates;  // The oldest memories make way.
};

// For senses that watch entities. `glimpses` are nearest first.
void revise(const Refresh& job, std::span<const Glimpse> glimpses, const Retention& retention);

// For senses of events: puts `contact` first, in place of an earlier one with the same subject.
void remember_event(Entry& entry, const Contact& contact);
void forget_events(const Refresh& job, float memory_seconds);

// A contact with the subject `id`, who may or may not be an entity; with none, an anonymous one.
// An id that despawned on this tick means the one that left.
Contact contact_with(const World& world, const Entity& owner, std::optional<EntityId> id);

}  // namespace wary
