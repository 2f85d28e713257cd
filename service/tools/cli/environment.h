// The WARY_* variables that configure the program.
#pragma once

#include <string>
#include <vector>

namespace wary {

// Empty if it is not set.
std::string environment_variable(const char* name);
// A flag that may be repeated has its values in one variable, between commas.
std::vector<std::string> list_in_variable(const char* name);

// A warning for each WARY_* variable that is set and is neither one of `flags` nor the token.
std::vector<std::string> stray_variables(const std::vector<std::string>& flags);

}  // namespace wary
