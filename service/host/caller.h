#pragma once

#include <functional>

namespace wary {

// Whether nobody waits for a call's reply any more: its caller has cancelled or hung up, or its
// deadline has passed. It is asked now and then, on the call's own thread. Empty: never.
using CallerGone = std::function<bool()>;

}  // namespace wary
