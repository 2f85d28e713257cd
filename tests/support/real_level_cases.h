// Real levels as the parameters of a test. Users of this link wary_import.
#pragma once

#include <algorithm>
#include <ostream>

#include <gtest/gtest.h>

#include "geometry/import/import.h"
#include "tests/support/real_levels.h"

namespace wary::test {

struct RealLevel {
  std::filesystem::path file;
  std::string map;

  // Without links, since the tests' oracles know only walking.
  LevelData load() const {
    return import_level(file, {.map = map, .frame = kWaryFrame, .no_links = true}).level;
  }
};

inline RealLevel freedoom(const std::string& map) {
  return {freedoom_wad(map[0] == 'E' ? 1 : 2), map};
}
inline RealLevel mesh_level(std::string_view file) { return {shared_level(file), ""}; }

inline std::ostream& operator<<(std::ostream& out, const RealLevel& level) {
  return out << (level.map.empty() ? level.file.stem().string() : level.map);
}

}  // namespace wary::test
