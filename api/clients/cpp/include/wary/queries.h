// Batched questions about a world. Each answer has one element for each row, in order, and one bad
// row fails the whole query. A `profile` names whose body is meant; empty is the default.
#pragma once

#include <functional>

#include "wary/query_types.h"

namespace wary {
inline namespace client_v1 {

template <class Row>
struct Answer {
  Error error{};
  std::vector<Row> rows{};  // Empty after an error.
};

// Called once, inside Client::poll().
template <class Row>
using OnAnswer = std::function<void(Answer<Row>)>;

struct Hit {
  bool hit = false;
  float distance = 0;  // From the start. A miss has the full length.
  Vec3 normal{};       // Toward the side it came from.
  std::string mesh{};
  std::string part{};          // Empty for a static mesh.
  std::optional<Id> entity{};  // Whose body it hit, if the query has `entities`.
};

struct ScoredSpot {
  Vec3 position{};  // Of the feet.
  float score = 0;
};

}  // namespace client_v1
}  // namespace wary
