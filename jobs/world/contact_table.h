// The contacts of a table's entries, and what the client has yet to hear about them.
//
// Changes are not queued as they happen. Each contact records what the client was last told, and a
// change is the difference; one that is forgotten stays behind the others until that has been told.
// So however long reports are held up, the backlog stays bounded, and a client that applies them
// ends with exactly the current contacts.
#pragma once

#include <span>
#include <utility>

#include "geometry/lanes.h"
#include "jobs/world/entry_table.h"

namespace wary {

template <class Record>
class ContactTable : public EntryTable {
 public:
  // A caller that changes them in place calls note_news() if the client should hear of it.
  std::span<Record> contacts(EntryRow row) { return {lists_[row].records, lists_[row].kept}; }
  std::span<const Record> contacts(EntryRow row) const {
    return {lists_[row].records, lists_[row].kept};
  }

  // Makes `kept` the row's contacts. Each that it had is either among those or in `forgotten`, with
  // its `told`. Both are scratch, and neither is the row's own. Short of memory it leaves out
  // some that the client does not know of.
  void replace(EntryRow row, std::vector<Record>& kept, std::vector<Record>& forgotten) {
    List& list = lists_[row];
    if (!forgotten.empty()) keep_only_farewells(row, forgotten);
    const auto waiting = farewells(list);
    forgotten.insert(forgotten.end(), waiting.begin(), waiting.end());

    const std::size_t needed = kept.size() + forgotten.size();
    if (needed > list.capacity || list.capacity > needed + needed / 8 + 1) {
      refit(list, needed, commons().grant);
      if (needed > list.capacity) leave_out(kept, needed - list.capacity);
    }
    const Entry& entry = entries[row];
    bool news = !forgotten.empty();
    for (const Record& contact : kept) news |= untold(entry, contact).has_value();
    Record* end = std::move(kept.begin(), kept.end(), list.records);
    set_counts(list, kept.size(), std::move(forgotten.begin(), forgotten.end(), end));
    if (news) note_news(row);
  }

  template <class IsOver>
  void forget_if(EntryRow row, IsOver is_over) {
    const auto all = contacts(row);
    if (std::none_of(all.begin(), all.end(), is_over)) return;
    thread_local std::vector<Record> kept;
    thread_local std::vector<Record> forgotten;
    for (const Record& contact : all) (is_over(contact) ? forgotten : kept).push_back(contact);
    replace(row, kept, forgotten);
    kept.clear();
    forgotten.clear();
    entries[row].revised = true;
  }

  void tidy() override {
    trim(entries, owners, keys, due_at, lists_);
    if (!pool_.is_sparse()) return;
    std::vector<Run*> runs;
    for (List& list : lists_) {
      if (list.capacity > 0) runs.push_back(&list);
    }
    pool_.compact(std::move(runs));
  }

  std::size_t count_changes(EntryRow row) const override {
    std::size_t count = 0;
    for (const Record& gone : farewells(lists_[row])) count += gone.told.current + gone.told.known;
    for (const Record& contact : contacts(row)) count += untold(entries[row], contact) ? 1 : 0;
    return count;
  }

  bool tell(EntryRow row, ChangeWriter& writer) override {
    List& list = lists_[row];
    const Entry& entry = entries[row];
    const auto add = [&](const Record& contact, ChangeKind kind) {
      return writer.add(in_full(contact, entry.refreshed_at), kind);
    };
    // These go first, as a contact may have the same subject as one of them.
    for (; list.forgotten > 0; --list.forgotten) {
      Record& gone = farewells(list).back();
      if (gone.told.current && !add(gone, ChangeKind::kLost)) return false;
      gone.told.current = false;
      if (gone.told.known && !add(gone, ChangeKind::kForgotten)) return false;
      gone = {};
    }
    for (Record& contact : contacts(row)) {
      const auto kind = untold(entry, contact);
      if (!kind) continue;
      if (!add(contact, *kind)) return false;
      const bool lost = *kind == ChangeKind::kLost;
      contact.told = {contact.told.known || remembers(row), !lost, false,
                      lost ? contact.told.attitude : contact.attitude};
    }
    return true;
  }

  void for_each_contact(EntryRow row, Visit visit) const final {
    for (const Record& contact : contacts(row)) visit(in_full(contact, entries[row].refreshed_at));
  }
  void for_each_told(EntryRow row, absl::FunctionRef<void(BareContact::Told&)> visit) final {
    for (Record& contact : contacts(row)) visit(contact.told);
  }
  void forget_subjects(EntryRow row, Test is_gone) final { forget_if(row, is_gone); }

  void prefetch_rows(std::span<const EntryRow> rows) const final {
    for (const EntryRow row : rows) prefetch_each(&entries[row], &lists_[row]);
  }
  void prefetch_contacts(std::span<const EntryRow> rows) const final {
    for (const EntryRow row : rows) {
      prefetch(lists_[row].records, std::min<std::size_t>(lists_[row].capacity, 12));
    }
  }

  std::size_t bytes() const override {
    return EntryTable::bytes() + bytes_of(lists_) + pool_.bytes();
  }
  std::size_t bytes_a_row() const override {
    constexpr std::size_t kUsualContacts = 8;
    return EntryTable::bytes_a_row() + 2 * sizeof(List) + kUsualContacts * sizeof(Record);
  }

 protected:
  // Gives an empty row room for `count`, whether or not memory is short.
  void reserve(EntryRow row, std::size_t count) { refit(lists_[row], count, {}); }

  void clear(EntryRow row) override {
    if (row < lists_.size()) refit(lists_[row], 0, {});
    clear_cell(lists_, row);
  }

 private:
  using Run = typename ContactPool<Record>::Run;

  // The contacts, and then those that were forgotten, the longest ago last.
  struct List : Run {
    std::uint16_t kept = 0;
    std::uint16_t forgotten = 0;
  };

  static std::span<Record> farewells(const List& list) {
    return {list.records + list.kept, list.forgotten};
  }

  static std::optional<ChangeKind> untold(const Entry& entry, const Record& contact) {
    if (!contact.current || entry.quiet || entry.merged_over) {
      return contact.told.current ? std::optional(ChangeKind::kLost) : std::nullopt;
    }
    if (!contact.told.current || contact.told.again) return ChangeKind::kGained;
    if (contact.attitude != contact.told.attitude) return ChangeKind::kAttitude;
    return std::nullopt;
  }

  // The client need not hear that one went unless it knows of it.
  void keep_only_farewells(EntryRow row, std::vector<Record>& forgotten) const {
    std::erase_if(forgotten,
                  [](const Record& gone) { return !gone.told.current && !gone.told.known; });
    if (remembers(row)) {
      for (Record& gone : forgotten) gone.told.known = true;
    }
    std::reverse(forgotten.begin(), forgotten.end());
  }

  // Says that the list now ends at `end`, and lets go of what the records past that own.
  static void set_counts(List& list, std::size_t kept, Record* end) {
    if constexpr (!std::is_trivially_destructible_v<Record>) {
      for (Record* old = end; old < list.records + list.kept + list.forgotten; ++old) *old = {};
    }
    list.kept = kept;
    list.forgotten = end - list.records - kept;
  }

  // Trades the list's run for an empty one of `needed` records, unless there is no memory for it.
  void refit(List& list, std::size_t needed, const MemoryGrant& grant) {
    const Run run = needed > 0 ? pool_.take(needed, grant) : Run();
    if (run.capacity < needed) return;
    set_counts(list, 0, list.records);
    pool_.give_back(std::exchange(static_cast<Run&>(list), run));
  }

  // What the client has been told of this row fitted before, so there are newcomers enough.
  void leave_out(std::vector<Record>& kept, std::size_t count) {
    commons().contacts_left_out += count;
    for (const bool enemies : {false, true}) {
      for (std::size_t i = kept.size(); i-- > 0 && count > 0;) {
        const Record& contact = kept[i];
        if (contact.told.current || contact.told.known) continue;
        if ((contact.attitude == Attitude::kEnemy) != enemies) continue;
        kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(i));
        --count;
      }
    }
  }

  std::vector<List> lists_;
  ContactPool<Record> pool_;
};

}  // namespace wary
