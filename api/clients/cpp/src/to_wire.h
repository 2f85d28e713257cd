// The public structs as messages. Nothing is checked: the server does that.
#pragma once

#include <algorithm>

#include "wary/rows.h"
#include "wary/v1/tick.pb.h"

namespace wary::detail {

v1::Vec3 to_wire(Vec3 v);
v1::Frame to_wire(const Frame& in);
v1::Part to_wire(const Part& in);
v1::Relation to_wire(const Relation& in);
v1::Profile to_wire(const Profile& in);
v1::Avoidance to_wire(const Avoidance& in);
v1::CornerSearch to_wire(const CornerSearch& in);
v1::Spawn to_wire(const Spawn& in);
v1::Update to_wire(const Update& in);
v1::Noise to_wire(const Noise& in);
v1::Damage to_wire(const Damage& in);
v1::Report to_wire(const Report& in);
v1::Order to_wire(Id npc, const Order& order, const std::optional<Steering>& steering);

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
