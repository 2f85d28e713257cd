// Each of these declares one command, or a family, under `parent`.
#pragma once

#include "service/tools/cli/command.h"

namespace wary {

void add_arena(Command parent);
void add_demo(Command parent);
void add_health(Command parent);
void add_load(Command parent);
void add_replay(Command parent);
void add_serve(Command parent);
void add_level_info(Command parent);
void add_level_outputs(Command parent);  // export and render
void add_level_calls(Command parent);    // upload, list and delete

}  // namespace wary
