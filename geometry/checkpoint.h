#pragma once

#include <functional>

namespace wary {

// Long work calls this between its steps, from any of its threads. If it throws, the work is
// abandoned and the exception comes out of the call. It may be empty.
using Checkpoint = std::function<void()>;

}  // namespace wary
