// Picks nodes by name.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <fnmatch.h>

#include "geometry/godot_names.h"
#include "geometry/import/input.h"
#include "geometry/import/readers.h"
#include "geometry/import/text.h"

namespace wary::importer {

using NodeNames = std::vector<std::string>;  // A node's and its shape's, in lower case.

// One flag's patterns. One that matches no name as the file spells it is tried on Godot's names.
class Patterns {
 public:
  Patterns(const char* flag, const std::vector<std::string>& patterns,
           std::span<const NodeNames> nodes)
      : flag_(flag) {
    for (const std::string& written : patterns) {
      Pattern& pattern = patterns_.emplace_back(Pattern{written, lower_case(written)});
      const auto matches = [&](const NodeNames& names) { return pattern.matches(names); };
      pattern.as_in_godot = std::none_of(nodes.begin(), nodes.end(), matches);
      pattern.used = !pattern.as_in_godot || std::any_of(nodes.begin(), nodes.end(), matches);
    }
  }

  bool match(std::span<const std::string> names) const {
    return std::any_of(patterns_.begin(), patterns_.end(),
                       [&](const Pattern& pattern) { return pattern.matches(names); });
  }

  // The place of the last that matches.
  std::optional<std::size_t> last_match(std::span<const std::string> names) const {
    for (std::size_t i = patterns_.size(); i-- > 0;) {
      if (patterns_[i].matches(names)) return i;
    }
    return std::nullopt;
  }

  void warn_of_unused(std::vector<std::string>& warnings) const {
    for (const Pattern& pattern : patterns_) {
      if (pattern.used) continue;
      warnings.push_back(fmt::format("{} {} {}", flag_, excerpt(pattern.written), kMatchesNoName));
    }
  }

 private:
  struct Pattern {
    std::string written;
    std::string glob;
    bool as_in_godot = false;
    bool used = false;

    bool matches(std::span<const std::string> names) const {
      return std::any_of(names.begin(), names.end(), [&](const std::string& spelled) {
        const std::string name = as_in_godot ? name_in_godot(spelled) : spelled;
        return name == glob || fnmatch(glob.c_str(), name.c_str(), 0) == 0;
      });
    }
  };

  const char* flag_;
  std::vector<Pattern> patterns_;
};

}  // namespace wary::importer
