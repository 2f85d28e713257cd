// The public structs as messages. Nothing is checked: the server does that.
#pragma once

#include <algorithm>

#include "wary/rows.h"
#include "wary/v1/tick.pb.h"

namespace wary::detail {

v1::Vec3 to_wire(Vec3 v);
v1::Frame to_wire(const Frame& frame);
v1::Part to_wire(const Part& part);
v1::Relation to_wire(const Relation& relation);
v1::Profile to_wire(const Profile& profile);
v1::Avoidance to_wire(const Avoidance& avoidance);
v1::CornerSearch to_wire(const CornerSearch& corners);
v1::Spawn to_wire(const Spawn& spawn);
v1::Update to_wire(const Update& update);
v1::Noise to_wire(const Noise& noise);
v1::Damage to_wire(const Damage& damage);
v1::Report to_wire(const Report& report);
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
