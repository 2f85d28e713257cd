#include "jobs/world/blackboards.h"

#include <algorithm>
#include <numbers>
#include <utility>

#include "jobs/world/parallel.h"

namespace wary {

Blackboards::Blackboards(std::vector<EntryTable*> tables, MemoryGrant grant)
    : tables_(std::move(tables)) {
  commons_.grant = std::move(grant);
  for (EntryTable* each : tables_) each->join(commons_);
}

std::optional<EntryRef> Blackboards::find(Slot owner, std::string_view key) const {
  for (const EntryRef ref : of(owner)) {
    if (ref.table != kMerged && this->key(ref) == key) return ref;
  }
  return std::nullopt;
}

std::size_t Blackboards::count_keys(Slot owner) const {
  return std::count_if(entries_[owner].begin(), entries_[owner].end(),
                       [](EntryRef ref) { return ref.table != kMerged; });
}

bool Blackboards::has_lapsed(EntryRef ref) const {
  if (ref.table != kReports) return false;
  bool empty = true;
  table(ref).for_each_contact(ref.row, [&](const Contact&) { empty = false; });
  return empty && table(ref).count_changes(ref.row) == 0;
}

std::vector<EntryView> Blackboards::read(Slot owner) const {
  std::vector<EntryView> views;
  for (const EntryRef ref : of(owner)) {
    if (entry(ref).merged_over) continue;
    EntryView& view = views.emplace_back(EntryView{key(ref), entry(ref).refreshed_at});
    table(ref).for_each_contact(ref.row,
                                [&](const Contact& contact) { view.contacts.push_back(contact); });
  }
  std::sort(views.begin(), views.end(), [](const auto& a, const auto& b) { return a.key < b.key; });
  return views;
}

void Blackboards::make_slots(std::size_t slots) {
  entries_.resize(slots);
  in_line_.resize(slots);
  commons_.has_news.resize(slots);
}

EntryRef Blackboards::open(Slot owner, std::uint32_t table,
                           std::shared_ptr<const std::string> key) {
  return entries_[owner].emplace_back(EntryRef{table, tables_[table]->open(owner, std::move(key))});
}

void Blackboards::open(Slot owner, const std::shared_ptr<const Perception>& perception) {
  const EntryRef ref = open(owner, perception->sense.index(), nullptr);
  table(ref).use(ref.row, perception);
  // Multiples of the golden ratio fall evenly, and so does every second or tenth of them.
  const double turns = static_cast<double>(++perceptions_opened_) * std::numbers::phi;
  entry(ref).phase = static_cast<float>(turns - std::floor(turns));
}

bool Blackboards::retire_if(Slot owner, EntityId owner_id,
                            absl::FunctionRef<bool(EntryRef)> is_over) {
  auto& refs = entries_[owner];
  const auto kept_end = std::remove_if(refs.begin(), refs.end(), [&](EntryRef ref) {
    if (!is_over(ref)) return false;
    table(ref).retire(ref.row);
    if (table(ref).count_changes(ref.row) == 0) {
      table(ref).close(ref.row);
    } else {
      retired_.push_back({owner_id, ref});
    }
    return true;
  });
  if (kept_end == refs.end()) return false;
  refs.erase(kept_end, refs.end());
  return true;
}

void Blackboards::retell() {
  for (EntryTable* each : tables_) {
    for_each_run(each->rows(), 1024, [&](EntryRow row, EntryRow end) {
      for (; row < end; ++row) {
        each->for_each_told(row, [](BareContact::Told& told) { told.again = told.current; });
        each->note_news(row);
      }
    });
  }
}

bool Blackboards::tell(EntityId owner, EntryRef ref, ChangeWriter& writer) {
  writer.begin(owner, key(ref));
  entry(ref).news = !table(ref).tell(ref.row, writer);
  return !entry(ref).news;
}

// For those a little way back in the line. Each stage finds what the last has fetched.
void Blackboards::prefetch_line(const Entities& entities) {
  constexpr std::size_t kLead = 5;
  if (line_.size() <= 3 * kLead) return;
  prefetch_each(&entries_[line_[3 * kLead]], &entities.id[line_[3 * kLead]]);
  for (const EntryRef ref : of(line_[2 * kLead])) {
    table(ref).prefetch_rows(std::array{ref.row});
    prefetch_each(&table(ref).keys[ref.row]);
  }
  for (const EntryRef ref : of(line_[kLead])) {
    if (entry(ref).news) table(ref).prefetch_contacts(std::array{ref.row});
  }
}

// Stops at the first entry that does not fit, so that nothing overtakes it.
void Blackboards::tell_what_fits(const Entities& entities, ChangeWriter& writer) {
  // Retired entries go first: a new one may have the same owner and key.
  for (; !retired_.empty(); retired_.pop_front()) {
    const auto [owner, ref] = retired_.front();
    if (!tell(owner, ref, writer)) return;
    table(ref).close(ref.row);
  }
  while (!line_.empty()) {
    prefetch_line(entities);
    const Slot owner = line_.front();
    const bool was_first = !writer.has_written();
    const bool fitted = std::all_of(of(owner).begin(), of(owner).end(), [&](EntryRef ref) {
      return !entry(ref).news || tell(entities.id[owner], ref, writer);
    });
    // One with more news each tick than a whole reply holds goes to the back, or it would never
    // leave the front.
    if (!fitted && !was_first) return;
    line_.pop_front();
    if (!fitted) return line_.push_back(owner);
    in_line_[owner] = 0;
  }
}

std::uint64_t Blackboards::tell(const Entities& entities, ChangeWriter& writer) {
  for (Slot slot = 0; slot < in_line_.size(); ++slot) {
    if (commons_.has_news[slot] == 0) continue;
    commons_.has_news[slot] = 0;
    if (std::exchange(in_line_[slot], 1) == 0) line_.push_back(slot);
  }
  tell_what_fits(entities, writer);
  for (EntryTable* each : tables_) each->tidy();
  trim(entries_);

  std::uint64_t left = 0;
  for (const Retired& retired : retired_) left += table(retired.ref).count_changes(retired.ref.row);
  for (const Slot owner : line_) {
    for (const EntryRef ref : of(owner)) left += table(ref).count_changes(ref.row);
  }
  return left;
}

std::size_t Blackboards::bytes() const {
  std::size_t sum = bytes_of(entries_, in_line_, commons_.has_news) +
                    retired_.size() * sizeof(Retired) + line_.size() * sizeof(Slot);
  for (const auto& refs : entries_) sum += refs.capacity() > 2 ? bytes_of(refs) : 0;
  for (const EntryTable* each : tables_) sum += each->bytes();
  return sum;
}

}  // namespace wary
