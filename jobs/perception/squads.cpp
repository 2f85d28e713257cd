#include "jobs/perception/squads.h"

#include <map>
#include <tuple>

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

std::vector<Contact> best_contacts(const Entity& squad, std::span<const Entry* const> sources) {
  std::vector<Contact> best;
  absl::flat_hash_map<Subject, std::size_t> places;
  for (const Entry* source : sources) {
    for (const Contact& contact : source->contacts) {
      if (!contact.anonymous && contact.id == squad.id) continue;
      const auto [place, first] = places.try_emplace(subject_of(contact), best.size());
      if (first) {
        best.push_back(contact);
      } else if (worth(contact) > worth(best[place->second])) {
        best[place->second] = contact;
      }
    }
  }
  const auto order = [&](const Contact& contact) {
    return std::tuple(!contact.current, contact.current ? 0 : -contact.sensed_at,
                      length_squared(contact.position - squad.position), contact.id);
  };
  std::stable_sort(best.begin(), best.end(),
                   [&](const Contact& a, const Contact& b) { return order(a) < order(b); });

  std::array<std::uint32_t, 3> counts{};  // By attitude.
  std::erase_if(best, [&](const Contact& contact) {
    return counts[static_cast<int>(contact.attitude)]++ >= kMaxCandidates;
  });
  return best;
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
  merged.refreshed_at = std::numeric_limits<double>::lowest();
  if (own != nullptr) {
    merged.contacts = own->contacts;
    for (Contact& contact : own->contacts) contact.told = {};
  }
  return merged;
}

}  // namespace

void merge_squad(const World& world, Entity& squad, const std::set<Slot>& members,
                 std::vector<Entry>& emptied) {
  std::map<std::string_view, std::vector<const Entry*>> sources;
  for (const Slot member : members) {
    for (const Entry& entry : world[member].entries) sources[*entry.key].push_back(&entry);
  }
  std::map<std::string_view, Entry*> before;
  for (Entry& merged : squad.merged) {
    if (sources.contains(*merged.key) || squad.find_entry(*merged.key) != nullptr) {
      sources.try_emplace(*merged.key);
      before[*merged.key] = &merged;
    } else {
      emptied.push_back(std::move(merged));
    }
  }

  std::vector<Entry> after;
  after.reserve(sources.size());
  for (auto& [key, entries] : sources) {
    Entry* own = squad.find_entry(key);
    const auto kept = before.find(key);
    after.push_back(kept != before.end() ? std::move(*kept->second) : start_merging(key, own));
    if (own != nullptr) {
      own->merged_over = true;
      entries.push_back(own);
    }
    merge_entry(squad, after.back(), entries);
  }
  squad.merged = std::move(after);
}

}  // namespace wary
