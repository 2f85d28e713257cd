// A tick's reply, in the game's frame and within the reply limit.
//
// Moves always fit, because a world refuses more movers than max_movers(). Rejections have a share
// of their own. Blackboards and debug logs take what they need of the rest, short of a share that
// is kept for changes. Changes then fill the reply; those left over go first next tick.
#pragma once

#include <cstdint>

#include "jobs/tick/simulation.h"
#include "service/wire/rejections.h"
#include "wary/v1/tick.pb.h"

namespace wary::wire {

std::uint32_t max_movers(std::uint32_t max_reply_bytes);

// Collects the changes of `world`, whose tick for `request` has just given `output`. Fills all of
// `reply` but the timings that only the caller knows.
void write_tick(const v1::TickRequest& request, Simulation& world, const TickOutput& output,
                Rejections& rejections, std::size_t max_reply_bytes, v1::TickResponse& reply);

}  // namespace wary::wire
