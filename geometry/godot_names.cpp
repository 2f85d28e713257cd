#include "geometry/godot_names.h"

#include <algorithm>
#include <array>

namespace wary {

HintedName split_godot_hint(std::string_view name) {
  // A hint comes before any that it starts with.
  constexpr std::array<std::string_view, 11> kHints{"noimp", "colonly", "convcolonly", "rigid",
                                                    "col",   "convcol", "navmesh",     "occonly",
                                                    "occ",   "vehicle", "wheel"};
  std::string stem(name.substr(0, name.find_last_not_of("0123456789._ ") + 1));
  for (char& c : stem) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  for (const std::string_view hint : kHints) {
    std::size_t at = stem.find("$" + std::string(hint));
    if (stem.ends_with("-" + std::string(hint)) || stem.ends_with("_" + std::string(hint))) {
      at = std::min(at, stem.size() - hint.size() - 1);
    }
    if (at != std::string::npos) return {hint, std::string(name).erase(at, hint.size() + 1)};
  }
  return {"", std::string(name)};
}

std::string name_in_godot(std::string_view name) {
  constexpr std::string_view kForbidden = ".:@/\"%";
  std::string renamed = split_godot_hint(name).rest;
  std::replace_if(
      renamed.begin(), renamed.end(),
      [&](char c) { return kForbidden.find(c) != std::string_view::npos; }, '_');
  return renamed;
}

}  // namespace wary
