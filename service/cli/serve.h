#pragma once

#include <string>
#include <vector>

#include "service/cli/command.h"

namespace wary {

// `wary serve`: runs a server until SIGINT or SIGTERM.
void add_serve(Command wary);

// A flag that may be repeated has its values in one variable, between commas.
std::vector<std::string> list_in_variable(const char* name);

}  // namespace wary
