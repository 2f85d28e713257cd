// One fuzz target for each parser we wrote. docs/levels.md says how to run them.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "geometry/import/model.h"

namespace wary::test {

struct FuzzTarget {
  std::string name;
  std::function<importer::Model(std::string_view bytes)> read;
  std::vector<std::string> seeds;  // Each makes a level.
};

std::vector<FuzzTarget> fuzz_targets();

// Whether `bytes` made a level. Throws std::logic_error if that level breaks a promise of the
// importers, and lets through every exception but ImportError.
bool run_fuzz_target(const FuzzTarget& target, std::string_view bytes);

}  // namespace wary::test
