// Where a value is in a request, such as profiles[0].perceptions[1].sight.range.
#pragma once

#include <string>

#include "service/base/refusal.h"

namespace wary::wire {

// Costs nothing until something is refused. A path points at its parent, so `a / "b" / "c"` lasts
// only until the end of its statement.
class Path {
 public:
  Path(const char* field) : field_(field) {}  // Implicit: a request's own field is just its name.

  Path operator/(const char* field) const { return {this, field, kNoRow}; }
  Path operator[](int row) const { return {parent_, field_, row}; }

  std::string text() const {
    std::string text = parent_ == nullptr ? field_ : parent_->text() + "." + field_;
    return row_ == kNoRow ? text : text + "[" + std::to_string(row_) + "]";
  }

  [[noreturn]] void refuse(const std::string& reason,
                           StatusCode code = StatusCode::kInvalidArgument) const {
    throw Refusal(code, text(), reason);
  }

 private:
  static constexpr int kNoRow = -1;

  Path(const Path* parent, const char* field, int row)
      : parent_(parent), field_(field), row_(row) {}

  const Path* parent_ = nullptr;
  const char* field_;
  int row_ = kNoRow;
};

}  // namespace wary::wire
