#include "jobs/world/entry_table.h"

namespace wary {

EntryRow EntryTable::open(Slot owner, std::shared_ptr<const std::string> key) {
  if (free_rows_.empty()) {
    free_rows_.push_back(rows());
    entries.emplace_back();
    owners.emplace_back();
    keys.emplace_back();
    due_at.push_back(kNever);
    clear(free_rows_.back());
  }
  const EntryRow row = free_rows_.back();
  free_rows_.pop_back();
  owners[row] = owner;
  keys[row] = std::move(key);
  return row;
}

void EntryTable::use(EntryRow row, const std::shared_ptr<const Perception>& perception) {
  Entry& entry = entries[row];
  const bool same = entry.perception != nullptr && *entry.perception == *perception;
  entry.perception = perception.get();
  keys[row] = {perception, &perception->key};
  if (same) return;
  entry.quiet = perception->quiet;
  entry.revised = true;
  due_at[row] = kBeforeTime;
  note_news(row);
}

void EntryTable::retire(EntryRow row) {
  owners[row] = kNoSlot;
  due_at[row] = kNever;
  forget_subjects(row, [](const BareContact&) { return true; });
}

void EntryTable::close(EntryRow row) {
  clear(row);
  entries[row] = {};
  keys[row].reset();
  free_rows_.push_back(row);
}

std::size_t EntryTable::bytes() const {
  return bytes_of(entries, owners, keys, due_at, free_rows_);
}

std::size_t EntryTable::bytes_a_row() const {
  // Columns grow by doubling.
  return 2 * (sizeof(Entry) + sizeof(Slot) + sizeof(std::shared_ptr<std::string>) + sizeof(double));
}

}  // namespace wary
