// Why a row that changes a part, a link or a volume was refused.
#pragma once

#include <string>

namespace wary {

struct ChangeProblem {
  enum class Kind { kUnknown, kInvalid, kOverLimit } kind;
  std::string reason;
};

}  // namespace wary
