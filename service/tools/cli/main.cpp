#include "service/tools/cli/commands.h"

int main(int argc, char** argv) {
  return wary::run_program(argc, argv, [](wary::Command program) {
    wary::add_demo(program);
    wary::add_serve(program);
    wary::add_load(program);
    wary::add_arena(program);
    wary::add_health(program);
    wary::add_replay(program);

    const wary::Command level = program.add_command("level", "Work with levels");
    wary::add_level_info(level);
    wary::add_level_outputs(level);
    wary::add_level_calls(level);
  });
}
