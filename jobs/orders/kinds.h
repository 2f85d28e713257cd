// The orders: a line for each alternative of OrderKind. Each is defined in the file of its name.
#pragma once

#include <memory>

#include "jobs/orders/order.h"

namespace wary {

std::unique_ptr<StandingOrder> make_order(const Flee& flee, Targets& targets);
std::unique_ptr<StandingOrder> make_order(const MoveTo& move_to, Targets& targets);
std::unique_ptr<StandingOrder> make_order(const Chase& chase, Targets& targets);
std::unique_ptr<StandingOrder> make_order(const Stop& stop, Targets& targets);
std::unique_ptr<StandingOrder> make_order(const Wander& wander, Targets& targets);
std::unique_ptr<StandingOrder> make_order(const Patrol& patrol, Targets& targets);
std::unique_ptr<StandingOrder> make_order(const Follow& follow, Targets& targets);
std::unique_ptr<StandingOrder> make_order(const Search& search, Targets& targets);
std::unique_ptr<StandingOrder> make_order(const TakePosition& take_position, Targets& targets);

}  // namespace wary
