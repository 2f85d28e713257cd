#include "service/base/cpu_quota.h"

#include <algorithm>
#include <fstream>
#include <string>
#include <vector>

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

namespace wary {
namespace {

using std::filesystem::path;
using Words = std::vector<std::string>;

bool lists_cpu(const std::string& list) {
  const Words names = absl::StrSplit(list, ',');
  return std::ranges::find(names, "cpu") != names.end();
}

// As the kernel writes one in mountinfo.
path unescaped(const std::string& text) {
  return absl::StrReplaceAll(text, {{"\\040", " "}, {"\\011", "\t"}, {"\\134", "\\"}});
}

// Lines are "ID:CONTROLLERS:GROUP". Version 2's has no controllers.
std::optional<path> own_group(const path& root, bool version_2) {
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const Words words = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (words.size() == 3 && (version_2 ? words[1].empty() : lists_cpu(words[1]))) return words[2];
  }
  return std::nullopt;
}

// "No limit" is "max" in version 2, and -1 in version 1.
std::optional<double> quota_in(const path& folder, bool version_2) {
  double quota = 0;
  double period = 0;
  if (version_2) {
    std::ifstream(folder / "cpu.max") >> quota >> period;
  } else {
    std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? std::optional(quota / period) : std::nullopt;
}

}  // namespace

std::optional<double> cpu_quota(const path& root) {
  std::optional<double> least;
  std::ifstream mounts(root / "proc/self/mountinfo");
  // Lines are "ID PARENT DEVICE TOP_GROUP MOUNT_POINT OPTIONS... - TYPE SOURCE CONTROLLERS".
  for (std::string line; std::getline(mounts, line);) {
    const Words words = absl::StrSplit(line, ' ');
    const auto dash = std::ranges::find(words, "-");
    if (dash - words.begin() < 5 || words.end() - dash < 4) continue;
    const bool version_2 = dash[1] == "cgroup2";
    if (!version_2 && !(dash[1] == "cgroup" && lists_cpu(dash[3]))) continue;
    const std::optional<path> group = own_group(root, version_2);
    if (!group) continue;

    // A container's mount may show only the groups from its own down.
    const path below = group->lexically_relative(unescaped(words[3]));
    if (below.empty() || *below.begin() == "..") continue;
    path folder = root / unescaped(words[4]).relative_path();
    for (const path& step : path(".") / below) {
      folder /= step;
      const std::optional<double> quota = quota_in(folder, version_2);
      if (quota && (!least || *quota < *least)) least = quota;
    }
  }
  return least;
}

}  // namespace wary
