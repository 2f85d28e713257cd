// The requests and replies of one connection. cpp-httplib stays behind this header.
#pragma once

#include <functional>

#include "service/http/site.h"
#include "service/http/socket.h"

namespace wary::http {

// Told `true` when a whole request has come, and `false` when its reply has gone. Returns whether
// to go on.
using SetBusy = std::function<bool(bool busy)>;

// Returns when the connection is over.
void converse(const Site& site, Socket& socket, const SetBusy& set_busy);

}  // namespace wary::http
