// What containers hold, for the account of memory.
#pragma once

#include <cstddef>

namespace wary {

template <class... Vectors>
std::size_t bytes_of(const Vectors&... vectors) {
  return ((vectors.capacity() * sizeof(typename Vectors::value_type)) + ...);
}

// Frees an empty buffer that one busy tick made large.
template <class Vector>
void release_if_large(Vector& buffer) {
  if (buffer.empty() && buffer.capacity() > 32) buffer = Vector();
}

}  // namespace wary
