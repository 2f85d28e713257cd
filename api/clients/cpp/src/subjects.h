// The one entity that an order is about: a quarry, a leader or a target.
#pragma once

#include <optional>

#include "wary/v1/orders.pb.h"

namespace wary::detail {

inline std::optional<std::uint64_t> subject_of(const v1::Order& order) {
  if (order.has_chase()) return order.chase().entity();
  if (order.has_follow()) return order.follow().entity();
  if (order.has_search()) return order.search().entity();
  if (order.take_position().has_entity()) return order.take_position().entity();
  return std::nullopt;
}

// For an order that has one.
inline void set_subject(v1::Order& order, std::uint64_t id) {
  if (order.has_chase()) order.mutable_chase()->set_entity(id);
  if (order.has_follow()) order.mutable_follow()->set_entity(id);
  if (order.has_search()) order.mutable_search()->set_entity(id);
  if (order.has_take_position()) order.mutable_take_position()->set_entity(id);
}

}  // namespace wary::detail
