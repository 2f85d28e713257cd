#include "tests/support/real_levels.h"

#include <cstdlib>
#include <string>

namespace wary::test {

std::filesystem::path shared_level(std::string_view name) {
  const char* folder = std::getenv("WARY_TEST_LEVELS");
  return std::filesystem::path(folder != nullptr ? folder : WARY_SOURCE_DIR "/../shared/levels") /
         name;
}

std::filesystem::path freedoom_wad(int phase) {
  return "/usr/share/games/doom/freedoom" + std::to_string(phase) + ".wad";
}

}  // namespace wary::test
