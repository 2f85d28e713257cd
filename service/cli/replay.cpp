#include "service/cli/commands.h"

namespace wary {

void add_replay(Command /*parent*/) {}

}  // namespace wary
