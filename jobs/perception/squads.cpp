#include "jobs/perception/squads.h"

#include <tuple>
#include <utility>

namespace wary {
namespace {

// Anonymous contacts are the same when they come from the same noise or hit.
using Subject = std::pair<EntityId, const Cause*>;

Subject subject_of(const Contact& contact) {
  return {contact.id, contact.anonymous ? contact.cause.get() : nullptr};
}

auto worth(const Contact& contact) {
  return std::tuple(contact.current, !contact.suspected, contact.sensed_at, contact.strength);
}

// Current contacts by their distance from the squad, then the rest, newest first.
auto order_in(const Entity& squad) {
  return [&squad](const Contact& a, const Contact& b) {
    const auto order = [&](const Contact& contact) {
      return std::tuple(!contact.current, contact.current ? 0 : -contact.sensed_at,
                        length_squared(contact.position - squad.position), contact.id);
    };
    return order(a) < order(b);
  };
}

std::vector<Contact> best_contacts(const Entity& squad, std::span<const Entry* const> sources) {
  std::size_t most = 0;
  for (const Entry* source : sources) most += source->contacts.size();
  std::vector<const Contact*> best;
  best.reserve(most);
  absl::flat_hash_map<Subject, std::size_t> places;
  places.reserve(std::min<std::size_t>(most, kMaxCandidates));
  for (const Entry* source : sources) {
    for (const Contact& contact : source->contacts) {
      if (!contact.anonymous && contact.id == squad.id) continue;
      const auto [place, first] = places.try_emplace(subject_of(contact), best.size());
      if (first) {
        best.push_back(&contact);
      } else if (worth(contact) > worth(*best[place->second])) {
        best[place->second] = &contact;
      }
    }
  }
  const auto before = order_in(squad);
  std::stable_sort(best.begin(), best.end(),
                   [&](const Contact* a, const Contact* b) { return before(*a, *b); });

  std::vector<Contact> kept;
  std::array<std::uint32_t, 3> counts{};  // By attitude.
  kept.reserve(std::min(best.size(), counts.size() * kMaxCandidates));
  for (const Contact* contact : best) {
    if (counts[static_cast<int>(contact->attitude)]++ < kMaxCandidates) kept.push_back(*contact);
  }
  return kept;
}

// A squad that has moved need only sort, unless the order decides who is kept, or may have ties.
void follow_squad(const Entity& squad, Entry& merged) {
  std::vector<Contact>& contacts = merged.contacts;
  merged.revised = merged.revised || contacts.size() >= kMaxCandidates ||
                   std::any_of(contacts.begin(), contacts.end(),
                               [](const Contact& contact) { return contact.anonymous; });
  if (merged.revised || std::is_sorted(contacts.begin(), contacts.end(), order_in(squad))) return;
  std::sort(contacts.begin(), contacts.end(), order_in(squad));
}

void merge_entry(const Entity& squad, Entry& merged, std::span<const Entry* const> sources) {
  merged.quiet = true;
  merged.remembers = false;
  for (const Entry* source : sources) {
    merged.quiet = merged.quiet && source->quiet;
    merged.remembers = merged.remembers || source->remembers;
    merged.refreshed_at = std::max(merged.refreshed_at, source->refreshed_at);
  }

  std::vector<Contact> best = best_contacts(squad, sources);
  absl::flat_hash_map<Subject, Contact*> heirs;
  heirs.reserve(best.size());
  for (Contact& contact : best) {
    contact.told = {};
    heirs[subject_of(contact)] = &contact;
  }
  for (const Contact& before : merged.contacts) {
    const auto heir = heirs.find(subject_of(before));
    if (heir == heirs.end()) {
      merged.say_farewell(before);
    } else {
      heir->second->told = before.told;
    }
  }
  merged.contacts = std::move(best);
  merged.news = merged.count_changes() > 0;
}

// Takes over from the squad's own entry, if it has one, so that the client hears nothing twice.
Entry start_merging(std::string_view key, Entry* own) {
  Entry merged{std::string(key)};
  if (own != nullptr) {
    merged.contacts = own->contacts;
    for (Contact& contact : own->contacts) contact.told = {};
  }
  return merged;
}

// Merged entries are in order of key. Returns where this one is, or would go.
auto place_of(std::vector<Entry>& merged, const std::string& key) {
  return std::lower_bound(
      merged.begin(), merged.end(), key,
      [](const Entry& entry, const std::string& wanted) { return *entry.key < wanted; });
}

// Passes each source's `revised` on to the merged entry of its key, which it starts if need be.
void note_revisions(World& world, Entity& squad, const std::set<Slot>& members) {
  for (const Slot member : members) {
    for (Entry& entry : world[member].entries) {
      if (!std::exchange(entry.revised, false)) continue;
      const auto merged = place_of(squad.merged, *entry.key);
      if (merged != squad.merged.end() && *merged->key == *entry.key) {
        merged->revised = true;
      } else {
        squad.merged.insert(merged, start_merging(*entry.key, squad.find_entry(*entry.key)));
      }
    }
  }
  for (Entry& own : squad.entries) {
    // A former squad may have joined another, whose job then has the flag to itself.
    if (squad.squad == kNoSlot && !std::exchange(own.revised, false)) continue;
    const auto merged = place_of(squad.merged, *own.key);
    if (merged != squad.merged.end() && *merged->key == *own.key) merged->revised = true;
  }
}

}  // namespace

void merge_squad(World& world, Entity& squad, const std::set<Slot>& members,
                 std::vector<Entry>& emptied) {
  note_revisions(world, squad, members);
  std::vector<Entry>& merged = squad.merged;
  if (squad.moved) {
    for (Entry& entry : merged) follow_squad(squad, entry);
  }
  if (std::none_of(merged.begin(), merged.end(), [](const Entry& each) { return each.revised; })) {
    return;
  }

  std::vector<std::vector<const Entry*>> sources(merged.size());
  for (const Slot member : members) {
    for (const Entry& entry : world[member].entries) {
      const auto place = place_of(merged, *entry.key);
      if (!place->revised) continue;
      sources[place - merged.begin()].push_back(&entry);
      prefetch(entry.contacts.data(), entry.contacts.size());
    }
  }
  for (std::size_t i = 0; i < merged.size(); ++i) {
    if (!std::exchange(merged[i].revised, false)) continue;
    if (Entry* own = squad.find_entry(*merged[i].key)) {
      own->merged_over = true;
      sources[i].push_back(own);
    }
    if (sources[i].empty()) {
      emptied.push_back(std::move(merged[i]));
    } else {
      merge_entry(squad, merged[i], sources[i]);
    }
  }
  std::erase_if(merged, [](const Entry& each) { return each.key == nullptr; });  // Moved out.
}

}  // namespace wary
