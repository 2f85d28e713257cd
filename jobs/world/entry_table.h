// An entry is one key of one entity's blackboard. All the entries of one kind, such as sight, are
// rows of one table. Within a parallel phase, a job writes only to its own rows.
#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <absl/functional/function_ref.h>

#include "jobs/world/changes.h"
#include "jobs/world/contact_pool.h"
#include "jobs/world/settings.h"

namespace wary {

using EntryRow = std::uint32_t;

struct Entry {
  const Perception* perception = nullptr;  // Null for reports, and for what a squad merges.
  double refreshed_at = kBeforeTime;
  std::uint64_t waiting_since = 0;  // The tick on which a held-up refresh fell due, or 0.
  float phase = 0;                  // Where in each refresh period its turn comes, from 0 to 1.
  // Separate bytes, as a squad's job may write one while the owner's writes another.
  bool quiet = false;        // It reports no changes.
  bool merged_over = false;  // A squad's merged entry of this key speaks for its contacts.
  bool news = false;         // It may have changes to report.
  bool revised = true;       // Since a squad last merged it. Whatever changes an entry sets this.
};

// What the tables of one world have in common.
struct TableCommons {
  MemoryGrant grant;
  std::vector<std::uint8_t> has_news;  // By slot, since the last collect phase.
  std::atomic<std::uint64_t> events_dropped = 0;
  std::atomic<std::uint64_t> contacts_left_out = 0;  // For want of memory.
};

class EntryTable {
 public:
  static constexpr double kNever = -kBeforeTime;

  std::vector<Entry> entries;
  std::vector<Slot> owners;                              // kNoSlot in a row that is not in use.
  std::vector<std::shared_ptr<const std::string>> keys;  // Each also keeps its perception alive.
  std::vector<double> due_at;                            // The game's time of the next refresh.

  EntryTable() = default;
  EntryTable(const EntryTable&) = delete;
  EntryTable& operator=(const EntryTable&) = delete;
  virtual ~EntryTable() = default;

  std::size_t rows() const { return entries.size(); }
  std::size_t rows_in_use() const { return rows() - free_rows_.size(); }

  // ---- Serial
  void join(TableCommons& commons) { commons_ = &commons; }
  EntryRow open(Slot owner, std::shared_ptr<const std::string> key);
  // Keeps the contacts; and the schedule too, if the settings are the same.
  void use(EntryRow row, const std::shared_ptr<const Perception>& perception);
  // Takes the row from its owner and forgets every contact. What it has yet to tell stays.
  virtual void retire(EntryRow row);
  void close(EntryRow row);
  // Lets go of memory that is no longer needed. Once a tick.
  virtual void tidy() = 0;

  // Once the outcome has been told, the client holds exactly the current contacts.
  virtual std::size_t count_changes(EntryRow row) const = 0;
  // Writes changes, and takes them as told. Returns whether all of them fitted.
  virtual bool tell(EntryRow row, ChangeWriter& writer) = 0;

  // ---- From any job
  using Visit = absl::FunctionRef<void(const Contact&)>;
  using Test = absl::FunctionRef<bool(const BareContact&)>;
  virtual void for_each_contact(EntryRow row, Visit visit) const = 0;
  virtual void for_each_told(EntryRow row, absl::FunctionRef<void(BareContact::Told&)> visit) = 0;
  virtual void forget_subjects(EntryRow row, Test is_gone) = 0;
  // Whether a contact is forgotten, after it is lost.
  virtual bool remembers(EntryRow row) const = 0;
  // These ask for memory that will be read soon.
  virtual void prefetch_rows(std::span<const EntryRow> rows) const = 0;
  virtual void prefetch_contacts(std::span<const EntryRow> rows) const = 0;

  void note_news(EntryRow row) {
    entries[row].news = true;
    if (owners[row] == kNoSlot) return;
    std::atomic_ref(commons_->has_news[owners[row]]).store(1, std::memory_order_relaxed);
  }

  // All that it holds; and what one more row adds, with a few contacts.
  virtual std::size_t bytes() const;
  virtual std::size_t bytes_a_row() const;

 protected:
  // Makes the row as new in a derived table's own columns. It may be one past their end.
  virtual void clear(EntryRow row) = 0;

  TableCommons& commons() const { return *commons_; }

 private:
  TableCommons* commons_ = nullptr;
  std::vector<EntryRow> free_rows_;
};

// For EntryTable::clear().
template <class Column>
void clear_cell(Column& column, EntryRow row) {
  if (row == column.size()) column.emplace_back();
  column[row] = typename Column::value_type();
}

}  // namespace wary
