#pragma once

#include "jobs/tick/output.h"
#include "wary/v1/debug.pb.h"

namespace wary::wire {

// `scene` is as the tick that made `log` left it.
void write_debug_log(const DebugLog& log, const Scene& scene, v1::DebugLog& out);

}  // namespace wary::wire
