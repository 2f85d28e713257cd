// Spells out, in an older recording's requests, each default that has changed since, so that they
// ask for what they did.
#pragma once

#include <cstdint>

#include "jobs/world/settings.h"
#include "wary/v1/tick.pb.h"
#include "wary/v1/world.pb.h"

namespace wary::recording {

// `version` is the file's.
Profile built_in_profile(std::uint32_t version);
void migrate(v1::CreateWorldRequest& request, std::uint32_t version);
void migrate(v1::TickRequest& request, std::uint32_t version);

}  // namespace wary::recording
