// What squads know: under each key, the best that a squad or any member knows of each subject.
#pragma once

#include "jobs/senses/sense.h"

namespace wary {

class SquadTable final : public ContactTable<Contact> {
 public:
  // The merge phase. Only keys with a revised entry are merged again.
  void merge(World& world);

  bool remembers(EntryRow row) const override { return remembers_[row] != 0; }
  std::size_t bytes() const override;

 private:
  struct Job;

  void clear(EntryRow row) override;
  void note_revisions(const World& world, Job& job);
  void start_merging(World& world, Job& job);
  void follow_squad(EntryRow row, Vec3 position);
  void merge_revised(const World& world, Job& job);
  void merge_entry(const World& world, EntryRow row, std::span<const EntryRef> sources);

  std::vector<std::uint8_t> remembers_;  // By row: whether any of its sources does.
};

}  // namespace wary
