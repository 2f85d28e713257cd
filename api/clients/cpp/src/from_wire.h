// Replies as the public structs.
#pragma once

#include "conversions.h"

namespace wary::detail {

// Zero where the array is too short, so that no reply can make the client read past one.
template <class List>
auto row_of(const List& list, int row) {
  return row < list.size() ? list[row] : typename List::value_type{};
}

inline Vec3 xyz_at(const google::protobuf::RepeatedField<float>& xyz, int row) {
  return {row_of(xyz, 3 * row), row_of(xyz, 3 * row + 1), row_of(xyz, 3 * row + 2)};
}

std::vector<Vec3> points_of(const google::protobuf::RepeatedField<float>& xyz);

std::vector<Rejection> rejections_of(const v1::TickRequest& request, const v1::TickResponse& reply);
// All but its changes and rejections.
News news_of(const v1::TickRequest& request, const v1::TickResponse& reply);

// Adds `later` to `news`.
void merge(News later, News& news);

}  // namespace wary::detail
