#pragma once

#include <set>

#include "jobs/world/world.h"

namespace wary {

// Rewrites a squad's merged entries: under each key, the best that it or any member knows of each
// subject. Reads the members and writes only the squad. Entries whose key nobody has any longer are
// moved to `emptied`, for the caller to retire.
void merge_squad(const World& world, Entity& squad, const std::set<Slot>& members,
                 std::vector<Entry>& emptied);

}  // namespace wary
