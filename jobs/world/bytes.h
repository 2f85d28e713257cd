// What containers hold, for the account of memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>

namespace wary {

template <class... Vectors>
std::size_t bytes_of(const Vectors&... vectors) {
  return ((vectors.capacity() * sizeof(typename Vectors::value_type)) + ...);
}

// Gives back most of what growing by doubling has left spare. It costs nothing if there is little.
template <class Vector, class... Others>
void trim(Vector& column, Others&... others) {
  if (const std::size_t spare = column.size() / 32 + 8;
      column.capacity() > column.size() + 2 * spare) {
    Vector trimmed;
    trimmed.reserve(column.size() + spare);
    std::move(column.begin(), column.end(), std::back_inserter(trimmed));
    column = std::move(trimmed);
  }
  (trim(others), ...);
}

// Frees an empty buffer that one busy tick made large.
template <class Vector>
void release_if_large(Vector& buffer) {
  if (buffer.empty() && buffer.capacity() > 32) buffer = Vector();
}

}  // namespace wary
