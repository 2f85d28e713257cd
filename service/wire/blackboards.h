#pragma once

#include <span>

#include "geometry/frame.h"
#include "jobs/tick/output.h"
#include "service/base/refusal.h"
#include "wary/v1/blackboard.pb.h"

namespace wary::wire {

void write_blackboard(EntityId owner, std::span<const EntryView> entries, const Frame& frame,
                      v1::Blackboard& out);

Refusal unknown_entity(const std::string& field, EntityId id);

}  // namespace wary::wire
