// Runs work that cannot be trusted to finish, in a process that can be killed.
#pragma once

#include <functional>
#include <string>

#include "geometry/import/import.h"

namespace wary::importer {

// Forks, and returns what `work` returned in the child. Only the calling thread exists there, so
// `work` must not need a lock that another thread may hold (the allocator's is safe).
// Throws ImportError, with the cause alone, if `work` throws, crashes or passes a limit.
std::string run_in_child(const std::function<std::string()>& work, const ImportLimits& limits);

}  // namespace wary::importer
