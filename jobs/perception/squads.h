#pragma once

#include <set>

#include "jobs/world/world.h"

namespace wary {

// Brings a squad's merged entries up to date: under each key, the best that it or any member knows
// of each subject. Only keys with a revised entry are merged again, and of the members it writes
// only that flag. Entries whose key nobody has any longer are moved to `emptied`, for the caller to
// retire.
void merge_squad(World& world, Entity& squad, const std::set<Slot>& members,
                 std::vector<Entry>& emptied);

}  // namespace wary
