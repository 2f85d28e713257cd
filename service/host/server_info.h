#pragma once

#include "service/wire/limits.h"
#include "wary/v1/world.pb.h"

namespace wary {

// Reads the process's memory as it is now.
v1::ServerInfo describe_server(const ServerLimits& limits, unsigned threads);

}  // namespace wary
