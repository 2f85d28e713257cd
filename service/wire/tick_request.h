// What a world is made from and told, checked and in Wary's frame.
#pragma once

#include "jobs/tick/simulation.h"
#include "service/wire/reader.h"
#include "service/wire/rejections.h"
#include "wary/v1/tick.pb.h"
#include "wary/v1/world.pb.h"

namespace wary::wire {

// Replaces `input`, reusing its memory for poses. Leaves out bad rows, and adds them to
// `rejections`. A malformed tick throws Refusal.
void read_tick(const Reader& reader, const v1::TickRequest& request, Rejections& rejections,
               TickInput& input);

// All but the level. Throws Refusal.
WorldSetup read_world_setup(const Reader& reader, const v1::CreateWorldRequest& request);

// Settings that do nothing for the body that they were given to.
std::vector<std::string> profile_warnings(const Profile& profile);

}  // namespace wary::wire
