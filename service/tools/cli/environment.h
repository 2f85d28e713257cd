// The WARY_* variables that configure the program.
#pragma once

#include <string>
#include <vector>

#include "service/net/dial.h"
#include "service/tools/cli/command.h"

namespace wary {

// Empty if it is not set.
std::string environment_variable(const char* name);
// A flag that may be repeated has its values in one variable, between commas.
std::vector<std::string> list_in_variable(const char* name);

// A warning for each WARY_* variable that is set and is neither one of `flags` nor the token.
std::vector<std::string> stray_variables(const std::vector<std::string>& flags);

// The token and TLS flags of a command that dials a server, each also a WARY_* variable. The
// command declares its own --to.
void add_dial_flags(Command command, Dial& dial);

}  // namespace wary
