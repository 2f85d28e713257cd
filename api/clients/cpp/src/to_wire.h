// For filling messages. conversions.h has the public structs' own.
#pragma once

#include <algorithm>

#include "conversions.h"

namespace wary::detail {

inline v1::Order to_wire(Id npc, const Order& order, const std::optional<Steering>& steering) {
  v1::Order out = to_wire(order);
  out.set_npc(npc);
  if (steering) *out.mutable_steering() = to_wire(*steering);
  return out;
}

inline void append(Vec3 v, google::protobuf::RepeatedField<float>* xyz) {
  xyz->Add(v.x);
  xyz->Add(v.y);
  xyz->Add(v.z);
}

// For a repeated field. Returns whether there was one.
template <class List, class Predicate>
bool erase_from(List* list, Predicate unwanted) {
  const int before = list->size();
  list->erase(std::remove_if(list->begin(), list->end(), unwanted), list->end());
  return list->size() != before;
}

}  // namespace wary::detail
