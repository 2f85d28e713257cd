// Parts, links and volumes: a row adds, changes or removes one by name. What it leaves out stays.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "wary/v1/level.pb.h"

namespace wary::detail {

// Protobuf would append to a list, and keep the old value of each axis that is now 0.
inline void clear_replaced(const v1::Part& later, v1::Part& part) {
  if (!later.transform().empty()) part.clear_transform();
}
inline void clear_replaced(const v1::Link& later, v1::Link& link) {
  if (later.has_start()) link.clear_start();
  if (later.has_end()) link.clear_end();
}
inline void clear_replaced(const v1::Volume& later, v1::Volume& volume) {
  if (!later.transform().empty()) volume.clear_transform();
}

// Whether it has all that a new one needs.
inline bool could_add(const v1::Part& part) { return !part.mesh().empty(); }
inline bool could_add(const v1::Link& link) { return link.has_start() && link.has_end(); }
inline bool could_add(const v1::Volume& volume) { return !volume.transform().empty(); }

template <class Row>
Row removal_of(const std::string& name) {
  Row row;
  row.set_name(name);
  row.set_remove(true);
  return row;
}

// Any number of rows under one name, as at most two.
template <class Row>
struct Edits {
  bool remove = false;  // Before `then`.
  std::optional<Row> then;

  void add(const Row& row) {
    if (row.remove()) {
      *this = {true};
      return;
    }
    Row& merged = then ? *then : then.emplace();
    clear_replaced(row, merged);
    merged.MergeFrom(row);
  }

  void write(const std::string& name, google::protobuf::RepeatedPtrField<Row>* out) const {
    if (remove) *out->Add() = removal_of<Row>(name);
    if (then) *out->Add() = *then;
  }
};

// How a world's parts, links or volumes differ from its level's.
template <class Row>
class WorldEdits {
 public:
  void note_in_level(const std::string& name) { by_name_[name].in_level = true; }

  bool has(const std::string& name) const {
    const auto found = by_name_.find(name);
    return found != by_name_.end() && (found->second.edits.then || !found->second.edits.remove);
  }

  // A row that the server accepted.
  void apply(const Row& row) {
    const auto [place, unheard_of] = by_name_.try_emplace(row.name());
    Entry& entry = place->second;
    // Then it is of a level that the client has not seen.
    if (unheard_of && !could_add(row)) entry.in_level = true;
    entry.edits.add(row);
    if (row.remove() && !entry.in_level) by_name_.erase(place);
  }

  void write(google::protobuf::RepeatedPtrField<Row>* out) const {
    for (const auto& [name, entry] : by_name_) entry.edits.write(name, out);
  }

 private:
  struct Entry {
    bool in_level = false;
    Edits<Row> edits;
  };

  std::map<std::string, Entry> by_name_;
};

}  // namespace wary::detail
