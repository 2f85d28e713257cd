// Fills a reply's packed arrays in one pass, with one allocation each.
#pragma once

#include <cstddef>

#include <google/protobuf/repeated_field.h>

#include "geometry/vec.h"

namespace wary::wire {

// Appends `count` places to `field`. The caller writes them all.
template <class T>
T* extend(google::protobuf::RepeatedField<T>* field, std::size_t count) {
  if (count == 0) return nullptr;
  field->Reserve(field->size() + static_cast<int>(count));
  return field->AddNAlreadyReserved(static_cast<int>(count));
}

// Writes xyz at `next`, and moves it on.
inline void put(Vec3 v, float*& next) {
  *next++ = v.x;
  *next++ = v.y;
  *next++ = v.z;
}

}  // namespace wary::wire
