// Where tests find other people's levels, which are never copied into this repository.
#pragma once

#include <filesystem>
#include <string_view>

namespace wary::test {

// A file under $WARY_TEST_LEVELS, by default ../shared/levels beside the checkout.
std::filesystem::path shared_level(std::string_view name);

// freedoom1.wad or freedoom2.wad, from Debian's freedoom package.
std::filesystem::path freedoom_wad(int phase);

}  // namespace wary::test

#define SKIP_WITHOUT(path) \
  if (!std::filesystem::exists(path)) GTEST_SKIP() << (path) << " is not here"
