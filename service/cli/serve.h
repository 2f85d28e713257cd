#pragma once

#include "service/cli/command.h"

namespace wary {

// `wary serve`: runs a server until SIGINT or SIGTERM.
void add_serve(Command wary);

}  // namespace wary
