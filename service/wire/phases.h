#pragma once

#include <array>

#include "wary/v1/tick.pb.h"

namespace wary::wire {

inline constexpr std::array kPhaseNames{"read",    "apply", "index", "perceive", "merge",
                                        "propose", "claim", "step",  "collect"};
using PhaseSeconds = std::array<double, kPhaseNames.size()>;

inline PhaseSeconds phase_seconds(const v1::TickResponse& reply) {
  const v1::PhaseSeconds& of = reply.stats().phase_seconds();
  return {of.read(),    of.apply(), of.index(), of.perceive(), of.merge(),
          of.propose(), of.claim(), of.step(),  of.collect()};
}

}  // namespace wary::wire
