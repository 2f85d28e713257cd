#include "service/cli/commands.h"

namespace wary {

void add_health(Command /*parent*/) {}

}  // namespace wary
