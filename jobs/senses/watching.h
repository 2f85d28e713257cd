// For senses that watch entities: folds what a refresh finds into what its entry had.
#pragma once

#include <span>
#include <vector>

#include "jobs/senses/sense.h"

namespace wary {

inline void follow(const Figure& subject, BareContact& contact) {
  contact.position = subject.feet;
  contact.velocity = subject.velocity;
}

// One entry's next list of contacts, in the making. Keep one for each thread.
template <class Record>
class Revision {
 public:
  // For ContactTable::replace().
  std::vector<Record> kept;
  std::vector<Record> forgotten;

  void begin(const World& world, std::span<const Record> before) {
    before_ = before;
    kept.clear();
    forgotten.clear();
    missed_.assign(before.size(), 1);
    if (place_by_slot_.size() < world.entities.slots()) {
      place_by_slot_.resize(world.entities.slots());
    }
    for (std::size_t i = 0; i < before.size(); ++i) place_by_slot_[before[i].slot] = i;
  }

  // The contact that it had with that entity, or null.
  const Record* earlier(Slot subject) const {
    const std::size_t place = place_by_slot_[subject];
    return place < before_.size() && before_[place].slot == subject ? &before_[place] : nullptr;
  }

  // Keeps a contact with `subject`, as it is now.
  Record& sensed(const Nearby& subject) {
    const Figure& figure = *subject.figure;
    const Record* known = earlier(figure.slot);
    if (known != nullptr) missed_[known - before_.data()] = 0;
    Record& contact = known != nullptr ? kept.emplace_back(*known) : kept.emplace_back();
    contact.id = figure.id;
    contact.slot = figure.slot;
    follow(figure, contact);
    contact.attitude = subject.attitude;
    contact.in_view = true;
    return contact;
  }

  // Those that it had and were not sensed, in their order.
  template <class Visit>
  void for_each_missed(Visit visit) {
    for (std::size_t i = 0; i < before_.size(); ++i) {
      if (missed_[i] != 0) visit(before_[i]);
    }
  }

 private:
  std::span<const Record> before_;
  std::vector<std::uint8_t> missed_;
  std::vector<std::uint16_t> place_by_slot_;  // In `before_`. Never cleared, so each is checked.
};

struct Glimpse {
  Nearby subject;
  float strength = 1;
  float clarity = 1;  // How fast awareness fills, as a share of the full rate.
};

struct Retention {
  float grace_seconds = 0;
  float memory_seconds = 0;
  float notice_seconds = 0;
  std::size_t max_contacts = 1;  // Of each attitude.
};

// For a sense with a memory. `glimpses` are nearest first.
void revise(const World& world, ContactTable<TimedContact>& table, EntryRow row,
            std::span<const Glimpse> glimpses, const Retention& retention);

}  // namespace wary
