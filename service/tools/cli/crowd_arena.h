// `wary arena --crowds`.
#pragma once

#include <cstdint>
#include <string>

#include "service/tools/cli/level_file.h"

namespace wary {

// With no `picture`, it draws none.
void play_crowds(const LevelFile& file, std::uint64_t seed, const std::string& picture, bool json);

}  // namespace wary
