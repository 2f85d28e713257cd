// Every entity's blackboard: which rows of which tables are its entries, and the line in which
// their changes wait for a reply. Only serial phases change it.
#pragma once

#include <deque>
#include <span>
#include <string_view>
#include <vector>

#include <absl/container/inlined_vector.h>

#include "jobs/world/entities.h"
#include "jobs/world/entry_table.h"

namespace wary {

struct EntryRef {
  std::uint32_t table;
  EntryRow row;

  bool operator==(const EntryRef&) const = default;
};

// A copy of one key of a blackboard.
struct EntryView {
  std::string key;
  double refreshed_at = kBeforeTime;
  std::vector<Contact> contacts;  // Current ones, nearest first; then the rest, newest first.
};

class Blackboards {
 public:
  // The senses' tables are numbered as the alternatives of Sense are, and these two follow.
  static constexpr std::uint32_t kReports = std::variant_size_v<Sense>;
  static constexpr std::uint32_t kMerged = kReports + 1;  // What squads know.

  // The tables outlive this.
  Blackboards(std::vector<EntryTable*> tables, MemoryGrant grant);
  Blackboards(const Blackboards&) = delete;
  Blackboards& operator=(const Blackboards&) = delete;

  std::span<EntryTable* const> tables() const { return tables_; }
  EntryTable& table(EntryRef ref) const { return *tables_[ref.table]; }
  Entry& entry(EntryRef ref) const { return table(ref).entries[ref.row]; }
  const std::string& key(EntryRef ref) const { return *table(ref).keys[ref.row]; }
  TableCommons& commons() { return commons_; }

  // A squad's merged entries are among them.
  std::span<const EntryRef> of(Slot owner) const { return entries_[owner]; }
  // These two leave merged entries out.
  std::optional<EntryRef> find(Slot owner, std::string_view key) const;
  std::size_t count_keys(Slot owner) const;
  // A key of reports, with nothing left to show or tell.
  bool has_lapsed(EntryRef ref) const;
  // In order of key.
  std::vector<EntryView> read(Slot owner) const;

  void make_slots(std::size_t slots);
  EntryRef open(Slot owner, std::uint32_t table, std::shared_ptr<const std::string> key);
  void open(Slot owner, const std::shared_ptr<const Perception>& perception);
  // Takes entries off the blackboard. The client will hear that their contacts went. Returns
  // whether there were any.
  bool retire_if(Slot owner, EntityId owner_id, absl::FunctionRef<bool(EntryRef)> is_over);

  // Every current contact will be reported again.
  void retell();
  // Changes go to `writer`, longest waiting first, while there is room. Returns how many are left.
  std::uint64_t tell(const Entities& entities, ChangeWriter& writer);

  std::size_t bytes() const;

 private:
  struct Retired {
    EntityId owner;
    EntryRef ref;
  };

  bool tell(EntityId owner, EntryRef ref, ChangeWriter& writer);
  void prefetch_line(const Entities& entities);
  void tell_what_fits(const Entities& entities, ChangeWriter& writer);

  std::vector<EntryTable*> tables_;
  TableCommons commons_;
  std::vector<absl::InlinedVector<EntryRef, 2>> entries_;  // By slot.
  std::uint64_t perceptions_opened_ = 0;

  std::deque<Retired> retired_;        // Off their blackboards, with changes still to tell.
  std::deque<Slot> line_;              // Owners with news.
  std::vector<std::uint8_t> in_line_;  // By slot.
};

}  // namespace wary
