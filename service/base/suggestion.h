#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace wary {

inline std::string did_you_mean(const std::string& name) { return "; did you mean " + name + "?"; }

// The one of `names` that `given` is probably a slip for. Empty if none is near.
std::string nearest(std::string_view given, const std::vector<std::string>& names);

// What to say after refusing `given`: the one of `names` that is near it, or else all of them.
std::string suggestion(std::string_view given, const std::vector<std::string>& names);

}  // namespace wary
