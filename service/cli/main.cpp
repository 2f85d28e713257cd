#include "service/cli/command.h"

int main(int argc, char** argv) {
  return wary::run_program(argc, argv, [](wary::Command /*program*/) {});
}
