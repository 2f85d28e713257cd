#pragma once

#include <filesystem>
#include <optional>

namespace wary {

// How many cores' time this process's control groups allow it: the least quota of its own group
// and those above, in cgroup v1 or v2. Absent with none. Tests give a `root` of their own.
std::optional<double> cpu_quota(const std::filesystem::path& root = "/");

}  // namespace wary
