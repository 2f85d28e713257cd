// What Godot's importer makes of a node's name.
#pragma once

#include <string>
#include <string_view>

namespace wary {

struct HintedName {
  std::string_view hint;  // In lower case, such as "colonly"; empty if there is none.
  std::string rest;
};

// A hint is "$hint" anywhere in a name, or "-hint" or "_hint" at its end, before any number.
HintedName split_godot_hint(std::string_view name);

// "Door-col" becomes "Door", and "Gate.001" becomes "Gate_001".
std::string name_in_godot(std::string_view name);

}  // namespace wary
