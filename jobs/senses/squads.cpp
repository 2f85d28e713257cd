#include "jobs/senses/squads.h"

#include <tuple>
#include <utility>

#include "jobs/world/parallel.h"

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
auto order_from(Vec3 squad) {
  return [squad](const Contact& a, const Contact& b) {
    const auto order = [&](const Contact& contact) {
      return std::tuple(!contact.current, contact.current ? 0 : -contact.sensed_at,
                        length_squared(contact.position - squad), contact.id);
    };
    return order(a) < order(b);
  };
}

std::vector<Contact> best_contacts(const World& world, Slot squad,
                                   std::span<const EntryRef> sources) {
  std::vector<Contact> best;
  absl::flat_hash_map<Subject, std::size_t> places;
  for (const EntryRef source : sources) {
    world.blackboards.table(source).for_each_contact(source.row, [&](const Contact& contact) {
      if (!contact.anonymous && contact.id == world.entities.id[squad]) return;
      const auto [place, first] = places.try_emplace(subject_of(contact), best.size());
      if (first) {
        best.push_back(contact);
      } else if (worth(contact) > worth(best[place->second])) {
        best[place->second] = contact;
      }
    });
  }
  std::stable_sort(best.begin(), best.end(), order_from(world.entities.position[squad]));
  std::array<std::uint32_t, 3> counts{};  // By attitude.
  std::erase_if(best, [&](const Contact& contact) {
    return ++counts[static_cast<int>(contact.attitude)] > kMaxCandidates;
  });
  return best;
}

template <class Visit>
void for_each_own_entry(const World& world, Slot owner, Visit visit) {
  for (const EntryRef ref : world.blackboards.of(owner)) {
    if (ref.table != Blackboards::kMerged) visit(ref);
  }
}

}  // namespace

// One squad's part of the phase. Of its members' entries, it writes only `revised`.
struct SquadTable::Job {
  Slot slot;
  Squad& squad;
  std::vector<EntryRef> new_keys;  // Members' entries under keys that it does not merge yet.
  std::vector<EntryRow> emptied;   // Its own, whose key nobody has any longer.
};

void SquadTable::merge(World& world) {
  std::vector<Job> jobs;
  jobs.reserve(world.squads.size());
  for (auto& [slot, squad] : world.squads) jobs.push_back({slot, squad});
  const auto in_parallel = [&](auto step) {
    for_each_run(jobs.size(), 8, [&](std::size_t i, std::size_t end) {
      for (; i < end; ++i) (this->*step)(world, jobs[i]);
    });
  };
  in_parallel(&SquadTable::note_revisions);
  for (Job& job : jobs) start_merging(world, job);
  in_parallel(&SquadTable::merge_revised);
  for (Job& job : jobs) {
    if (job.emptied.empty()) continue;
    for (const EntryRow row : job.emptied) job.squad.merged.erase(*keys[row]);
    std::sort(job.emptied.begin(), job.emptied.end());
    world.blackboards.retire_if(job.slot, world.entities.id[job.slot], [&](EntryRef ref) {
      return ref.table == Blackboards::kMerged &&
             std::binary_search(job.emptied.begin(), job.emptied.end(), ref.row);
    });
  }
}

// Passes each source's `revised` on to the merged entry of its key.
void SquadTable::note_revisions(const World& world, Job& job) {
  const auto pass_on = [&](EntryRef source) {
    const auto merged = job.squad.merged.find(world.blackboards.key(source));
    if (merged != job.squad.merged.end()) entries[merged->second].revised = true;
    return merged != job.squad.merged.end();
  };
  const auto take_flag = [&](EntryRef source) {
    return std::exchange(world.blackboards.entry(source).revised, false);
  };
  for (const Slot member : job.squad.members) {
    for_each_own_entry(world, member, [&](EntryRef source) {
      if (take_flag(source) && !pass_on(source)) job.new_keys.push_back(source);
    });
  }
  for_each_own_entry(world, job.slot, [&](EntryRef own) {
    // A former squad may have joined another, whose job then has the flag to itself.
    if (world.entities.squad[job.slot] != kNoSlot || take_flag(own)) pass_on(own);
  });
}

// Each takes over from the squad's own entry, if it has one, so that the client hears nothing
// twice.
void SquadTable::start_merging(World& world, Job& job) {
  Blackboards& blackboards = world.blackboards;
  for (const EntryRef source : job.new_keys) {
    const auto key = blackboards.table(source).keys[source.row];
    if (job.squad.merged.contains(*key)) continue;
    const EntryRow row = blackboards.open(job.slot, Blackboards::kMerged, key).row;
    job.squad.merged.emplace(*key, row);
    const auto own = blackboards.find(job.slot, *key);
    if (!own) continue;
    EntryTable& own_table = blackboards.table(*own);
    std::vector<Contact> taken;
    std::vector<Contact> none;
    own_table.for_each_contact(own->row, [&](const Contact& each) { taken.push_back(each); });
    reserve(row, taken.size());  // The client may know of them all.
    replace(row, taken, none);
    own_table.for_each_told(own->row, [](BareContact::Told& told) { told = {}; });
  }
}

// A squad that has moved need only sort, unless the order decides who is kept, or may have ties.
void SquadTable::follow_squad(EntryRow row, Vec3 position) {
  const std::span<Contact> known = contacts(row);
  bool& revised = entries[row].revised;
  revised = revised || known.size() >= kMaxCandidates ||
            std::any_of(known.begin(), known.end(),
                        [](const Contact& contact) { return contact.anonymous; });
  if (!revised) std::sort(known.begin(), known.end(), order_from(position));
}

void SquadTable::merge_revised(const World& world, Job& job) {
  const Vec3 position = world.entities.position[job.slot];
  const bool moved = std::exchange(job.squad.sorted_from, position) != position;
  absl::flat_hash_map<std::string_view, std::vector<EntryRef>> sources;  // Of the revised keys.
  for (const auto& [key, row] : job.squad.merged) {
    if (moved) follow_squad(row, position);
    if (entries[row].revised) sources[key];
  }
  if (sources.empty()) return;

  const auto add_source = [&](EntryRef source) {
    const auto wanted = sources.find(world.blackboards.key(source));
    if (wanted == sources.end()) return false;
    wanted->second.push_back(source);
    world.blackboards.table(source).prefetch_contacts(std::array{source.row});
    return true;
  };
  for (const Slot member : job.squad.members) for_each_own_entry(world, member, add_source);
  for_each_own_entry(world, job.slot, [&](EntryRef own) {
    if (add_source(own)) world.blackboards.entry(own).merged_over = true;
  });
  for (const auto& [key, row] : job.squad.merged) {
    if (!std::exchange(entries[row].revised, false)) continue;
    if (const std::vector<EntryRef>& its_own = sources[key]; its_own.empty()) {
      job.emptied.push_back(row);
    } else {
      merge_entry(world, row, its_own);
    }
  }
}

void SquadTable::merge_entry(const World& world, EntryRow row, std::span<const EntryRef> sources) {
  Entry& merged = entries[row];
  merged.quiet = true;
  remembers_[row] = 0;
  for (const EntryRef ref : sources) {
    const Entry& source = world.blackboards.entry(ref);
    merged.quiet = merged.quiet && source.quiet;
    merged.refreshed_at = std::max(merged.refreshed_at, source.refreshed_at);
    if (world.blackboards.table(ref).remembers(ref.row)) remembers_[row] = 1;
  }

  std::vector<Contact> best = best_contacts(world, owners[row], sources);
  absl::flat_hash_map<Subject, Contact*> heirs;
  heirs.reserve(best.size());
  for (Contact& contact : best) {
    contact.told = {};
    heirs[subject_of(contact)] = &contact;
  }
  std::vector<Contact> forgotten;
  for (const Contact& before : contacts(row)) {
    if (const auto heir = heirs.find(subject_of(before)); heir != heirs.end()) {
      heir->second->told = before.told;
    } else {
      forgotten.push_back(before);
    }
  }
  replace(row, best, forgotten);
}

void SquadTable::clear(EntryRow row) {
  ContactTable::clear(row);
  clear_cell(remembers_, row);
}

std::size_t SquadTable::bytes() const { return ContactTable::bytes() + bytes_of(remembers_); }

}  // namespace wary
